// Collider, the base class that holds a shape's offset, material and filter; and FittedCollider, which wraps a collider
// that native code has made.
import type { Quaternion, QuaternionLike, Vector3, Vector3Like } from "three";

import {
  IDENTITY_ROTATION,
  ZERO,
  enumIndex,
  flag,
  integer,
  knownOptions,
  list,
  mask,
  number,
  writeQuaternion,
  writeVector,
} from "../runtime/arguments.js";
import {
  COLLIDER_DEF,
  type Combine,
  GRAVITY_FIELD,
  GRAVITY_KIND,
  type GravityKind,
  LIMIT,
  type Pointer,
  SHAPE_NAME,
  type ShapeName,
} from "../runtime/binding.js";
import { check, checkAddress } from "../runtime/errors.js";
import { io, native, readText } from "../runtime/native.js";
import { differs, namesOf, newRecord, readShortFloats } from "../runtime/records.js";
import { three } from "../runtime/three.js";
import type { Body } from "./body.js";
import { COMBINES, MATERIAL_OPTIONS, type MaterialOptions, TriangleMaterials, writeMaterial } from "./material.js";

const SHAPES = namesOf(SHAPE_NAME);

/** The gravity in a volume. Lengths are in metres, in the field's own space. */
interface GravityOptions {
  /** What it pulls towards; default "directional". */
  type?: Exclude<GravityKind, "none">;
  /** m/s²; default 9.81. A negative one pushes away. */
  strength?: number;
  /** Above 0, it has its strength at this distance and follows the inverse square law. */
  unitDistance?: number;
  /** The field's space, in the body's. */
  position?: Vector3Like;
  quaternion?: QuaternionLike;
  /** Of a directional field; default -Y. */
  direction?: Vector3Like;
  /** Of a disc or torus, in the XZ plane. */
  radius?: number;
  /** A shaped field's source is a box of this size, grown by a disc of `radius` and then a ball of `rounding`. */
  size?: Vector3Like;
  rounding?: number;
  /** Of a line: from 2 to 8. */
  points?: readonly Vector3Like[];
  /** Volumes are added up from the highest priority down, and then the world's gravity. */
  priority?: number;
  /** Discards what the volumes before it have added. */
  replace?: boolean;
  /** Leaves out the volumes after it, and the world's gravity. */
  stop?: boolean;
}

export interface ColliderOptions extends MaterialOptions {
  /** In the body's space. */
  position?: Vector3Like;
  quaternion?: QuaternionLike;
  /** Other names for `position` and `quaternion`. */
  offset?: Vector3Like;
  rotation?: QuaternionLike;
  /** kg/m³; default 1000. */
  density?: number;
  /** 32-bit masks, by default 1 and all. Each of a pair must be in a group that the other collides with. */
  collisionGroups?: number;
  collidesWith?: number;
  /** Reports overlaps and pushes nothing. */
  sensor?: boolean;
  /** m/s in the body's space, at which friction carries things along it, as on a belt. */
  surfaceVelocity?: Vector3Like;
  /** It is solid only to what comes down on its top: the body's +Y, or another direction in the body's space. */
  oneWay?: boolean | Vector3Like;
  /** kg/m³. Above 0 it is a sensor that is full of fluid, which lifts and drags what is in it. */
  fluid?: number;
  /** The fluid's velocity, in m/s in the body's space. */
  flow?: Vector3Like;
  /** Its mesh is closed, so what is wholly within it overlaps it too. */
  hasInside?: boolean;
  /** Its contacts go through the world's `contactHook`. */
  hooked?: boolean;
  /** It is a sensor that changes the gravity of the dynamic bodies in it. */
  gravity?: GravityOptions | null;
}

const EFFECTS = ["surfaceVelocity", "oneWay", "fluid", "flow", "hasInside", "hooked", "gravity"] as const;
const OPTIONS = [
  "position",
  "quaternion",
  "offset",
  "rotation",
  "density",
  ...MATERIAL_OPTIONS,
  "collisionGroups",
  "collidesWith",
  "sensor",
  ...EFFECTS,
];

