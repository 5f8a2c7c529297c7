// The mirror's record of one three.js object. Three.js reports no changes, so a node keeps the state that it last sent
// to the native scene, to compare with.
import type { InstancedMesh, Object3D } from "three";

import { MATRIX, type Pointer, STATUS, TRS, TRS_PART } from "../runtime/binding.js";
import { io, native } from "../runtime/native.js";
import type { NativeMesh } from "./mesh-cache.js";
import type { MeshPose } from "./mesh-pose.js";

export const instancesOf = (object: Object3D): InstancedMesh | null =>
  (object as InstancedMesh).isInstancedMesh ? (object as InstancedMesh) : null;

export const instanceCount = (mesh: InstancedMesh): number => Math.min(mesh.count, mesh.instanceMatrix.count);

/** How many instances the native scene has of a node's object, which is 1 unless it is instanced. */
export const mirroredInstanceCount = (node: MirrorNode): number => (node.instances?.length ?? 16) / 16;

export class MirrorNode {
  slot = 0;
  readonly id: number;
  readonly object: WeakRef<Object3D>;
  parent: MirrorNode | null = null;
  readonly children = new Set<MirrorNode>();
  /** The child nodes in the order of `object.children` at the last sync, with null for each merged primitive. */
  order: (MirrorNode | null)[] = [];
  /** The indices in `object.children` of the merged primitives, if the object is a group of primitives. */
  primitives: number[] | null = null;
  /** For a group of primitives, the ids of all of `object.children` at the last sync. */
  primitiveIds: number[] | null = null;
  /** The number of pins on this node and its descendants. A pinned node is never dropped. */
  pinCount = 0;
  /** The last sync pass that updated this node and its ancestors. */
  visited = 0;

  visible = true;
  /** False for a node that is mirrored only as an ancestor, without its mesh or its other children. */
  subtreeSynced = false;
  mesh: NativeMesh | null = null;
  /** Null unless the mesh has skin weights or morph targets. */
  pose: MeshPose | null = null;
  /** The object is a ragdoll's bone: see `sendChangedParts`. */
  sendsParts = false;
  instances: Float32Array | null = null;
  instanceVersion = 0;
  physics: unknown;
  collider: unknown;
  boundsOnly: unknown;
  markup = "{}";
  /** The object gets its body some other way, so its markup is not sent to the native scene. */
  claimed = false;
  /** The object's transform has shear, so ScenePhysics has turned its `matrixAutoUpdate` off. */
  sheared = false;
  /** The object's position, quaternion and scale, or its matrix if that is set by hand. */
  readonly #lastTransform: number[] = new Array<number>(16).fill(NaN);

  constructor(object: Object3D) {
    this.id = object.id;
    this.object = new WeakRef(object);
  }

  /** Whether the object's transform has changed since the last call. Records the new transform. */
  hasMoved(object: Object3D): boolean {
    const seen = this.#lastTransform;
    if (!object.matrixAutoUpdate && !this.sheared) {
      const { elements } = object.matrix;
      let moved = false;
      for (let i = 0; i < 16; i++) {
        moved ||= seen[i] !== elements[i];
        seen[i] = elements[i];
      }
      return moved;
    }
    const { position: p, quaternion: q, scale: s } = object;
    if (
      p.x === seen[0] &&
      p.y === seen[1] &&
      p.z === seen[2] &&
      q.x === seen[3] &&
      q.y === seen[4] &&
      q.z === seen[5] &&
      q.w === seen[6] &&
      s.x === seen[7] &&
      s.y === seen[8] &&
      s.z === seen[9]
    )
      return false;
    p.toArray(seen, 0);
    q.toArray(seen, 3);
    s.toArray(seen, 7);
    return true;
  }

  /**
   * Sends only those of a bone's position, quaternion and scale that have changed. A ragdoll writes all three, so the
   * rest are its doing and no part of the playing pose.
   */
  sendChangedParts(scene: Pointer<"km_scene">, object: Object3D): void {
    const seen = this.#lastTransform;
    const { position: p, quaternion: q, scale: s } = object;
    const parts =
      (p.x === seen[0] && p.y === seen[1] && p.z === seen[2] ? 0 : TRS_PART.translation) |
      (q.x === seen[3] && q.y === seen[4] && q.z === seen[5] && q.w === seen[6] ? 0 : TRS_PART.rotation) |
      (s.x === seen[7] && s.y === seen[8] && s.z === seen[9] ? 0 : TRS_PART.scale);
    if (parts === 0) return;
    this.hasMoved(object);
    p.toArray(io(), TRS.translation);
    q.toArray(io(), TRS.rotation);
    s.toArray(io(), TRS.scale);
    native.objectSetParts(scene, this.slot, parts);
  }

  sendAllParts(scene: Pointer<"km_scene">, object: Object3D): void {
    if (!object.matrixAutoUpdate) return;
    this.#lastTransform.fill(NaN);
    this.sendChangedParts(scene, object);
  }

  /** Writes the object's local matrix to `io`. */
  writeTransform(object: Object3D): void {
    if (object.matrixAutoUpdate || this.sheared) object.updateMatrix();
    object.matrix.toArray(io());
  }

  /**
   * Sends the matrix in `io` as the transform of an instance, or with -1 of the object. A matrix that is refused, such
   * as one with NaN, is replaced by zeros: three.js draws nothing there, so nothing should collide.
   */
  sendTransform(scene: Pointer<"km_scene">, instance: number): void {
    if (native.objectSetTransform(scene, this.slot, instance) === STATUS.OK) return;
    io().fill(0, 0, MATRIX.SIZE);
    native.objectSetTransform(scene, this.slot, instance);
  }

  sendMovedInstances(scene: Pointer<"km_scene">, mesh: InstancedMesh): void {
    const seen = this.instances;
    if (!seen || this.instanceVersion === mesh.instanceMatrix.version) return;
    this.instanceVersion = mesh.instanceMatrix.version;
    const now = mesh.instanceMatrix.array;
    for (let at = 0; at < seen.length; at += 16) {
      let same = 0;
      while (same < 16 && seen[at + same] === now[at + same]) same++;
      if (same === 16) continue;
      const numbers = io();
      for (let i = 0; i < 16; i++) numbers[i] = seen[at + i] = now[at + i];
      this.sendTransform(scene, at / 16);
    }
  }
}
