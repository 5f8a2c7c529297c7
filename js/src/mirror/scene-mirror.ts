// Keeps a native scene in sync with a tree of three.js objects, by comparing them on request. Objects are held weakly:
// one that is taken out of its parent is dropped at the next sync, and one that is garbage collected is dropped then.
import type { BatchedMesh, Mesh, Object3D } from "three";

import { Arena } from "../runtime/arena.js";
import { MATRIX, type Pointer } from "../runtime/binding.js";
import { check, checkAddress } from "../runtime/errors.js";
import { cancelDisposal, disposeAfter } from "../runtime/finalizer.js";
import { io, native } from "../runtime/native.js";
import { SlotTable } from "../runtime/slots.js";
import { type Warning, type WarningHandler, readWarnings, warnOnConsole } from "../runtime/warnings.js";
import { currentFrame } from "./frames.js";
import { firstLevelOf, isFarLevel, isVisible } from "./kinds.js";
import { authoredName, colliderMarkup, haveSameCollider } from "./markup.js";
import { MeshCache, type NativeScene } from "./mesh-cache.js";
import type { MeshPose } from "./mesh-pose.js";
import { MirrorNode, type MirrorScene } from "./mirror-node.js";
import { hasInstanceCount, isContentCurrent, sendContent } from "./node-content.js";
import { sendMatrix } from "./node-transform.js";
import { looksLikePrimitive, primitivesOf } from "./primitives.js";

/** When a scene is scanned for changes: at each call, at the first in each frame, or only on request. */
export type AutoUpdate = boolean | "frame";

/** Hears of the changes that syncs find. It must not change the mirror. */
export interface MirrorObserver {
  /** The node is new, has a new parent, or has other content. */
  onChange(node: MirrorNode): void;
  /** The object differs from the node in a way that changes nothing in the native scene. */
  onTouch(node: MirrorNode): void;
  /** The node, or one of its instances, has moved. */
  onMove(node: MirrorNode): void;
  /** The node is about to leave its parent. */
  onLeave(node: MirrorNode): void;
}

const isIdentity = (elements: Float64Array) => elements.every((value, i) => value === Number(i % 5 === 0));

/** An object's native name, and any alias. */
function namesOf(object: Object3D): string[] {
  const [name, alias] = [String(object.name || object.type), authoredName(object)];
  return alias && alias !== name ? [name, alias] : [name];
}

export class SceneMirror implements MirrorScene {
  onWarning: WarningHandler = warnOnConsole;
  observer: MirrorObserver | null = null;
  readonly scene: Pointer<"km_scene">;
  readonly slots = new SlotTable();
  readonly meshes: MeshCache;
  readonly #nodes = new WeakMap<Object3D, MirrorNode>();
  readonly #roots = new Set<MirrorNode>();
  readonly #readWarning = (index: number) => native.sceneWarning(this.scene, index);
  #pass = 1;
  #agedIn = 0;

  /** A world's mirror merges the primitives of a glTF mesh, so that they get one collider. */
  constructor(
    scene: NativeScene,
    private readonly mergesPrimitives: boolean,
  ) {
    this.scene = scene.address;
    this.meshes = new MeshCache(scene, this.slots);
  }

  find(object: Object3D): MirrorNode | undefined {
    const node = this.#nodes.get(object);
    return node?.slot ? node : undefined;
  }

  /** Starts a sync pass. Within a pass, each ancestor is compared only once. */
  beginPass(): void {
    this.#pass++;
  }

