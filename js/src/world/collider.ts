// Collider, the base class that holds a shape's offset, material and filter; and FittedCollider, which wraps a collider
// that native code has made.
import type { Quaternion, QuaternionLike, Vector3, Vector3Like } from "three";

import {
  IDENTITY_ROTATION,
  ZERO,
  enumIndex,
  flag,
  knownOptions,
  mask,
  number,
  writeQuaternion,
  writeVector,
} from "../runtime/arguments.js";
import { COLLIDER_DEF, COMBINE, type Combine, type Pointer, SHAPE_NAME, type ShapeName } from "../runtime/binding.js";
import { check, checkAddress } from "../runtime/errors.js";
import { io, native, readText } from "../runtime/native.js";
import { namesOf, newRecord, readShortFloats } from "../runtime/records.js";
import { three } from "../runtime/three.js";
import type { Body } from "./body.js";

const SHAPES = namesOf(SHAPE_NAME);
const COMBINES = namesOf(COMBINE);

export interface ColliderOptions {
  /** In the body's space. */
  position?: Vector3Like;
  quaternion?: QuaternionLike;
  /** Other names for `position` and `quaternion`. */
  offset?: Vector3Like;
  rotation?: QuaternionLike;
  /** kg/m³; default 1000. */
  density?: number;
  /** Default 0.5. A pair uses the geometric mean. */
  friction?: number;
  /** Default 0. A pair uses the larger, and above 1 is allowed. */
  restitution?: number;
  /** Default 0. A pair uses the larger. */
  rollingResistance?: number;
  /** The friction while the contact is not sliding, if it is more than `friction`; default 0. */
  staticFriction?: number;
  /** Replaces the rule for a pair. Where the two colliders differ, average wins, then minimum, maximum and multiply. */
  frictionCombine?: Combine;
  restitutionCombine?: Combine;
  /** 32-bit masks, by default 1 and all. Each of a pair must be in a group that the other collides with. */
  collisionGroups?: number;
  collidesWith?: number;
  /** Reports overlaps and pushes nothing. */
  sensor?: boolean;
}

const OPTIONS = [
  "position",
  "quaternion",
  "offset",
  "rotation",
  "density",
  "friction",
  "restitution",
  "rollingResistance",
  "staticFriction",
  "frictionCombine",
  "restitutionCombine",
  "collisionGroups",
  "collidesWith",
  "sensor",
];

/** Which of an option's two names is used. */
function givenName<Key extends keyof ColliderOptions>(
  name: string,
  options: ColliderOptions,
  usual: Key,
  other: Key,
): Key {
  if (options[other] === undefined) return usual;
  if (options[usual] !== undefined)
    throw new TypeError(`${name}: ${other} is another name for ${usual}; give only one`);
  return other;
}

/** @internal One native collider: a Collider on one body in a world. */
export interface Attachment {
  slot: number;
  readonly collider: Collider;
  readonly body: Body;
  /** The world's step count when the native collider was made. */
  createdAtStep: number;
}

const finalizer = new FinalizationRegistry<number>((shape) => native.shapeRelease(shape));

/** A shape, with its place on a body and its material. Any number of bodies may share a collider. */
export abstract class Collider {
  readonly userData: Record<string, unknown> = {};
  /** @internal */
  readonly attachments = new Set<Attachment>();
  /** @internal */
  protected values: number[] = newRecord(COLLIDER_DEF);
  #cachedShape = 0;

