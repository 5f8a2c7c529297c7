// Ragdoll, which switches the limbs that were made from a skin between limp, powered and animated.
import type { Object3D } from "three";

import type { MirrorNode } from "../mirror/mirror-node.js";
import { NO_OPTIONS, enumIndex, knownOptions, number, object3D } from "../runtime/arguments.js";
import { RAGDOLL_MODE, RAGDOLL_STATE, type RagdollMode, SCALAR } from "../runtime/binding.js";
import { check } from "../runtime/errors.js";
import { io, native } from "../runtime/native.js";
import { namesOf } from "../runtime/records.js";
import type { Body } from "../world/body.js";
import { Joint, adoptJoint, typeOfJoint } from "../world/joint.js";
import type { World } from "../world/world.js";
import { type BindingOwner, ObjectBinding } from "./object-binding.js";

const MODES = namesOf(RAGDOLL_MODE);

const NO_OWNER: BindingOwner = { markMoved: () => undefined, onTeleport: () => undefined, onEmpty: () => undefined };

/**
 * The limbs of an object that is marked `ragdoll: true`, from `physics.getRagdoll`. Whatever an AnimationMixer or your
 * own code gives its bones is the playing pose, so update the mixer before the world.
 */
export class Ragdoll {
  /** The bones that it moves, parents first: its limbs, and the small bones that are merged into them. */
  readonly bones: readonly Object3D[];
  readonly #writers: readonly ObjectBinding[];
  /** Whether the bones were the ragdoll's in the last step, and so must be written once more. */
  #wasHolding = false;

  /** @internal */
  constructor(
    readonly object: Object3D,
    /** @internal */ readonly node: MirrorNode,
    private readonly world: World,
    private readonly bodyOf: (bone: MirrorNode) => Body | null,
  ) {
    const { scene } = world.mirror;
    const writers = [];
    for (let i = 0, bone; (bone = world.slots.ownerOf<MirrorNode>(native.ragdollBone(scene, node.slot, i))); i++) {
      writers.push(new ObjectBinding(NO_OWNER, scene, bone.object.deref() as Object3D, bone));
      if (!writers[i].object.matrixAutoUpdate) continue;
      bone.transform.forget();
      bone.transform.sendChangedParts(scene, bone.slot, writers[i].object);
    }
    this.#writers = writers;
    this.bones = writers.map((writer) => writer.object);
  }

  /** The limbs' bodies, the root first. Each one's `object` is its bone. */
  get bodies(): Body[] {
    return this.#writers.flatMap(({ node }) => this.bodyOf(node) ?? []);
  }

