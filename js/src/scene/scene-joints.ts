// Makes the joints that GLTFPhysics has left on objects as markup. This file pairs each joint with its other end. The
// native scene finds the ends' bodies, and makes the joint or warns of what is wrong.
import type { Object3D } from "three";

import { Arena } from "../runtime/arena.js";
import { JOINT_DEF, POSE } from "../runtime/binding.js";
import { check } from "../runtime/errors.js";
import { io, native } from "../runtime/native.js";
import { newRecord } from "../runtime/records.js";
import { three } from "../runtime/three.js";
import type { Warning } from "../runtime/warnings.js";
import { type Joint, adoptJoint, defaultJointDef } from "../world/joint.js";
import type { World } from "../world/world.js";
import { groupObjects, nearestOf } from "./nearest.js";

/** The value of `userData.physicsJoint`. It names its other end, so that it survives `clone()` and `toJSON()`. */
export interface JointMarkup {
  /** The `userData.jointAnchor` of the other end. */
  anchor: string;
  /** A JOINT_DEF record. One that was stored before a field was added is shorter. */
  values: number[];
}

/** An object's position and rotation in world space, as a POSE record. */
function worldPoseOf(object: Object3D): number[] {
  const pose = newRecord(POSE);
  object.getWorldPosition(new (three().Vector3)()).toArray(pose, POSE.position);
  object.getWorldQuaternion(new (three().Quaternion)()).toArray(pose, POSE.rotation);
  return pose;
}

const skipped = (object: Object3D, reason: string): Warning => ({
  message: `object "${object.name}" gets no joint: ${reason}`,
  code: "JOINT_SKIPPED",
});

export class SceneJoints {
  readonly #joints = new WeakMap<Object3D, Joint>();
  /** The slots of the native objects that hold the joints' bindings; see js/native/scene_joints.c. */
  readonly #holders = new Set<number>();
  /** How many holders were left by the last sweep. */
  #sweptSize = 0;

  /** The joint that was made for an object, while it is in a world. */
  get(object: Object3D): Joint | null {
    const joint = this.#joints.get(object);
    return joint?.world ? joint : null;
  }

  /** Makes each joint that is marked at or under `root` and is missing. Returns the warnings. */
  addAll(world: World, root: Object3D): Warning[] {
    const marked = groupObjects(root, (object) => !!object.userData.physicsJoint && !this.get(object)).get(true) ?? [];
    const ends = groupObjects(root, ({ userData }): unknown => marked.length > 0 && userData.jointAnchor);
    const warnings = marked.flatMap((object) => {
      const { anchor, values } = object.userData.physicsJoint as JointMarkup;
      const other = nearestOf(object, ends.get(anchor) ?? []);
      if (!other) return [skipped(object, "its other end is not in what was added")];
      if (!Array.isArray(values)) return [skipped(object, "physicsJoint.values is not a list")];
      return this.#add(world, object, other, values);
    });
    if (this.#holders.size > 2 * this.#sweptSize) this.#sweep(world);
    return warnings;
  }

  #add(world: World, object: Object3D, other: Object3D, values: readonly number[]): Warning[] {
    const { mirror, address } = world;
    const frames = [object, other].flatMap(worldPoseOf);
    // The mirror replaces a transform that is not finite by zeros, so the native scene would not see this fault.
    if (!frames.every(Number.isFinite)) return [skipped(object, "one end's transform is not finite")];
    const [a, b] = [mirror.syncAncestors(object), mirror.syncAncestors(other)];
    const def = Object.assign(defaultJointDef("sixAxis"), values.slice(0, JOINT_DEF.SIZE));
    def.splice(JOINT_DEF.frames, frames.length, ...frames);
    const holder = world.slots.allocate(this);
    try {
      Arena.use((arena) => {
        const name = arena.text(String(object.name));
        io().set(def);
        check(native.sceneJointAdd(mirror.scene, address, holder, name, a.slot, b.slot));
      });
    } catch (error) {
      world.slots.free(holder);
      throw error;
    }
    this.#holders.add(holder);

    const warnings = mirror.takeWarnings();
    const id = native.sceneJointGet(mirror.scene, holder);
    if (id) {
      const joint = adoptJoint(world, id);
      this.#joints.set(object, joint);
      // C rounds differently when it decomposes a matrix. Three.js's frames keep the hashes of version 0.1.0,
      // but know nothing of a joint that is mirrored.
      if ([object, other].some(({ matrixWorld }) => matrixWorld.determinant() > 0)) joint.redefine(def);
    } else if (!warnings.some(({ code }) => code === "JOINT_SKIPPED")) {
      // The native scene silently lets a joint wait for a body that may be added later, but in JavaScript none waits.
      warnings.push(skipped(object, "one end is part of a marked object that has no body"));
    }
    return warnings;
  }

  /** Removes the holders that have no joint. It runs whenever their number has doubled, so its cost is amortised. */
  #sweep({ mirror: { scene }, slots }: World): void {
    for (const holder of this.#holders) {
      if (native.sceneJointGet(scene, holder)) continue;
      native.objectRemove(scene, holder);
      this.#holders.delete(holder);
      slots.free(holder);
    }
    this.#sweptSize = this.#holders.size;
  }
}