  /** @internal */
  protected constructor(
    /** The kind of shape, as markup names it. */
    readonly shape: ShapeName,
    name: string,
    options: ColliderOptions,
    ownOptions: readonly string[],
  ) {
    knownOptions(name, options, [...ownOptions, ...OPTIONS]);
    const { values } = this;
    const place = givenName(name, options, "position", "offset");
    const turn = givenName(name, options, "quaternion", "rotation");
    writeVector(`${name}: ${place}`, options[place] ?? ZERO, values, COLLIDER_DEF.offset);
    writeQuaternion(`${name}: ${turn}`, options[turn] ?? IDENTITY_ROTATION, values, COLLIDER_DEF.rotation);
    values[COLLIDER_DEF.density] = number(`${name}: density`, options.density ?? 1000);
    values[COLLIDER_DEF.friction] = number(`${name}: friction`, options.friction ?? 0.5);
    values[COLLIDER_DEF.restitution] = number(`${name}: restitution`, options.restitution ?? 0);
    values[COLLIDER_DEF.rollingResistance] = number(`${name}: rollingResistance`, options.rollingResistance ?? 0);
    values[COLLIDER_DEF.staticFriction] = number(`${name}: staticFriction`, options.staticFriction ?? 0);
    values[COLLIDER_DEF.frictionCombine] = enumIndex(
      `${name}: frictionCombine`,
      options.frictionCombine ?? "default",
      COMBINES,
    );
    values[COLLIDER_DEF.restitutionCombine] = enumIndex(
      `${name}: restitutionCombine`,
      options.restitutionCombine ?? "default",
      COMBINES,
    );
    values[COLLIDER_DEF.collisionGroups] = mask(`${name}: collisionGroups`, options.collisionGroups ?? 1);
    values[COLLIDER_DEF.collidesWith] = mask(`${name}: collidesWith`, options.collidesWith ?? -1);
    values[COLLIDER_DEF.sensor] = Number(flag(`${name}: sensor`, options.sensor ?? false));
  }

  /** A copy. Assign to it to move the collider. */
  get position(): Vector3 {
    return new (three().Vector3)().fromArray(this.values, COLLIDER_DEF.offset);
  }
  set position(value: Vector3Like) {
    this.#change((values) => writeVector("collider: position", value, values, COLLIDER_DEF.offset));
  }

  /** A copy. Assign to it to turn the collider. */
  get quaternion(): Quaternion {
    return new (three().Quaternion)().fromArray(this.values, COLLIDER_DEF.rotation);
  }
  set quaternion(value: QuaternionLike) {
    this.#change((values) => writeQuaternion("collider: quaternion", value, values, COLLIDER_DEF.rotation));
  }

  /** Another name for `position`. */
  get offset(): Vector3 {
    return this.position;
  }
  set offset(value: Vector3Like) {
    this.position = value;
  }

  /** Another name for `quaternion`. */
  get rotation(): Quaternion {
    return this.quaternion;
  }
  set rotation(value: QuaternionLike) {
    this.quaternion = value;
  }

  get density(): number {
    return this.values[COLLIDER_DEF.density];
  }
  set density(value: number) {
    this.#set(COLLIDER_DEF.density, number("collider: density", value));
  }

  get friction(): number {
    return this.values[COLLIDER_DEF.friction];
  }
  set friction(value: number) {
    this.#set(COLLIDER_DEF.friction, number("collider: friction", value));
  }

  get restitution(): number {
    return this.values[COLLIDER_DEF.restitution];
  }
  set restitution(value: number) {
    this.#set(COLLIDER_DEF.restitution, number("collider: restitution", value));
  }

  get rollingResistance(): number {
    return this.values[COLLIDER_DEF.rollingResistance];
  }
  set rollingResistance(value: number) {
    this.#set(COLLIDER_DEF.rollingResistance, number("collider: rollingResistance", value));
  }

  get staticFriction(): number {
    return this.values[COLLIDER_DEF.staticFriction];
  }
  set staticFriction(value: number) {
    this.#set(COLLIDER_DEF.staticFriction, number("collider: staticFriction", value));
  }

  get frictionCombine(): Combine {
    return COMBINES[this.values[COLLIDER_DEF.frictionCombine]];
  }
  set frictionCombine(value: Combine) {
    this.#set(COLLIDER_DEF.frictionCombine, enumIndex("collider: frictionCombine", value, COMBINES));
  }

  get restitutionCombine(): Combine {
    return COMBINES[this.values[COLLIDER_DEF.restitutionCombine]];
  }
  set restitutionCombine(value: Combine) {
    this.#set(COLLIDER_DEF.restitutionCombine, enumIndex("collider: restitutionCombine", value, COMBINES));
  }

  get collisionGroups(): number {
    return this.values[COLLIDER_DEF.collisionGroups];
  }
  set collisionGroups(value: number) {
    this.#set(COLLIDER_DEF.collisionGroups, mask("collider: collisionGroups", value));
  }

