// Keeps a native scene in sync with a tree of three.js objects, by comparing them on request. Objects are held weakly:
// one that is taken out of its parent is dropped at the next sync, and one that is garbage collected is dropped then.
import type { Mesh, Object3D } from "three";

import { Arena } from "../runtime/arena.js";
import type { Pointer } from "../runtime/binding.js";
import { check, checkAddress } from "../runtime/errors.js";
import { native } from "../runtime/native.js";
import { allocateSlot, freeSlot } from "../runtime/slots.js";
import { writeValue } from "../runtime/values.js";
import { type Warning, type WarningHandler, readWarnings, warnOnConsole } from "../runtime/warnings.js";
import { boundsMarkup, colliderMarkup, extrasOf, isText, primitivesOf } from "./markup.js";
import { MeshCache } from "./mesh-cache.js";
import { MeshPose } from "./mesh-pose.js";
import { MirrorNode, instanceCount, instancesOf } from "./mirror-node.js";

/** The native tag of objects that draw text, which a ray may skip. */
export const TEXT_TAG = 1;

const NO_PARTS: readonly Mesh[] = [];

// A BatchedMesh's geometry is a pool of other geometries, and not what it draws. A block map collides as a voxel grid,
// so the meshes of its chunks are left out.
const isDrawn = (object: Object3D): object is Mesh =>
  (object as Mesh).isMesh && !("isBatchedMesh" in object) && !("isBlockChunk" in object);

export class SceneMirror {
  onWarning: WarningHandler = warnOnConsole;
  readonly #nodes = new WeakMap<Object3D, MirrorNode>();
  readonly #roots = new Set<MirrorNode>();
  readonly #meshes: MeshCache;
  readonly #collected = new FinalizationRegistry<MirrorNode>((node) => this.drop(node));
  readonly #readWarning = (index: number) => native.sceneWarning(this.scene, index);
  #pass = 1;

  /** A world's mirror merges the primitives of a glTF mesh, so that they get one collider. */
  constructor(
    readonly scene: Pointer<"km_scene">,
    private readonly mergesPrimitives: boolean,
  ) {
    this.#meshes = new MeshCache(scene);
  }

  find(object: Object3D): MirrorNode | undefined {
    const node = this.#nodes.get(object);
    return node?.slot ? node : undefined;
  }

  /** Starts a sync pass. Within a pass, each ancestor is compared only once. */
  beginPass(): void {
    this.#pass++;
  }