const GRAVITY_KINDS = namesOf(GRAVITY_KIND);
const GRAVITY_DEFAULTS: Required<GravityOptions> = {
  type: "directional",
  strength: 9.81,
  unitDistance: 0,
  position: ZERO,
  quaternion: IDENTITY_ROTATION,
  direction: { x: 0, y: -1, z: 0 },
  radius: 0,
  size: ZERO,
  rounding: 0,
  points: [],
  priority: 0,
  replace: false,
  stop: false,
};

/** Options as a GRAVITY_FIELD record. */
function gravityRecord(options: GravityOptions): number[] {
  const name = "collider: gravity";
  knownOptions(name, options, Object.keys(GRAVITY_DEFAULTS));
  const values = newRecord(GRAVITY_FIELD);
  const given = <Key extends keyof GravityOptions>(key: Key) =>
    (options[key] ?? GRAVITY_DEFAULTS[key]) as Required<GravityOptions>[Key];
  values[GRAVITY_FIELD.kind] = 1 + enumIndex(`${name}: type`, given("type"), GRAVITY_KINDS.slice(1));
  for (const key of ["strength", "unitDistance", "radius", "rounding"] as const)
    values[GRAVITY_FIELD[key]] = number(`${name}: ${key}`, given(key));
  for (const key of ["direction", "size"] as const)
    writeVector(`${name}: ${key}`, given(key), values, GRAVITY_FIELD[key]);
  for (const key of ["replace", "stop"] as const)
    values[GRAVITY_FIELD[key]] = Number(flag(`${name}: ${key}`, given(key)));
  writeVector(`${name}: position`, given("position"), values, GRAVITY_FIELD.offset);
  writeQuaternion(`${name}: quaternion`, given("quaternion"), values, GRAVITY_FIELD.rotation);
  values[GRAVITY_FIELD.priority] = integer(`${name}: priority`, given("priority"), -(2 ** 31), 2 ** 31 - 1);
  const points = list(`${name}: points`, given("points"));
  values[GRAVITY_FIELD.pointCount] = integer(
    `${name}: points.length`,
    points.length,
    given("type") === "line" ? 2 : 0,
    LIMIT.maxGravityPoints,
  );
  points.forEach((point, i) => writeVector(`${name}: points[${i}]`, point, values, GRAVITY_FIELD.points + 3 * i));
  return values;
}