  get collidesWith(): number {
    return this.values[COLLIDER_DEF.collidesWith];
  }
  set collidesWith(value: number) {
    this.#set(COLLIDER_DEF.collidesWith, mask("collider: collidesWith", value));
  }

  get sensor(): boolean {
    return this.values[COLLIDER_DEF.sensor] !== 0;
  }
  set sensor(value: boolean) {
    this.#set(COLLIDER_DEF.sensor, Number(flag("collider: sensor", value)));
  }

  #set(field: number, value: number): void {
    this.#change((values) => (values[field] = value));
  }

  #change(edit: (values: number[]) => void): void {
    const values = this.values.slice();
    edit(values);
    for (const { body, slot } of this.attachments) {
      const world = body.worldAddress();
      io().set(values);
      check(native.colliderWrite(world, slot));
    }
    this.values = values;
  }

  /** @internal Writes the COLLIDER_DEF to `io`. */
  writeDefinition(): void {
    io().set(this.values);
  }

  /**
   * @internal Takes the definition that `native.colliderRead` has just written to `io`. `shape` is that call's result.
   * Returns whether the collider has been fitted with another shape.
   */
  readDefinition(shape: Pointer<"km_shape">): boolean {
    if (shape) readShortFloats(this.values);
    return false;
  }

  /** @internal Makes a native shape, or returns 0 on failure. */
  protected abstract makeShape(): Pointer<"km_shape">;

  /**
   * @internal Returns the native shape, to be passed to `releaseShape` after use. A primitive is made each time, so its
   * memory never waits for the garbage collector. A hull, mesh or heightfield is cached until the collider leaves its
   * last body or is collected.
   */
  acquireShape(): Pointer<"km_shape"> {
    const shape = this.#cachedShape || checkAddress(this.makeShape());
    const costly = this.shape === "convex" || this.shape === "mesh" || this.shape === "heightfield";
    if (costly && !this.#cachedShape) finalizer.register(this, (this.#cachedShape = shape), this);
    return shape;
  }

  /** @internal */
  releaseShape(shape: Pointer<"km_shape">): void {
    if (shape !== this.#cachedShape) native.shapeRelease(shape);
  }

  /** @internal */
  withShape<T>(work: (shape: Pointer<"km_shape">) => T): T {
    const shape = this.acquireShape();
    try {
      return work(shape);
    } finally {
      this.releaseShape(shape);
    }
  }

  /** @internal */
  detach(attachment: Attachment): void {
    this.attachments.delete(attachment);
    if (this.attachments.size > 0 || !this.#cachedShape) return;
    finalizer.unregister(this);
    native.shapeRelease(this.#cachedShape);
    this.#cachedShape = 0;
  }
}

/**
 * A collider that native code made: one fitted to a mesh, a player's capsule, or one from a snapshot's bytes. It cannot
 * be shared with another body.
 */
export class FittedCollider extends Collider {
  /** @internal */
  address: Pointer<"km_shape">;

  /**
   * @internal Takes the definition that `native.colliderRead` has just written to `io`. `address` is that call's
   * result.
   */
  constructor(address: Pointer<"km_shape">) {
    super(SHAPES[native.shapeKind(address)], "collider", {}, []);
    this.values = Array.from(io().subarray(0, COLLIDER_DEF.SIZE));
    this.address = address;
  }

  /** @internal */
  override readDefinition(shape: Pointer<"km_shape">): boolean {
    super.readDefinition(shape);
    if (shape === this.address) return false;
    Object.assign(this, { address: shape, shape: SHAPES[native.shapeKind(shape)] });
    return true;
  }

  /** A sentence that says why the collider has its shape; empty once it is removed. */
  get why(): string {
    for (const { body, slot } of this.attachments)
      return readText(native.colliderExplain(body.world?.mirror.scene ?? 0, slot));
    return "";
  }

  /** @internal */
  protected makeShape(): Pointer<"km_shape"> {
    if (this.attachments.size === 0) throw new Error("collider: it was fitted to a body that has been removed");
    return this.address;
  }

  /** @internal The native collider holds the shape, so no reference is taken. */
  override acquireShape(): Pointer<"km_shape"> {
    return this.makeShape();
  }

  /** @internal */
  override releaseShape(): void {
    // acquireShape took no reference.
  }
}
