// The bindings of a scene's objects to their bodies: making and removing them, and finishing the moves of a step.
import type { Object3D } from "three";

import type { MirrorNode } from "../mirror/mirror-node.js";
import { BODY_OBJECT } from "../runtime/binding.js";
import { io, native } from "../runtime/native.js";
import type { Body } from "../world/body.js";
import type { World } from "../world/world.js";
import { publishBody, withdrawBody } from "./body-property.js";
import { type BindingOwner, ObjectBinding } from "./object-binding.js";

export interface BindingObserver {
  /** The node has been bound to bodies. */
  noteBodies(node: MirrorNode): void;
  /** A restore has changed which bodies the node has. */
  noteRestored(node: MirrorNode): void;
  /** The object has lost its last body. Returns whether its node must stay in the mirror. */
  noteLossOfBody(object: Object3D): boolean;
}

export class SceneBindings implements BindingOwner {
  readonly #world: World;
  readonly #observer: BindingObserver;
  readonly #list: ObjectBinding[] = [];
  readonly #byNode = new Map<MirrorNode, ObjectBinding>();
  /** Nodes that have lost their bodies but are still in the native scene, where a restore may move them. */
  readonly #unbound = new Set<MirrorNode>();
  readonly #moved: (ObjectBinding | null)[] = [];
  #movedCount = 0;

  constructor(world: World, observer: BindingObserver) {
    this.#world = world;
    this.#observer = observer;
  }

  get(node: MirrorNode): ObjectBinding | undefined {
    return this.#byNode.get(node);
  }

  get objects(): Object3D[] {
    return this.#list.map(({ object }) => object);
  }

  /** Gives the native scene the transforms of the bound objects and their ancestors. */
  sendTransforms(): void {
    const { mirror } = this.#world;
    for (let i = 0; i < this.#list.length; i++) mirror.syncAncestors(this.#list[i].object, this.#list[i].node);
  }

  markMoved(binding: ObjectBinding): void {
    binding.moved = true;
    this.#moved[this.#movedCount++] = binding;
  }

  onTeleport(): void {
    this.finishMoves();
  }

  finishMoves(): void {
    for (let i = 0; i < this.#movedCount; i++) {
      const binding = this.#moved[i] as ObjectBinding;
      if (binding.node.pinCount > 1) this.#pullDescendantPoses(binding.node);
    }
    for (; this.#movedCount > 0; this.#moved[this.#movedCount] = null) this.#moved[--this.#movedCount]?.finish();
  }

  // A body at rest keeps its place in the world while its object's parent moves, so the object's local transform
  // changes.
  #pullDescendantPoses(node: MirrorNode): void {
    for (const child of node.children) {
      if (child.pinCount === 0) continue;
      const bodies = this.#byNode.get(child)?.bodies;
      for (let i = 0; bodies && i < bodies.length; i++) bodies[i]?.state.pullPose();
      if (!bodies) this.#pullDescendantPoses(child);
    }
  }

  /** Keeps the bound nodes and `others` in the mirror, until the function that it returns is called. */
  pin(others: Iterable<MirrorNode>): () => void {
    const { mirror } = this.#world;
    const nodes = [...this.#byNode.keys(), ...others];
    for (const node of nodes) mirror.pin(node, 1);
    return () => {
      for (const node of nodes) mirror.pin(node, -1);
      for (const node of nodes) if (node.pinCount === 0) this.#dropIfIdle(node);
    };
  }

  /** Makes the bindings agree with the native scene's again, after a restore. */
  rebind(): void {
    const { mirror, registry, slots } = this.#world;
    const found = new Map<MirrorNode, Body[]>();
    for (const body of registry.bodies) {
      native.bodyObject(mirror.scene, body.state.slot);
      const node = slots.ownerOf<MirrorNode>(io()[BODY_OBJECT.object]);
      if (!node) Object.assign(body, { object: null }).state.binding = null;
      else (found.get(node) ?? (found.set(node, []).get(node) as Body[]))[io()[BODY_OBJECT.instance]] = body;
    }
    for (const binding of [...this.#list]) {
      const bodies = found.get(binding.node) ?? [];
      if (
        binding.bodies.every((body, i) => body === (bodies[i] ?? null) && (!body || body.state.binding === binding))
      ) {
        found.delete(binding.node);
      } else {
        this.#removeBinding(binding);
        this.#observer.noteRestored(binding.node);
      }
    }
    for (const [node, bodies] of found) {
      this.#createBinding(node, (i) => bodies[i] ?? null)?.placeInstancesWithoutBodies();
      this.#observer.noteRestored(node);
    }
    for (const node of this.#unbound) {
      const object = node.slot ? node.object.deref() : undefined;
      if (object) new ObjectBinding(this, mirror.scene, object, node).placeInstancesWithoutBodies();
      this.#dropIfIdle(node);
    }
  }

  removeNativeBodies(node: MirrorNode): void {
    for (const slot of node.bodySlots) native.objectRemoveBody(this.#world.mirror.scene, slot);
  }

  bindIfItHasBodies(node: MirrorNode): ObjectBinding | undefined {
    const { mirror, registry, address } = this.#world;
    const adopt = (i: number) =>
      registry.adopt(
        (slot) => native.objectAdoptBody(mirror.scene, address, node.slotOf(i), node.batch ? 0 : i, slot) !== 0,
      );
    const binding = this.#byNode.get(node);
    // A batch can gain instances, each with a body of its own.
    if (node.batch) binding?.fill(adopt);
    return binding ?? this.#createBinding(node, adopt);
  }

  /** Binds the bodies that the native scene has made for a node, or removes them if none can be bound. */
  bind(node: MirrorNode): ObjectBinding | undefined {
    const binding = this.bindIfItHasBodies(node);
    if (!binding) this.removeNativeBodies(node);
    return binding;
  }

  #createBinding(node: MirrorNode, bodyOf: (instance: number) => Body | null): ObjectBinding | undefined {
    const object = node.object.deref();
    if (!object) return undefined;
    const { mirror } = this.#world;
    const binding = new ObjectBinding(this, mirror.scene, object, node);
    binding.fill(bodyOf);
    if (binding.isEmpty) return undefined;
    binding.index = this.#list.push(binding) - 1;
    this.#byNode.set(node, binding);
    this.#unbound.delete(node);
    mirror.pin(node, 1);
    node.hasBodies = true;
    this.#observer.noteBodies(node);
    publishBody(object, binding.published);
    return binding;
  }

  #removeBinding(binding: ObjectBinding): void {
    const { node, object } = binding;
    const last = this.#list.pop() as ObjectBinding;
    if (last !== binding) this.#list[(last.index = binding.index)] = last;
    this.#byNode.delete(node);
    this.#unbound.add(node);
    node.hasBodies = false;
    if (node.transform.sheared) node.transform.sheared = !(object.matrixAutoUpdate = true);
    withdrawBody(object);
    this.#world.mirror.pin(node, -1);
  }

  onEmpty(binding: ObjectBinding): void {
    this.#removeBinding(binding);
    this.removeNativeBodies(binding.node);
    if (!this.#observer.noteLossOfBody(binding.object)) this.#dropIfIdle(binding.node);
  }

  // Drops a node from the mirror, unless it is in a subtree that is still synced, where a player may walk on it.
  #dropIfIdle(node: MirrorNode): void {
    if (!node.parent?.subtreeSynced || !node.object.deref()?.parent) this.#world.mirror.drop(node);
    if (!node.slot) this.#unbound.delete(node);
  }
}