/** A GRAVITY_FIELD record as options, or null if it has no field. */
function gravityOptions(values: readonly number[]): Required<GravityOptions> | null {
  const type = GRAVITY_KINDS[values[GRAVITY_FIELD.kind]];
  const vector = (at: number) => new (three().Vector3)().fromArray(values, at);
  if (type === "none") return null;
  return {
    type,
    strength: values[GRAVITY_FIELD.strength],
    unitDistance: values[GRAVITY_FIELD.unitDistance],
    position: vector(GRAVITY_FIELD.offset),
    quaternion: new (three().Quaternion)().fromArray(values, GRAVITY_FIELD.rotation),
    direction: vector(GRAVITY_FIELD.direction),
    radius: values[GRAVITY_FIELD.radius],
    size: vector(GRAVITY_FIELD.size),
    rounding: values[GRAVITY_FIELD.rounding],
    points: Array.from({ length: values[GRAVITY_FIELD.pointCount] }, (_, i) => vector(GRAVITY_FIELD.points + 3 * i)),
    priority: values[GRAVITY_FIELD.priority],
    replace: values[GRAVITY_FIELD.replace] !== 0,
    stop: values[GRAVITY_FIELD.stop] !== 0,
  };
}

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
  #materials: TriangleMaterials | null = null;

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
    writeMaterial(name, options, values, COLLIDER_DEF);
    values[COLLIDER_DEF.collisionGroups] = mask(`${name}: collisionGroups`, options.collisionGroups ?? 1);
    values[COLLIDER_DEF.collidesWith] = mask(`${name}: collidesWith`, options.collidesWith ?? -1);
    values[COLLIDER_DEF.sensor] = Number(flag(`${name}: sensor`, options.sensor ?? false));
    for (const key of EFFECTS) if (options[key] !== undefined) Reflect.set(this, key, options[key]);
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

  /** A copy. Assign to it to start, stop or turn a belt. */
  get surfaceVelocity(): Vector3 {
    return new (three().Vector3)().fromArray(this.values, COLLIDER_DEF.surfaceVelocity);
  }
  set surfaceVelocity(value: Vector3Like) {
    this.#change((values) => writeVector("collider: surfaceVelocity", value, values, COLLIDER_DEF.surfaceVelocity));
  }

  get oneWay(): boolean {
    return differs(ZERO, this.values, COLLIDER_DEF.oneWay);
  }
  set oneWay(value: boolean | Vector3Like) {
    const top = typeof value === "boolean" ? { x: 0, y: Number(value), z: 0 } : value;
    this.#change((values) => writeVector("collider: oneWay", top, values, COLLIDER_DEF.oneWay));
  }

  get fluid(): number {
    return this.values[COLLIDER_DEF.fluid];
  }
  set fluid(value: number) {
    this.#set(COLLIDER_DEF.fluid, number("collider: fluid", value));
  }

  /** A copy. Assign to it to change the current. */
  get flow(): Vector3 {
    return new (three().Vector3)().fromArray(this.values, COLLIDER_DEF.flow);
  }
  set flow(value: Vector3Like) {
    this.#change((values) => writeVector("collider: flow", value, values, COLLIDER_DEF.flow));
  }

  /** A copy, or null. Assign to it to change the field. */
  get gravity(): Required<GravityOptions> | null {
    return gravityOptions(this.values.slice(COLLIDER_DEF.gravity));
  }
  set gravity(value: GravityOptions | null) {
    const field = value === null ? newRecord(GRAVITY_FIELD) : gravityRecord(value);
    this.#change((values) => values.splice(COLLIDER_DEF.gravity, field.length, ...field));
  }

  get hasInside(): boolean {
    return this.values[COLLIDER_DEF.hasInside] !== 0;
  }
  set hasInside(value: boolean) {
    this.#set(COLLIDER_DEF.hasInside, Number(flag("collider: hasInside", value)));
  }

  get hooked(): boolean {
    return this.values[COLLIDER_DEF.hooked] !== 0;
  }
  set hooked(value: boolean) {
    this.#set(COLLIDER_DEF.hooked, Number(flag("collider: hooked", value)));
  }

  /**
   * Gives each triangle of a mesh or a heightfield one of up to 256 materials, in place of the collider's. `indices` has
   * a number for each triangle, as hits count them. Hits, wheels, contacts and the player report that number.
   */
  setMaterials(materials: readonly MaterialOptions[], indices: Uint8Array): void {
    const table = new TriangleMaterials(materials, indices);
    const shape = this.withShape((original) => table.applyTo(original));
    try {
      for (const { body, slot } of this.attachments) check(native.colliderSetShape(body.worldAddress(), slot, shape));
      this.#materials = table;
      this.#dropShape();
      this.onReshaped?.(shape);
    } finally {
      native.shapeRelease(shape);
    }
  }

  /** @internal Called when every attachment has been given another shape. */
  protected onReshaped?(shape: Pointer<"km_shape">): void;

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
    const shape = this.#cachedShape || this.#makeWithMaterials();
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
    if (this.attachments.size === 0) this.#dropShape();
  }

  #makeWithMaterials(): Pointer<"km_shape"> {
    const plain = checkAddress(this.makeShape());
    if (!this.#materials) return plain;
    try {
      return this.#materials.applyTo(plain);
    } finally {
      native.shapeRelease(plain);
    }
  }

  #dropShape(): void {
    if (!this.#cachedShape) return;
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

  /** @internal */
  protected override onReshaped(shape: Pointer<"km_shape">): void {
    this.address = shape;
    for (const { body } of this.attachments) body.world?.registry.markChanged();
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