  /**
   * Syncs the transforms and parents of an object and its ancestors, but not their meshes. A new node is sent its
   * markup, unless `contentFollows`: each time that markup is sent, its faults are reported.
   */
  syncAncestors(object: Object3D, known = this.find(object), contentFollows = false): MirrorNode {
    if (known?.visited === this.#pass) return known;
    const above = object.parent;
    const parent = above && this.syncAncestors(above, known?.parent?.id === above.id ? known.parent : this.find(above));
    const node = known ?? this.#add(object, parent);
    if (!known && !contentFollows) sendContent(this, object, node, false);
    node.visited = this.#pass;
    if (node.parent !== parent || (node.anchor && !node.holdsBodies())) this.#move(node, parent);
    this.#syncTransform(object, node);
    return node;
  }

  /**
   * Syncs an object, its ancestors and all of its descendants, meshes included. `rereadMarkup` also finds markup that
   * was edited in place.
   */
  syncSubtree(object: Object3D, rereadMarkup = false): MirrorNode {
    const node = this.syncAncestors(object, this.find(object), true);
    this.#syncDescendants(object, node, rereadMarkup);
    node.scannedIn = currentFrame();
    return node;
  }

  /** Syncs a subtree if it is new, or if `autoUpdate` says that it is due. */
  syncIfDue(object: Object3D, autoUpdate: AutoUpdate): MirrorNode {
    const known = autoUpdate === true ? undefined : this.find(object);
    if (!known?.subtreeSynced) return this.syncSubtree(object);
    if (!autoUpdate) return known;
    const frame = currentFrame();
    for (let node: MirrorNode | null = known; node; node = node.parent) if (node.scannedIn === frame) return known;
    return this.syncSubtree(object);
  }

  /** Ages the trees by one move, unless that has been done in this frame. */
  ageTreesOnce(): void {
    if (this.#agedIn !== currentFrame()) native.sceneAgeTrees(this.scene);
    this.#agedIn = currentFrame();
  }

  /** Returns the native scene's warnings, and clears them there. */
  takeWarnings(): Warning[] {
    return readWarnings(this.#readWarning);
  }

  reportWarnings(): void {
    for (const { message, code } of this.takeWarnings()) this.onWarning(message, code);
  }

  reportGeometry(object: Object3D, message: string): void {
    this.onWarning(`object "${object.name || object.type}": ${message}`, "INVALID_GEOMETRY");
  }

  /** Pins a node and its ancestors so that they are not dropped. A `change` of -1 releases a pin. */
  pin(node: MirrorNode | null, change: number): void {
    for (; node; node = node.parent) node.pinCount += change;
  }

  /** Removes a node and its descendants from the native scene, unless any of them is pinned. */
  drop(node: MirrorNode): void {
    if (!node.slot || node.pinCount > 0) return;
    this.#unlink(node);
    this.#remove(node);
  }

  /** Removes every node and frees its slot. Call it before the native scene is destroyed. */
  clear(): void {
    for (const root of this.#roots) this.#remove(root);
    this.#roots.clear();
  }

  #remove(node: MirrorNode): void {
    native.objectRemove(this.scene, node.slot);
    this.#removeAnchor(node.anchor);
    this.#forget(node);
  }

  #forget(node: MirrorNode): void {
    for (const child of node.children) this.#forget(child);
    cancelDisposal(node);
    node.batch?.forget();
    this.meshes.release(node.mesh);
    this.slots.free(node.slot);
    node.slot = 0;
  }

  #unlink(node: MirrorNode): void {
    this.observer?.onLeave(node);
    (node.parent?.children ?? this.#roots).delete(node);
    if (node.parent && node.parent.order.length > 0) node.parent.order = [];
  }

  #link(node: MirrorNode, parent: MirrorNode | null): void {
    node.parent = parent;
    node.transform.parent = parent?.transform ?? null;
    (parent?.children ?? this.#roots).add(node);
    this.observer?.onChange(node);
  }

  /** Adds a native object for a node, and returns its slot. `writeTransform` puts its transform in `io`. */
  #addObject(node: MirrorNode, parentSlot: number, names: readonly string[], writeTransform: () => void): number {
    const slot = this.slots.allocate(node);
    try {
      Arena.use((arena) => {
        const [name = 0, alias = 0] = names.map((text) => arena.text(text));
        writeTransform();
        check(native.objectAdd(this.scene, slot, parentSlot, name, alias, 0));
      });
    } catch (error) {
      this.slots.free(slot);
      throw error;
    }
    return slot;
  }

  #add(object: Object3D, parent: MirrorNode | null): MirrorNode {
    const node = new MirrorNode(this, object);
    const parentSlot = parent?.slot ?? 0;
    node.transform.hasMoved(object);
    node.slot = this.#addObject(node, parentSlot, namesOf(object), () =>
      node.transform.write(this.scene, parentSlot, object),
    );
    this.#nodes.set(object, node);
    disposeAfter(object, node);
    this.#link(node, parent);
    return node;
  }

  // An object that is taken from its parent is no longer drawn, so its bodies have no reason to move.
  #addAnchor(node: MirrorNode): number {
    if (!node.parent || !node.holdsBodies()) return 0;
    native.objectWorldTransform(this.scene, node.parent.slot);
    const transform = io().slice(0, MATRIX.SIZE);
    return isIdentity(transform) ? 0 : this.#addObject(node, 0, [], () => io().set(transform));
  }

  #removeAnchor(anchor: number): void {
    if (!anchor) return;
    native.objectRemove(this.scene, anchor);
    this.slots.free(anchor);
  }

  #move(node: MirrorNode, parent: MirrorNode | null): void {
    const anchor = parent ? 0 : this.#addAnchor(node);
    check(native.objectSetParent(this.scene, node.slot, parent?.slot ?? anchor));
    this.#removeAnchor(node.anchor);
    node.anchor = anchor;
    node.transform.noteNewParent();
    this.pin(node.parent, -node.pinCount);
    this.#unlink(node);
    this.#link(node, parent);
    this.pin(parent, node.pinCount);
  }

  #syncTransform(object: Object3D, node: MirrorNode): void {
    const { transform } = node;
    let moved = false;
    if (node.sendsParts) {
      transform.sendChangedParts(this.scene, node.slot, object);
    } else if ((moved = transform.hasMoved(object))) {
      transform.write(this.scene, node.parentSlot, object);
      sendMatrix(this.scene, node.slot, -1);
    }
    if (node.visible !== isVisible(object))
      native.objectSetHidden(this.scene, node.slot, !(node.visible = !node.visible));
    const instanced = node.instances && node.instancedMeshOf(object);
    if (instanced ? node.sendMovedInstances(instanced) : node.batch?.sendMovedInstances(object as BatchedMesh))
      moved = true;
    if (moved) this.observer?.onMove(node);
  }

  #syncPose(mesh: Mesh, node: MirrorNode, pose: MeshPose): void {
    try {
      pose.sync(this, node, mesh);
    } catch (error) {
      this.onWarning((error as Error).message, "INVALID_SKIN");
    }
  }

  #syncContent(object: Object3D, node: MirrorNode, isSuspect: boolean): void {
    const hasCount = hasInstanceCount(object, node);
    const compares = isSuspect || !isContentCurrent(object, node) || !(hasCount || node.hasBodies);
    let changed = compares && sendContent(this, object, node, true);
    if (node.batch?.syncInstances(object as BatchedMesh)) changed = true;
    if (changed) this.observer?.onChange(node);
    else if (compares || !hasCount) this.observer?.onTouch(node);
  }

  #syncDescendants(object: Object3D, node: MirrorNode, rereadMarkup: boolean): void {
    const same = !rereadMarkup && hasSameChildren(object, node);
    const wereApart = node.primitives?.areApart;
    if (!same) this.#syncChildren(object, node);
    this.#syncContent(object, node, !same);
    node.subtreeSynced = true;
    if (node.pose) this.#syncPose(object as Mesh, node, node.pose);

    const { order } = node;
    const { children } = object;
    // Whether a child is a primitive that stands apart decides what is sent of its markup.
    const rereadChildren = rereadMarkup || wereApart !== node.primitives?.areApart;
    for (let i = 0; i < order.length; i++) {
      const child = order[i];
      if (!child) continue;
      this.#syncTransform(children[i], child);
      this.#syncDescendants(children[i], child, rereadChildren);
    }
  }

  #syncChildren(object: Object3D, node: MirrorNode): void {
    const found = this.mergesPrimitives ? primitivesOf(object) : null;
    // Primitives are not merged if any of them has been given a body of its own.
    const merged = found && !found.some((part) => this.find(part)?.pinCount) ? found : null;
    node.primitives = merged && {
      indices: merged.map((part) => object.children.indexOf(part)),
      colliders: merged.map(colliderMarkup),
      areApart: !haveSameCollider(merged),
    };
    const joined = new Set<Object3D>(node.primitives?.areApart ? null : merged);
    const order = object.children.map((child) => {
      if (joined.has(child) || isFarLevel(child)) return null;
      const known = this.find(child);
      if (known && known.parent !== node) this.#move(known, node);
      return known ?? this.#add(child, node);
    });
    const listed = new Set(order);
    for (const child of node.children) if (!listed.has(child)) this.#detach(child);
    node.order = order;
    node.childIds = listed.has(null) ? object.children.map((child) => child.id) : null;
    node.childCount = node.children.size;
    node.firstLevelId = firstLevelOf(object)?.id;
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

/** Whether an object has the children that its node last saw, and each is still what it was taken for. */
function hasSameChildren(object: Object3D, node: MirrorNode): boolean {
  const { children } = object;
  const { order, primitives } = node;
  if (!node.subtreeSynced || order.length !== children.length) return false;
  if (order.length === 0) return node.childCount === 0;
  for (let i = 0; i < children.length; i++) if ((order[i]?.id ?? node.childIds?.[i]) !== children[i].id) return false;
  for (let i = 0; primitives && i < primitives.indices.length; i++) {
    const part = children[primitives.indices[i]];
    if (!looksLikePrimitive(part) || colliderMarkup(part) !== primitives.colliders[i]) return false;
  }
  return node.childCount === node.children.size && node.firstLevelId === firstLevelOf(object)?.id;
}

let sharedInstance: SceneMirror | undefined;

/** The mirror that is shared by all raycasters, and by players that have no world. */
export const sharedMirror = (): SceneMirror =>
  (sharedInstance ??= new SceneMirror({ address: checkAddress(native.sceneCreate()) }, false));
