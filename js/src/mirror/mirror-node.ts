// The mirror's record of one three.js object. Three.js reports no changes, so a node keeps the state that it last sent
// to the native scene, to compare with.
import type { InstancedMesh, Mesh, Object3D } from "three";

import type { Pointer } from "../runtime/binding.js";
import { io } from "../runtime/native.js";
import type { SlotTable } from "../runtime/slots.js";
import { instancesOf } from "./kinds.js";
import type { MeshCache, NativeMesh } from "./mesh-cache.js";
import type { MeshPose } from "./mesh-pose.js";
import type { MirroredBatch } from "./mirrored-batch.js";
import { NodeTransform, sendMatrix } from "./node-transform.js";

/** What the parts of a mirror need of the whole. */
export interface MirrorScene {
  readonly scene: Pointer<"km_scene">;
  readonly slots: SlotTable;
  readonly meshes: MeshCache;
  reportGeometry(object: Object3D, message: string): void;
  drop(node: MirrorNode): void;
}

/** The children of an object that is one glTF mesh of several materials. */
export interface MergedPrimitives {
  /** In `object.children`. */
  readonly indices: readonly number[];
  /** The `collider` markup of each. */
  readonly colliders: readonly unknown[];
  /** Those differ, so the player meets a node for each primitive, and the merged mesh serves only the body. */
  readonly areApart: boolean;
}

export class MirrorNode {
  slot = 0;
  readonly id: number;
  readonly object: WeakRef<Object3D>;
  readonly transform = new NodeTransform();
  parent: MirrorNode | null = null;
  /** The slot of a native object that stands where the parent stood, for a root that has been taken from one; or 0. */
  anchor = 0;
  readonly children = new Set<MirrorNode>();
  /** The child nodes in the order of `object.children` at the last sync, with null for each that has none. */
  order: (MirrorNode | null)[] = [];
  /** If any of those is null, the ids of all of `object.children`. */
  childIds: number[] | null = null;
  /** The size of `children` after the last sync, since a query or a skin may add one that is not in `order`. */
  childCount = 0;
  /** The id of an LOD's first level. */
  firstLevelId: number | undefined;
  primitives: MergedPrimitives | null = null;
  /** The number of pins on this node and its descendants. A pinned node is never dropped. */
  pinCount = 0;
  hasBodies = false;
  /** The last sync pass that updated this node and its ancestors. */
  visited = 0;
  /** The last frame in which a sync began at this node. */
  scannedIn = 0;

  visible = true;
  /** False for a node that is mirrored only as an ancestor, without its mesh or its other children. */
  subtreeSynced = false;
  mesh: NativeMesh | null = null;
  /** Null unless the mesh has skin weights or morph targets. */
  pose: MeshPose | null = null;
  batch: MirroredBatch | null = null;
  /** The object is a ragdoll's bone, and sends its transform in parts. */
  sendsParts = false;
  instances: Float32Array | null = null;
  instanceVersion = 0;
  physics: unknown;
  collider: unknown;
  boundsOnly: unknown;
  raycast: unknown;
  layers = 1;
  /** OBJECT_FLAG bits, without `hidden`. */
  flags = 0;
  tags = 0;
  /** The JSON of all of the markup, and of its physics alone. */
  markup = "{}";
  physicsMarkup = "{}";
  /** The object gets its body some other way, so its markup is not sent to the native scene. */
  claimed = false;

  constructor(
    private readonly mirror: MirrorScene,
    object: Object3D,
  ) {
    this.id = object.id;
    this.object = new WeakRef(object);
  }

  get isMarked(): boolean {
    return this.physicsMarkup !== "{}";
  }

  get parentSlot(): number {
    return this.parent?.slot ?? this.anchor;
  }

  /** How many bodies the object can have, which is 1 unless it has instances. */
  get instanceCount(): number {
    return this.batch?.instances.length ?? (this.instances?.length ?? 16) / 16;
  }

  /** The native objects that hold the node's bodies. */
  get bodySlots(): number[] {
    return this.batch?.instances.flatMap((instance) => instance?.slot ?? []) ?? [this.slot];
  }

  /** The native object that one of the object's instances is in, or 0. Each of a batch's is alone in its own. */
  slotOf(instance: number): number {
    return this.batch ? (this.batch.instances[instance]?.slot ?? 0) : this.slot;
  }

  /** The meshes whose geometry the node draws, if it has any. */
  partsOf(object: Object3D): Mesh[] {
    return (this.primitives?.indices.map((index) => object.children[index]) ?? [object]) as Mesh[];
  }

  /** The mesh whose instances the node has. */
  instancedMeshOf(object: Object3D): InstancedMesh | null {
    return instancesOf(this.primitives ? object.children[this.primitives.indices[0]] : object);
  }

  /** Whether any of the node and its descendants has bodies. */
  holdsBodies(): boolean {
    if (this.hasBodies) return true;
    for (const child of this.children) if (child.pinCount > 0 && child.holdsBodies()) return true;
    return false;
  }

  /** Returns whether any instance has moved. */
  sendMovedInstances(mesh: InstancedMesh): boolean {
    const seen = this.instances;
    if (!seen || this.instanceVersion === mesh.instanceMatrix.version) return false;
    this.instanceVersion = mesh.instanceMatrix.version;
    const now = mesh.instanceMatrix.array;
    let moved = false;
    for (let at = 0; at < seen.length; at += 16) {
      let same = 0;
      while (same < 16 && seen[at + same] === now[at + same]) same++;
      if (same === 16) continue;
      const numbers = io();
      for (let i = 0; i < 16; i++) numbers[i] = seen[at + i] = now[at + i];
      sendMatrix(this.mirror.scene, this.slot, at / 16);
      moved = true;
    }
    return moved;
  }

  /** Called once the object has been garbage collected. */
  dispose(): void {
    this.mirror.drop(this);
  }
}
