// Body, the public class of a rigid body: its options, properties, forces and colliders.
import type { Object3D, Quaternion, QuaternionLike, Vector3, Vector3Like } from "three";

import {
  IDENTITY_ROTATION,
  NO_OPTIONS,
  enumIndex,
  flag,
  knownOptions,
  list,
  number,
  writeQuaternion,
  writeVector,
  wrongType,
} from "../runtime/arguments.js";
import {
  BODY_DEF,
  BODY_TYPE,
  type BodyType,
  LOAD,
  LOCK,
  MASS_PROPERTIES,
  POSE,
  type Pointer,
} from "../runtime/binding.js";
import { check } from "../runtime/errors.js";
import { io, native } from "../runtime/native.js";
import { namesOf } from "../runtime/records.js";
import { three } from "../runtime/three.js";
import { BODY_POSITION, BODY_ROTATION, BodyState } from "./body-state.js";
import { type Attachment, Collider, FittedCollider } from "./collider.js";
import type { Constraint } from "./constraint.js";
import { type BodyContact, readContacts } from "./contacts.js";
import { type ContactEvent, type EventType, type Listener, Listeners } from "./events.js";
import type { Joint } from "./joint.js";
import type { Vehicle } from "./vehicle.js";
import type { World } from "./world.js";

const TYPES = namesOf(BODY_TYPE);

/** World axes: true for all three, or their letters, such as "xz". */
export type Axes = boolean | string;

export interface BodyOptions {
  /** Default "dynamic". A kinematic body keeps the velocity that it is given, and pushes others aside. */
  type?: BodyType;
  position?: Vector3Like;
  quaternion?: QuaternionLike;
  colliders?: readonly Collider[];
  /** kg; by default the colliders' densities decide. */
  mass?: number;
  velocity?: Vector3Like;
  angularVelocity?: Vector3Like;
  /** Per second; default 0. */
  linearDamping?: number;
  angularDamping?: number;
  gravityScale?: number;
  lockPosition?: Axes;
  lockRotation?: Axes;
  /** Has no effect, since continuous collision is always on. */
  bullet?: boolean;
  /** As for a World. With 0, the default, the world's applies. */
  sleepSpeed?: number;
  sleepTime?: number;
  /** Default true. */
  enabled?: boolean;
}

const OPTIONS = [
  "type",
  "position",
  "quaternion",
  "colliders",
  "mass",
  "velocity",
  "angularVelocity",
  "linearDamping",
  "angularDamping",
  "gravityScale",
  "lockPosition",
  "lockRotation",
  "bullet",
  "sleepSpeed",
  "sleepTime",
  "enabled",
];

/** The bit of BODY_DEF.locks for each axis. */
type LockBits = Readonly<Record<"x" | "y" | "z", number>>;
const POSITION_LOCKS: LockBits = { x: LOCK.x, y: LOCK.y, z: LOCK.z };
const ROTATION_LOCKS: LockBits = { x: LOCK.turnX, y: LOCK.turnY, z: LOCK.turnZ };
const LETTERS = ["x", "y", "z"] as const;

/** Returns `locks` with the three bits of one kind set as `axes` says. */
function withLocks(locks: number, bits: LockBits, name: string, axes: Axes): number {
  const letters = typeof axes === "boolean" ? (axes ? "xyz" : "") : axes;
  if (typeof letters !== "string" || !/^[xyz]*$/.test(letters))
    throw wrongType(name, axes, 'true, false, or axes such as "xz"');
  return LETTERS.reduce((all, axis) => (letters.includes(axis) ? all | bits[axis] : all & ~bits[axis]), locks);
}

const lockedLetters = (locks: number, bits: LockBits) => LETTERS.filter((axis) => locks & bits[axis]).join("");

function userCollider(name: string, collider: Collider): Collider {
  if (!(collider instanceof Collider) || collider instanceof FittedCollider)
    throw wrongType(name, collider, "a collider of your own making, such as a BoxCollider");
  return collider;
}

/**
 * A rigid body. Vectors are in world space. Its four vectors may be assigned or changed in place, as in
 * `body.velocity.y = 5`; fetch one from the body each time that you change it.
 */