  /** Syncs the transforms and parents of an object and its ancestors, but not their meshes. */
  syncAncestors(object: Object3D, known = this.find(object)): MirrorNode {
    if (known?.visited === this.#pass) return known;
    const above = object.parent;
    const parent = above && this.syncAncestors(above, known?.parent?.id === above.id ? known.parent : this.find(above));
    const node = known ?? this.#add(object, parent);
    node.visited = this.#pass;
    if (node.parent !== parent) this.#move(node, parent);
    this.#syncTransform(object, node);
    return node;
  }

  /**
   * Syncs an object, its ancestors and all of its descendants, meshes included. `rereadMarkup` also finds markup that
   * was edited in place.
   */
  syncSubtree(object: Object3D, rereadMarkup = false): MirrorNode {
    const node = this.syncAncestors(object);
    this.#syncDescendants(object, node, rereadMarkup);
    return node;
  }

  /** Returns the native scene's warnings, and clears them there. */
  takeWarnings(): Warning[] {
    return readWarnings(this.#readWarning);
  }

  reportWarnings(): void {
    for (const { message, code } of this.takeWarnings()) this.onWarning(message, code);
  }

  /** Pins a node and its ancestors so that they are not dropped. A `change` of -1 releases a pin. */
  pin(node: MirrorNode | null, change: number): void {
    for (; node; node = node.parent) node.pinCount += change;
  }

  /** Removes a node and its descendants from the native scene, unless any of them is pinned. */
  drop(node: MirrorNode): void {
    if (!node.slot || node.pinCount > 0) return;
    native.objectRemove(this.scene, node.slot);
    this.#unlink(node);
    this.#forget(node);
  }

  /** Removes every node and frees its slot. Call it before the native scene is destroyed. */
  clear(): void {
    for (const root of this.#roots) {
      native.objectRemove(this.scene, root.slot);
      this.#forget(root);
    }
    this.#roots.clear();
  }

  #forget(node: MirrorNode): void {
    for (const child of node.children) this.#forget(child);
    this.#collected.unregister(node);
    this.#meshes.release(node.mesh);
    freeSlot(node.slot);
    node.slot = 0;
  }

  #unlink(node: MirrorNode): void {
    (node.parent?.children ?? this.#roots).delete(node);
    if (node.parent && node.parent.order.length > 0) node.parent.order = [];
  }

  #link(node: MirrorNode, parent: MirrorNode | null): void {
    node.parent = parent;
    (parent?.children ?? this.#roots).add(node);
  }

  #add(object: Object3D, parent: MirrorNode | null): MirrorNode {
    const node = new MirrorNode(object);
    const slot = allocateSlot(node);
    try {
      Arena.use((arena) => {
        const name = arena.text(String(object.name || object.type));
        node.hasMoved(object);
        node.writeTransform(object);
        check(native.objectAdd(this.scene, slot, parent?.slot ?? 0, name));
      });
      node.slot = slot;
    } finally {
      if (!node.slot) freeSlot(slot);
    }
    this.#nodes.set(object, node);
    this.#collected.register(object, node, node);
    this.#link(node, parent);
    this.#sendContent(object, node, NO_PARTS);
    return node;
  }

