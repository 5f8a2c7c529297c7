// The ragdolls of a ScenePhysics: finding those that native code has made, and keeping their bones in sync.
import type { Object3D } from "three";

import type { MirrorNode } from "../mirror/mirror-node.js";
import { native } from "../runtime/native.js";
import type { Body } from "../world/body.js";
import type { World } from "../world/world.js";
import { Ragdoll } from "./ragdoll.js";

/** How the limbs' bodies are bound to their bones. */
export interface LimbBinder {
  bind(bone: MirrorNode): void;
  bodyOf(bone: MirrorNode): Body | null;
}

export class SceneRagdolls {
  /** One that has lost its bodies stays here while its object lasts, since a restore may bring them back. */
  readonly #all = new WeakMap<Object3D, Ragdoll>();
  /** Those that have bodies. Each pins its node. */
  readonly #active: Ragdoll[] = [];
  readonly #byBone = new WeakMap<Object3D, Ragdoll>();

  constructor(
    private readonly world: World,
    private readonly binder: LimbBinder,
  ) {}

  get nodes(): MirrorNode[] {
    return this.#active.map(({ node }) => node);
  }

  get(object: Object3D): Ragdoll | null {
    const ragdoll = this.#all.get(object);
    return ragdoll?.exists ? ragdoll : null;
  }

  isBone(object: Object3D): boolean {
    return this.#byBone.get(object)?.exists ?? false;
  }

  /** The node's ragdoll, which it wraps if native code has just made it; null if it has none. */
  adopt(node: MirrorNode): Ragdoll | null {
    const object = node.object.deref();
    if (!object || !native.ragdollRead(this.world.mirror.scene, node.slot)) return null;
    const known = this.#all.get(object);
    if (known && this.#active.includes(known)) return known;
    const ragdoll = new Ragdoll(object, node, this.world, (bone) => this.binder.bodyOf(bone));
    this.#all.set(object, ragdoll);
    this.#activate(ragdoll);
    for (const bone of ragdoll.bones) this.#byBone.set(bone, ragdoll);
    for (const bone of ragdoll.boneNodes) this.binder.bind(bone);
    ragdoll.adoptJoints();
    return ragdoll;
  }

  /** Retires a ragdoll whose last body has gone. Returns whether the object is a ragdoll's bone. */
  noteLossOfBody(object: Object3D): boolean {
    const ragdoll = this.#byBone.get(object);
    if (ragdoll && !ragdoll.exists && this.#active.includes(ragdoll)) this.#deactivate(ragdoll);
    return ragdoll !== undefined;
  }

  /** Brings the list up to date after a restore, given all the objects that have bodies. */
  refresh(bound: readonly Object3D[]): void {
    for (const ragdoll of this.#active.filter(({ exists }) => !exists)) this.#deactivate(ragdoll);
    for (const ragdoll of new Set(bound.map((object) => this.#byBone.get(object))))
      if (ragdoll?.exists && !this.#active.includes(ragdoll)) this.#activate(ragdoll);
  }

  sendPoses(): void {
    for (let i = 0; i < this.#active.length; i++) this.#active[i].sendPose();
  }

  /** With `always`, hitboxes write their bones too, as they must after a restore. */
  writePoses(always: boolean): void {
    for (let i = 0; i < this.#active.length; i++) this.#active[i].writePose(always);
  }

  #activate(ragdoll: Ragdoll): void {
    this.#active.push(ragdoll);
    this.world.mirror.pin(ragdoll.node, 1);
    ragdoll.claimBones(true);
  }

  #deactivate(ragdoll: Ragdoll): void {
    this.#active.splice(this.#active.indexOf(ragdoll), 1);
    this.world.mirror.pin(ragdoll.node, -1);
    ragdoll.claimBones(false);
  }
}