  /** "limp" and "powered" limbs are dynamic, and "animated" ones are kinematic hitboxes. */
  get mode(): RagdollMode {
    return MODES[this.#read()[RAGDOLL_STATE.mode]];
  }

  /** How far it has come back to the playing pose, from 0 to 1. */
  get blend(): number {
    return this.#read()[RAGDOLL_STATE.blend];
  }

  /**
   * Limbs keep their velocities as they become dynamic. On becoming "animated" they blend to the playing pose over
   * `seconds`, or by default are teleported.
   */
  setMode(mode: RagdollMode, options: { seconds?: number } = NO_OPTIONS): void {
    knownOptions("setMode", options, ["seconds"]);
    enumIndex("setMode: mode", mode, MODES);
    const seconds = number("setMode: seconds", options.seconds ?? 0);
    this.#read();
    this.world.mirror.beginPass();
    this.sendPose();
    const rootJoint = this.#jointOf(this.#writers[0].node);
    io()[SCALAR.value] = seconds;
    check(native.ragdollSetMode(this.world.mirror.scene, this.node.slot, RAGDOLL_MODE[mode]));
    if (mode !== "powered") rootJoint?.remove();
    this.adoptJoints();
    for (const body of this.bodies) body.state.pullPose();
    this.#wasHolding = true;
    this.writePose();
  }

  /**
   * Sets how hard a powered limb is driven, from 0, limp, to 1, the default. The root's strength holds it to its place
   * in the world. A merged bone stands for its limb, and no bone for every limb.
   */
  setStrength(strength: number, bone?: Object3D): void {
    const slot = bone === undefined ? 0 : this.#nodeOf("setStrength", bone).slot;
    this.#read()[SCALAR.value] = number("setStrength: strength", strength);
    check(native.ragdollSetStrength(this.world.mirror.scene, this.node.slot, slot));
  }

  getStrength(bone: Object3D): number {
    const { slot } = this.#nodeOf("getStrength", bone);
    this.#read();
    native.ragdollStrength(this.world.mirror.scene, this.node.slot, slot);
    return io()[SCALAR.value];
  }

  /** The body of the limb that a bone is, or is merged into. */
  getBody(bone: Object3D): Body | null {
    this.#nodeOf("getBody", bone);
    for (let at: Object3D | null = bone; at; at = at.parent) {
      const index = this.bones.indexOf(at);
      const body = index < 0 ? null : this.bodyOf(this.#writers[index].node);
      if (body) return body;
    }
    return null;
  }

  /** The joint between a bone's limb and the one above. The root has one, to the world, only while it is powered. */
  getJoint(bone: Object3D): Joint | null {
    const node = this.#nodeOf("getJoint", bone);
    this.#read();
    return this.#jointOf(node);
  }

  /** @internal The mirror's nodes of the bones. */
  get boneNodes(): MirrorNode[] {
    return this.#writers.map(({ node }) => node);
  }

  /** @internal Whether any limb has a body. It leaves the RAGDOLL_STATE in `io`. */
  get exists(): boolean {
    return this.node.slot !== 0 && native.ragdollRead(this.world.mirror.scene, this.node.slot) !== 0;
  }

  /** @internal Tells the mirror whether the bones are a ragdoll's. One whose matrix is set by hand is sent whole. */
  claimBones(claimed: boolean): void {
    for (const { object, node } of this.#writers)
      node.sendsParts = claimed && (object.matrixAutoUpdate || node.transform.sheared);
  }

  /** @internal Wraps each joint that native code has made, and rereads the rest. */
  adoptJoints(): void {
    const { address } = this.world;
    for (const { node } of this.#writers) {
      const id = this.bodyOf(node) && native.ragdollJoint(this.world.mirror.scene, this.node.slot, node.slot);
      if (id) (this.#jointOf(node) ?? adoptJoint(this.world, id, typeOfJoint(address, id))).read(address);
    }
  }

  /** @internal Sends what has changed in the bones as their playing pose. */
  sendPose(): void {
    for (const { object, node } of this.#writers) if (node.slot) this.world.mirror.syncAncestors(object, node);
  }

  /** @internal Writes the ragdoll's own pose over the playing one. With `always`, it does so in every mode. */
  writePose(always = false): void {
    const holds = this.exists && io()[RAGDOLL_STATE.blend] < 1;
    if (holds || this.#wasHolding || always)
      for (const writer of this.#writers) if (writer.node.slot) writer.placeInstancesWithoutBodies();
    this.#wasHolding = holds;
  }

  #read(): Float64Array {
    this.world.ready();
    if (!this.exists)
      throw new Error(`Ragdoll: the bodies of "${this.object.name || this.object.type}" have been removed`);
    return io();
  }

  #nodeOf(call: string, bone: Object3D): MirrorNode {
    const index = this.bones.indexOf(object3D(`${call}: bone`, bone));
    if (index < 0) throw new RangeError(`${call}: "${bone.name || bone.type}" is not one of the ragdoll's bones`);
    return this.#writers[index].node;
  }

  #jointOf(bone: MirrorNode): Joint | null {
    const id = native.ragdollJoint(this.world.mirror.scene, this.node.slot, bone.slot);
    for (const body of id ? this.bodies : [])
      for (const joint of body.constraints ?? [])
        if (joint instanceof Joint && native.slotId(joint.slot) === id) return joint;
    return null;
  }
}