  #move(node: MirrorNode, parent: MirrorNode | null): void {
    check(native.objectSetParent(this.scene, node.slot, parent?.slot ?? 0));
    this.pin(node.parent, -node.pinCount);
    this.#unlink(node);
    this.#link(node, parent);
    this.pin(parent, node.pinCount);
  }

  #syncTransform(object: Object3D, node: MirrorNode): void {
    if (node.sendsParts) {
      node.sendChangedParts(this.scene, object);
    } else if (node.hasMoved(object)) {
      node.writeTransform(object);
      node.sendTransform(this.scene, -1);
    }
    if (node.visible !== object.visible)
      native.objectSetHidden(this.scene, node.slot, !(node.visible = object.visible));
    const instanced = node.instances && instancesOf(object);
    if (instanced) node.sendMovedInstances(this.scene, instanced);
  }

  #partsOf(object: Object3D, node: MirrorNode): readonly Mesh[] {
    return node.primitives?.map((index) => object.children[index] as Mesh) ?? (isDrawn(object) ? [object] : NO_PARTS);
  }

  /** Whether the native object still has the three.js object's markup, geometry and instance count. */
  #isCurrent(object: Object3D, node: MirrorNode): boolean {
    if (
      !node.subtreeSynced ||
      node.physics !== object.userData.physics ||
      node.collider !== colliderMarkup(object) ||
      node.boundsOnly !== boundsMarkup(object)
    )
      return false;
    if (!node.mesh) return !node.primitives;
    for (let i = 0; i < node.mesh.versions.length; i++)
      if (!node.mesh.versions[i].matches((node.primitives ? object.children[node.primitives[i]] : object) as Mesh))
        return false;
    const instanced = node.instances && instancesOf(object);
    return !instanced || node.pinCount > 0 || node.instances?.length === 16 * instanceCount(instanced);
  }

  #sendContent(object: Object3D, node: MirrorNode, parts: readonly Mesh[]): void {
    const extras = node.claimed ? {} : extrasOf(object, node.primitives && parts);
    const markup = JSON.stringify(extras);
    const instanced = parts.length > 0 ? instancesOf(object) : null;
    const keepsInstances =
      !instanced ||
      node.instances?.length === 16 * instanceCount(instanced) ||
      (node.instances !== null && node.pinCount > 0);
    node.physics = object.userData.physics;
    node.collider = colliderMarkup(object);
    node.boundsOnly = boundsMarkup(object);
    if (markup === node.markup && keepsInstances && (node.mesh?.matches(parts) ?? parts.length === 0)) return;

    const old = node.mesh;
    const instances = keepsInstances
      ? node.instances
      : Float32Array.from(instanced.instanceMatrix.array.subarray(0, 16 * instanceCount(instanced)));
    let unused =
      parts.length > 0
        ? this.#meshes.acquire(parts, (message) =>
            this.onWarning(`object "${object.name || object.type}": ${message}`, "INVALID_GEOMETRY"),
          )
        : null;
    try {
      Arena.use((arena) => {
        const matrices = arena.copy(instances && Float64Array.from(instances));
        const tags = isText(object) ? TEXT_TAG : 0;
        check(
          native.objectSetContent(
            this.scene,
            node.slot,
            unused?.slot ?? 0,
            matrices,
            (instances?.length ?? 0) / 16,
            writeValue(arena, extras),
            !node.visible,
            tags,
          ),
        );
      });
      if (node.pose?.upload !== unused)
        node.pose = unused?.hasSkinWeights || unused?.morphCount ? new MeshPose(unused) : null;
      Object.assign(node, { mesh: unused, instances, markup });
      unused = old;
    } finally {
      this.#meshes.release(unused);
    }
  }

  #syncPose(mesh: Mesh, node: MirrorNode, pose: MeshPose): void {
    try {
      pose.sync(this, node, mesh);
    } catch (error) {
      this.onWarning((error as Error).message, "INVALID_SKIN");
    }
  }

  #syncDescendants(object: Object3D, node: MirrorNode, rereadMarkup: boolean): void {
    const { children } = object;
    let same = node.subtreeSynced && node.order.length === children.length && !rereadMarkup;
    for (let i = 0; same && i < children.length; i++)
      same = (node.order[i]?.id ?? node.primitiveIds?.[i]) === children[i].id;
    if (!same) this.#syncChildren(object, node);
    if (!same || !this.#isCurrent(object, node)) this.#sendContent(object, node, this.#partsOf(object, node));
    node.subtreeSynced = true;
    if (node.pose) this.#syncPose(object as Mesh, node, node.pose);

    const { order } = node;
    for (let i = 0; i < order.length; i++) {
      const child = order[i];
      if (!child) continue;
      this.#syncTransform(children[i], child);
      this.#syncDescendants(children[i], child, rereadMarkup);
    }
  }

  #syncChildren(object: Object3D, node: MirrorNode): void {
    const primitives = this.mergesPrimitives ? primitivesOf(object) : null;
    // Primitives are not merged if any of them has been given a body of its own.
    const joined = new Set<Object3D>(primitives?.some((part) => this.find(part)?.pinCount) ? null : primitives);
    const order = object.children.map((child) => {
      if (joined.has(child)) return null;
      const known = this.find(child);
      if (known && known.parent !== node) this.#move(known, node);
      return known ?? this.#add(child, node);
    });
    const listed = new Set(order);
    for (const child of node.children) if (!listed.has(child)) this.#detach(child);
    node.order = order;
    node.primitives = joined.size > 0 ? [...order.keys()].filter((i) => !order[i]) : null;
    node.primitiveIds = node.primitives && object.children.map((child) => child.id);
  }

  // Handles a node whose object has left its parent. A pinned node, such as one with a body, follows its object to the
  // new parent, and any other node is dropped.
  #detach(node: MirrorNode): void {
    const object = node.pinCount > 0 ? node.object.deref() : undefined;
    node.visited = 0;
    if (object) this.syncAncestors(object, node);
    else this.drop(node);
  }
}

let sharedInstance: SceneMirror | undefined;

/** The mirror that is shared by all raycasters, and by players that have no world. */
export const sharedMirror = (): SceneMirror =>
  (sharedInstance ??= new SceneMirror(checkAddress(native.sceneCreate()), false));
