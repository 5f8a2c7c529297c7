// Joint, the public class of a joint between two bodies: its options, state, limits and motors.
import type { QuaternionLike, Vector3, Vector3Like } from "three";

import {
  IDENTITY_ROTATION,
  ZERO,
  enumIndex,
  flag,
  knownOptions,
  number,
  writeQuaternion,
  writeVector,
  wrongType,
} from "../runtime/arguments.js";
import {
  AXIS_NAME,
  type AxisName,
  HANDLE_KIND,
  JOINT_BODIES,
  JOINT_DEF,
  JOINT_STATE,
  JOINT_TYPE,
  type JointType,
  POSE,
  type Pointer,
  STATUS,
} from "../runtime/binding.js";
import { check } from "../runtime/errors.js";
import { io, native } from "../runtime/native.js";
import { namesOf } from "../runtime/records.js";
import { three } from "../runtime/three.js";
import { Body } from "./body.js";
import { Constraint } from "./constraint.js";
import { AXES, type AxisOptions, type MotorOptions, lockedAxes, writeAxis } from "./joint-axes.js";
import type { World } from "./world.js";

const TYPES = namesOf(JOINT_TYPE);

/** The axis that `min`, `max`, `spring`, `motor` and `position` mean for each type. */
const MAIN_AXES: Record<JointType, AxisName> = {
  fixed: "distance",
  ball: "swing",
  hinge: "turnX",
  slider: "x",
  distance: "distance",
  spring: "distance",
  sixAxis: "x",
  target: "distance",
};

export interface JointOptions extends AxisOptions {
  type: JointType;
  /** Either body may be left out, to mean the world. A target joint drags B. */
  bodyA?: Body | null;
  bodyB?: Body | null;
  /** In world space, as the bodies lie when the joint is added; default B's position. */
  anchor?: Vector3Like;
  /** Default `anchor`, but for distance and spring, which run from A's position to B's. */
  anchorB?: Vector3Like;
  /** The axis that a hinge turns about, a slider runs along and a cone points down; default +X. */
  axis?: Vector3Like;
  /** Both frames' rotation, in place of `axis`. */
  quaternion?: QuaternionLike;
  /** Settings for any axis, such as a ball's twist: `{ turnX: { min: -1, max: 1 } }`. */
  axes?: Partial<Record<AxisName, AxisOptions>>;
  /** N and N m. Past either, the joint breaks with a "jointbreak" event. */
  breakForce?: number;
  breakTorque?: number;
  /** Whether the two bodies collide; default true only for distance, spring and target joints. */
  collide?: boolean;
}

const OPTIONS = [
  "type",
  "bodyA",
  "bodyB",
  "anchor",
  "anchorB",
  "axis",
  "quaternion",
  "axes",
  "min",
  "max",
  "spring",
  "motor",
  "breakForce",
  "breakTorque",
  "collide",
];

const [FRAME_A, FRAME_B] = [JOINT_DEF.frames, JOINT_DEF.frames + POSE.SIZE];

/** @internal The JOINT_DEF that a type of joint starts from. */
export function defaultJointDef(type: JointType): number[] {
  native.jointDefaults(JOINT_TYPE[type]);
  return Array.from(io().subarray(0, JOINT_DEF.SIZE));
}

/** @internal Infers the type of a native joint. C keeps no type, but the locked axes nearly always tell it. */
export function typeOfJoint(world: Pointer<"km_world">, id: number): JointType {
  native.jointRead(world, id);
  const locked = lockedAxes(io());
  return TYPES.find((type) => lockedAxes(defaultJointDef(type)) === locked) ?? "sixAxis";
}

/** @internal The bodies A and B of a native joint, with null for the world. */
export function bodiesOfJoint({ address, slots }: World, id: number): [Body | null, Body | null] {
  native.jointBodies(address, id);
  return [slots.ownerOf<Body>(io()[JOINT_BODIES.a]), slots.ownerOf<Body>(io()[JOINT_BODIES.b])];
}

function bodyOrWorld(name: string, body: Body | null | undefined): Body | null {
  if (body !== null && body !== undefined && !(body instanceof Body)) throw wrongType(name, body, "a Body");
  return body ?? null;
}

/** Constrains a frame on one body to a frame on another. Pass it to `world.addJoint`. */
export class Joint extends Constraint {
  readonly type: JointType;
  readonly bodyA: Body | null;
  readonly bodyB: Body | null;
  #values: number[];
  readonly #main: AxisName;