export class Body {
  readonly isBody = true;
  readonly userData: Record<string, unknown> = {};
  /** The object that a ScenePhysics made this body for. */
  readonly object: Object3D | null = null;
  /** @internal */
  readonly state = new BodyState();
  /** @internal One for each of `colliders`, in the same order, while the body is in a world. */
  attachments = new Set<Attachment>();
  /** @internal */
  listeners: Listeners<ContactEvent> | null = null;
  /** @internal */
  constraints: Set<Constraint> | null = null;
  /** @internal */
  readonly givenMass: number;
  // Null while it has to be read from `attachments` again.
  #colliders: Collider[] | null;
  #collidersAreShared = false;

  constructor(options: BodyOptions = NO_OPTIONS) {
    knownOptions("Body", options, OPTIONS);
    const { values } = this.state;
    values[BODY_DEF.type] = enumIndex("Body: type", options.type ?? "dynamic", TYPES);
    values[BODY_DEF.gravityScale] = 1;
    values[BODY_DEF.mass] = this.givenMass = number("Body: mass", options.mass ?? 0);
    this.#colliders = list("Body: colliders", options.colliders ?? []).map((collider, i) =>
      userCollider(`Body: colliders[${i}]`, collider),
    );
    this.quaternion = IDENTITY_ROTATION;
    for (const [key, value] of Object.entries(options))
      if (value !== undefined && key !== "colliders" && key !== "mass") Reflect.set(this, key, value);
  }

  /** Null until the body is added to a world, and after it is removed. */
  get world(): World | null {
    return this.state.world;
  }

  /**
   * Identifies the body on every machine that has made the same calls, and in a snapshot's bytes. 0 outside a world.
   */
  get id(): number {
    return this.world ? native.slotId(this.state.slot) : 0;
  }

  /** The body's joints and its vehicle. */
  get fixtures(): ReadonlySet<Joint | Vehicle> {
    return (this.constraints ?? new Set()) as Set<Joint | Vehicle>;
  }

  /** The body's instance index, if `object` is an InstancedMesh. */
  get instance(): number {
    return this.state.instance;
  }

  get colliders(): readonly Collider[] {
    this.#collidersAreShared = true;
    return (this.#colliders ??= Array.from(this.attachments, ({ collider }) => collider));
  }

  /** Interpolated after `world.update`. Changing it teleports the body. */
  get position(): Vector3 {
    return this.state.exposePosition();
  }
  set position(value: Vector3Like) {
    this.#setVector("Body: position", BODY_POSITION, value);
  }

  get quaternion(): Quaternion {
    return this.state.exposeQuaternion();
  }
  set quaternion(value: QuaternionLike) {
    const numbers = [0, 0, 0, 0];
    writeQuaternion("Body: quaternion", value, numbers, 0);
    this.#set(BODY_ROTATION, numbers);
  }

  /** The velocity of the centre of mass, in m/s. */
  get velocity(): Vector3 {
    return this.state.exposeVelocity(BODY_DEF.velocity);
  }
  set velocity(value: Vector3Like) {
    this.#setVector("Body: velocity", BODY_DEF.velocity, value);
  }

  /** rad/s. */
  get angularVelocity(): Vector3 {
    return this.state.exposeVelocity(BODY_DEF.angularVelocity);
  }
  set angularVelocity(value: Vector3Like) {
    this.#setVector("Body: angularVelocity", BODY_DEF.angularVelocity, value);
  }

  /** A body that was fitted with its mesh's triangles gets its hull on becoming dynamic. */
  get type(): BodyType {
    return TYPES[this.state.refresh()[BODY_DEF.type]];
  }
  set type(value: BodyType) {
    this.#set(BODY_DEF.type, [enumIndex("Body: type", value, TYPES)]);
    if (this.state.binding) this.world?.registry.rereadColliders(this);
  }

  /** kg. In a world this is the actual mass, which is 0 unless the body is dynamic. */
  get mass(): number {
    return this.state.refresh()[BODY_DEF.mass];
  }

  /** In the body's space. */
  get centerOfMass(): Vector3 {
    return this.#readMass(MASS_PROPERTIES.center);
  }

  /** The principal moments of inertia, ascending, in kg m². */
  get inertia(): Vector3 {
    return this.#readMass(MASS_PROPERTIES.moments);
  }

  get linearDamping(): number {
    return this.state.refresh()[BODY_DEF.linearDamping];
  }
  set linearDamping(value: number) {
    this.#set(BODY_DEF.linearDamping, [number("Body: linearDamping", value)]);
  }

  get angularDamping(): number {
    return this.state.refresh()[BODY_DEF.angularDamping];
  }
  set angularDamping(value: number) {
    this.#set(BODY_DEF.angularDamping, [number("Body: angularDamping", value)]);
  }

  get gravityScale(): number {
    return this.state.refresh()[BODY_DEF.gravityScale];
  }
  set gravityScale(value: number) {
    this.#set(BODY_DEF.gravityScale, [number("Body: gravityScale", value)]);
  }

  get lockPosition(): string {
    return lockedLetters(this.#locks(), POSITION_LOCKS);
  }
  set lockPosition(value: Axes) {
    this.#set(BODY_DEF.locks, [withLocks(this.#locks(), POSITION_LOCKS, "Body: lockPosition", value)]);
  }

  get lockRotation(): string {
    return lockedLetters(this.#locks(), ROTATION_LOCKS);
  }
  set lockRotation(value: Axes) {
    this.#set(BODY_DEF.locks, [withLocks(this.#locks(), ROTATION_LOCKS, "Body: lockRotation", value)]);
  }

  get bullet(): boolean {
    return this.state.refresh()[BODY_DEF.bullet] !== 0;
  }
  set bullet(value: boolean) {
    this.#set(BODY_DEF.bullet, [Number(flag("Body: bullet", value))]);
  }

  get sleepSpeed(): number {
    return this.state.refresh()[BODY_DEF.sleepSpeed];
  }
  set sleepSpeed(value: number) {
    this.#set(BODY_DEF.sleepSpeed, [number("Body: sleepSpeed", value)]);
  }

  get sleepTime(): number {
    return this.state.refresh()[BODY_DEF.sleepTime];
  }
  set sleepTime(value: number) {
    this.#set(BODY_DEF.sleepTime, [number("Body: sleepTime", value)]);
  }

  /**
   * A disabled body stays where it is. Nothing collides with it, the world's queries and players pass through it, and
   * its joints hold nothing. It keeps those, and its velocity.
   */
  get enabled(): boolean {
    return this.state.refresh()[BODY_DEF.disabled] === 0;
  }
  set enabled(value: boolean) {
    this.#set(BODY_DEF.disabled, [Number(!flag("Body: enabled", value))]);
  }

  /** A new list of the patches where the body touches others. */
  get contacts(): BodyContact[] {
    const world = this.#inWorld();
    return readContacts(world.address, world.slots, this.state.slot);
  }

  get sleeping(): boolean {
    return this.world !== null && native.bodyIsSleeping(this.worldAddress(), this.state.slot) !== 0;
  }

  wakeUp(): void {
    native.bodyWake(this.worldAddress(), this.state.slot);
  }

  /**
   * Applies a force, in N, through the next step or update. `point` is in world space; by default the centre of mass.
   */
  applyForce(force: Vector3Like, point?: Vector3Like): void {
    this.#applyLoad("applyForce: force", force, false, false, point);
  }

  /** Applies an impulse, in N s, at once. */
  applyImpulse(impulse: Vector3Like, point?: Vector3Like): void {
    this.#applyLoad("applyImpulse: impulse", impulse, true, false, point);
  }

  applyTorque(torque: Vector3Like): void {
    this.#applyLoad("applyTorque: torque", torque, false, true, undefined);
  }

  applyAngularImpulse(impulse: Vector3Like): void {
    this.#applyLoad("applyAngularImpulse: impulse", impulse, true, true, undefined);
  }

  /** Moves a kinematic body to a target during the next step or update, pushing and carrying what it meets. */
  moveTo(position: Vector3Like, quaternion: QuaternionLike = this.quaternion): void {
    const world = this.worldAddress();
    writeVector("moveTo: position", position, io(), POSE.position);
    writeQuaternion("moveTo: quaternion", quaternion, io(), POSE.rotation);
    check(native.bodyMoveTo(world, this.state.slot));
  }

  /** Sets whether this body and `other` collide, whatever their groups allow. */
  setPairCollides(other: Body, collides: boolean): void {
    const world = this.worldAddress();
    if (!(other instanceof Body) || other.world !== this.world)
      throw wrongType("setPairCollides: other", other, "a Body in the same world");
    check(
      native.bodyPairCollides(world, this.state.slot, other.state.slot, flag("setPairCollides: collides", collides)),
    );
  }

  addCollider(collider: Collider): void {
    userCollider("addCollider: collider", collider);
    if (this.world || this.state.removed) {
      this.#inWorld().registry.attach(this, collider);
      this.#colliders = null;
    } else {
      this.#ownColliders().push(collider);
    }
  }

  removeCollider(collider: Collider): void {
    const attachment = this.#findAttachment(collider);
    if (attachment) {
      this.#inWorld().registry.detach(attachment);
      this.#colliders = null;
      return;
    }
    const index = this.#ownColliders().indexOf(collider);
    if (index < 0) throw new RangeError("removeCollider: collider is not on this body");
    if (this.state.removed) this.#inWorld();
    this.#ownColliders().splice(index, 1);
  }

  /** Listens for the events in which this body is either side. */
  addEventListener(type: EventType, listener: Listener<ContactEvent>): void {
    (this.listeners ??= new Listeners()).add(type, listener);
    if (this.world) this.world.events.enabled = true;
  }

  removeEventListener(type: EventType, listener: Listener<ContactEvent>): void {
    this.listeners?.remove(type, listener);
  }

  /** @internal Rebuilds `colliders` from `attachments`, for a body that is made, restored or removed. */
  adoptColliders(): void {
    this.#colliders = Array.from(this.attachments, ({ collider }) => collider);
  }

  /** @internal */
  worldAddress(): Pointer<"km_world"> {
    return this.#inWorld().address;
  }

  // The list of colliders, to be changed in place. One that the getter has handed out is copied first.
  #ownColliders(): Collider[] {
    if (this.#collidersAreShared || !this.#colliders) this.#colliders = this.colliders.slice();
    this.#collidersAreShared = false;
    return this.#colliders;
  }

  // The collider's first attachment to this body. Either may have thousands, so the one with fewer is searched.
  #findAttachment(collider: Collider): Attachment | undefined {
    if (collider instanceof Collider && collider.attachments.size < this.attachments.size) {
      const here = [...collider.attachments].filter(({ body }) => body === this);
      if (here.length < 2) return here[0];
    }
    for (const attachment of this.attachments) if (attachment.collider === collider) return attachment;
    return undefined;
  }

  #inWorld(): World {
    if (!this.world)
      throw new Error(
        this.state.removed
          ? "Body: it has been removed, or its world disposed of"
          : "Body: it is in no world; add it to one first",
      );
    this.world.checkUnlocked();
    this.world.flushEdits();
    return this.world;
  }

  #set(field: number, numbers: number[]): void {
    if (this.world || this.state.removed) this.#inWorld();
    this.state.set(field, numbers);
  }

  #setVector(name: string, field: number, value: Vector3Like): void {
    const numbers = [0, 0, 0];
    writeVector(name, value, numbers, 0);
    this.#set(field, numbers);
  }

  #locks(): number {
    return this.state.refresh()[BODY_DEF.locks];
  }

  #readMass(offset: number): Vector3 {
    native.bodyMass(this.worldAddress(), this.state.slot);
    return new (three().Vector3)().fromArray(io(), offset);
  }

  // Code that was written for Rapier passes `true` in place of the point, to mean that the body should wake.
  #applyLoad(
    name: string,
    vector: Vector3Like,
    isImpulse: boolean,
    isAngular: boolean,
    point: Vector3Like | boolean | undefined,
  ): void {
    const world = this.worldAddress();
    const hasPoint = point !== undefined && typeof point !== "boolean";
    writeVector(name, vector, io(), LOAD.vector);
    if (hasPoint) writeVector("Body: point", point, io(), LOAD.point);
    check(native.bodyApplyLoad(world, this.state.slot, isImpulse, isAngular, hasPoint));
    if (!isImpulse) this.world?.stepHooks.noteForce(this, isAngular, hasPoint);
  }
}