  constructor(options: JointOptions) {
    knownOptions("Joint", options, OPTIONS);
    const [a, b] = [bodyOrWorld("Joint: bodyA", options.bodyA), bodyOrWorld("Joint: bodyB", options.bodyB)];
    super(
      "Joint",
      [a, b].filter((body) => body !== null),
    );
    enumIndex("Joint: type", options.type, TYPES);
    [this.type, this.bodyA, this.bodyB, this.#main] = [options.type, a, b, MAIN_AXES[options.type]];
    const hasLength = options.type === "distance" || options.type === "spring";
    const anchor = options.anchor ?? (hasLength ? (a ?? b) : (b ?? a))?.position ?? ZERO;
    const anchorB = options.anchorB ?? (hasLength && b ? b.position : anchor);

    const values = (this.#values = defaultJointDef(options.type));
    writeVector("Joint: anchor", anchor, values, FRAME_A + POSE.position);
    writeVector("Joint: anchorB", anchorB, values, FRAME_B + POSE.position);
    writeVector("Joint: axis", options.axis ?? ZERO, values, JOINT_DEF.axis);
    for (const frame of [FRAME_A, FRAME_B])
      writeQuaternion("Joint: quaternion", options.quaternion ?? IDENTITY_ROTATION, values, frame + POSE.rotation);
    values[JOINT_DEF.breakForce] = number("Joint: breakForce", options.breakForce ?? Infinity);
    values[JOINT_DEF.breakTorque] = number("Joint: breakTorque", options.breakTorque ?? Infinity);
    values[JOINT_DEF.collide] = Number(flag("Joint: collide", options.collide ?? values[JOINT_DEF.collide] !== 0));
    const { min, max, spring, motor, axes = {} } = options;
    // A distance or spring joint that is given only a `max` is a rope, with a `min` of 0.
    writeAxis(
      this.#main,
      { min: min ?? (hasLength && max !== undefined ? 0 : undefined), max, spring, motor } as AxisOptions,
      values,
    );
    knownOptions("Joint: axes", axes, AXES);
    for (const axis of AXES) writeAxis(axis, axes[axis] ?? {}, values);
  }

  /** A hinge's angle, a slider's travel, a ball's swing or a spring's length. */
  get position(): number {
    return this.getPosition(this.#main);
  }

  getPosition(axis: AxisName): number {
    native.jointState(this.worldAddress(), this.slot);
    return io()[JOINT_STATE.positions + enumIndex("Joint: axis", axis, AXES)];
  }

  /** The force on B at its anchor, over the last step in which the joint was awake. */
  get force(): Vector3 {
    return this.#readLoad(JOINT_STATE.force);
  }

  get torque(): Vector3 {
    return this.#readLoad(JOINT_STATE.torque);
  }

  /** A broken joint does nothing until `setAxis` mends it. */
  get broken(): boolean {
    native.jointState(this.worldAddress(), this.slot);
    return io()[JOINT_STATE.broken] !== 0;
  }

  /** Changes the given settings of an axis, by default the type's main axis. */
  setAxis(options: AxisOptions, axis: AxisName = this.#main): void {
    const values = this.#values.slice();
    writeAxis(axis, options, values);
    this.redefine(values);
  }

  /** Sets the motor of an axis. Null turns the motor off. */
  setMotor(motor: MotorOptions | null, axis: AxisName = this.#main): void {
    const world = this.worldAddress();
    const values = this.#values.slice();
    writeAxis(axis, { motor }, values);
    io().set(values);
    check(native.jointSetMotor(world, this.slot, AXIS_NAME[axis]));
    this.#values = values;
  }

  /** Moves A's anchor to a point in the world, which is where a target joint drags to. */
  setTarget(point: Vector3Like): void {
    const world = this.worldAddress();
    writeVector("Joint: target", point, io(), 0);
    check(native.jointSetTarget(world, this.slot));
    this.read(world);
  }

  /** @internal Replaces the JOINT_DEF of a joint that is in a world. */
  redefine(values: readonly number[]): void {
    const world = this.worldAddress();
    io().set(values);
    check(native.jointWrite(world, this.slot));
    this.read(world);
  }

  /** @internal */
  read(world: Pointer<"km_world">): void {
    native.jointRead(world, native.slotId(this.slot));
    for (let i = 0; i < JOINT_DEF.SIZE; i++) this.#values[i] = io()[i];
  }

  /** @internal */
  protected create(world: Pointer<"km_world">): number {
    io().set(this.#values);
    const status = native.jointCreate(world, this.slot, this.bodyA?.state.slot ?? 0, this.bodyB?.state.slot ?? 0);
    if (status === STATUS.OK) this.read(world);
    return status;
  }

  /** @internal */
  protected destroy(world: Pointer<"km_world">): void {
    native.jointDestroy(world, this.slot);
  }

  #readLoad(offset: number): Vector3 {
    native.jointState(this.worldAddress(), this.slot);
    return new (three().Vector3)().fromArray(io(), offset);
  }
}

/** @internal Wraps a joint that the native scene has made, which by default may use any of its axes. */
export function adoptJoint(world: World, id: number, type: JointType = "sixAxis"): Joint {
  const [bodyA, bodyB] = bodiesOfJoint(world, id);
  const joint = new Joint({ type, bodyA, bodyB });
  joint.slot = world.slots.allocate(joint);
  native.slotAssign(world.address, HANDLE_KIND.joint, joint.slot, id);
  joint.onAdded(world);
  joint.read(world.address);
  return joint;
}
