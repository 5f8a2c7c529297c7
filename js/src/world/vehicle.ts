// Vehicle and Wheel, the public classes of a raycast vehicle.
import type { Object3D, Vector3, Vector3Like } from "three";

import { knownOptions, list, mask, number, object3D, writeVector, wrongType } from "../runtime/arguments.js";
import { type Pointer, VEHICLE_DEF, WHEEL_DEF, WHEEL_STATE } from "../runtime/binding.js";
import { check, lastError } from "../runtime/errors.js";
import { io, native } from "../runtime/native.js";
import { newRecord, readShortFloats } from "../runtime/records.js";
import { three } from "../runtime/three.js";
import { Body } from "./body.js";
import type { Attachment, Collider } from "./collider.js";
import { Constraint } from "./constraint.js";
import { type Spring, writeSpring } from "./joint-axes.js";
import type { Plugin } from "./plugin.js";
import type { World } from "./world.js";

export interface WheelOptions {
  /** The hub's position at full compression, against the bump stop, in the body's space. */
  position: Vector3Like;
  /** Default +Y and -Z. */
  up?: Vector3Like;
  forward?: Vector3Like;
  /** Default 0.35 m. */
  radius?: number;
  /** Metres. A wheel with a width is swept as a cylinder, and rolls up a kerb. Default 0: a ray. */
  width?: number;
  /** How far the wheel can hang from the bump stop; default 0.3 m. */
  travel?: number;
  /** Default 1.5 Hz with a damping ratio of 0.5. */
  suspension?: Spring;
  /** The tyre's friction on ground of default friction; default 1. */
  grip?: number;
  /**
   * An object to move, steer and spin after each frame: a child of the body's unscaled object, with its axle along X.
   */
  object?: Object3D;
}

export interface VehicleOptions {
  body: Body;
  wheels: readonly WheelOptions[];
  /** Which colliders the wheels stand on, by the same masks as a collider has. */
  collisionGroups?: number;
  collidesWith?: number;
}

export class Wheel {
  readonly object: Object3D | null;
  /** @internal */
  readonly values = newRecord(WHEEL_DEF);
  readonly #vehicle: Vehicle;
  readonly #index: number;

  /** @internal */
  constructor(vehicle: Vehicle, index: number, options: WheelOptions) {
    const name = `Vehicle: wheels[${index}]`;
    const { values } = this;
    knownOptions(name, options, [
      "position",
      "up",
      "forward",
      "radius",
      "width",
      "travel",
      "suspension",
      "grip",
      "object",
    ]);
    writeVector(`${name}.position`, options.position, values, WHEEL_DEF.position);
    writeVector(`${name}.up`, options.up ?? { x: 0, y: 1, z: 0 }, values, WHEEL_DEF.up);
    writeVector(`${name}.forward`, options.forward ?? { x: 0, y: 0, z: -1 }, values, WHEEL_DEF.forward);
    writeSpring(
      `${name}.suspension`,
      options.suspension ?? { frequency: 1.5, dampingRatio: 0.5 },
      values,
      WHEEL_DEF.suspension,
    );
    values[WHEEL_DEF.radius] = number(`${name}.radius`, options.radius ?? 0.35);
    values[WHEEL_DEF.width] = number(`${name}.width`, options.width ?? 0);
    values[WHEEL_DEF.travel] = number(`${name}.travel`, options.travel ?? 0.3);
    values[WHEEL_DEF.grip] = number(`${name}.grip`, options.grip ?? 1);
    this.object = options.object ? object3D(`${name}.object`, options.object) : null;
    this.#vehicle = vehicle;
    this.#index = index;
  }

  /** Radians; positive turns left. `steering`, `drive`, `brake` and `grip` hold until they are set again. */
  get steering(): number {
    return this.values[WHEEL_DEF.steering];
  }
  set steering(value: number) {
    this.#set(WHEEL_DEF.steering, number("wheel: steering", value));
  }

  /** N m; positive drives forwards. */
  get drive(): number {
    return this.values[WHEEL_DEF.drive];
  }
  set drive(value: number) {
    this.#set(WHEEL_DEF.drive, number("wheel: drive", value));
  }

  /** N m. */
  get brake(): number {
    return this.values[WHEEL_DEF.brake];
  }
  set brake(value: number) {
    this.#set(WHEEL_DEF.brake, number("wheel: brake", value));
  }

  get grip(): number {
    return this.values[WHEEL_DEF.grip];
  }
  set grip(value: number) {
    this.#set(WHEEL_DEF.grip, number("wheel: grip", value));
  }

  /** Metres from the bump stop. */
  get extension(): number {
    return this.#read()[WHEEL_STATE.extension];
  }

  /** rad/s. */
  get spin(): number {
    return this.#read()[WHEEL_STATE.spin];
  }

  /** N. */
  get load(): number {
    return this.#read()[WHEEL_STATE.load];
  }

  /** Whether the tyre needs more friction than it has. */
  get sliding(): boolean {
    return this.#read()[WHEEL_STATE.sliding] !== 0;
  }

  /** The wheel's ground contact in world space, or null in the air. */
  get contact(): { body: Body; collider: Collider; point: Vector3; normal: Vector3; material: number } | null {
    const slot = this.#read()[WHEEL_STATE.ground];
    const ground = this.#vehicle.world?.slots.ownerOf<Attachment>(slot) ?? null;
    const vector = (at: number) => new (three().Vector3)().fromArray(io(), at);
    return (
      ground && {
        body: ground.body,
        collider: ground.collider,
        point: vector(WHEEL_STATE.point),
        normal: vector(WHEEL_STATE.normal),
        material: io()[WHEEL_STATE.material],
      }
    );
  }

  /** Gives an object the wheel's position and quaternion, in the body's space. */
  place(object: Pick<Object3D, "position" | "quaternion">): void {
    const state = this.#read();
    object.position.fromArray(state, WHEEL_STATE.position);
    object.quaternion.fromArray(state, WHEEL_STATE.rotation);
  }

  #read(): Float64Array {
    native.wheelState(this.#vehicle.worldAddress(), this.#vehicle.slot, this.#index);
    return io();
  }

  #set(field: number, value: number): void {
    if (this.#vehicle.world && value !== this.values[field]) {
      const world = this.#vehicle.worldAddress();
      io().set(this.values);
      io()[field] = value;
      check(native.wheelWrite(world, this.#vehicle.slot, this.#index));
    }
    this.values[field] = value;
  }
}

/** A dynamic body on raycast wheels. Pass it to `world.addVehicle`. */
export class Vehicle extends Constraint {
  readonly body: Body;
  readonly wheels: readonly Wheel[];
  readonly #def = newRecord(VEHICLE_DEF);
  readonly #wheelPlugin: Plugin = {
    afterStep: () => {
      for (let i = 0; this.world && i < this.wheels.length; i++) {
        const { object } = this.wheels[i];
        if (object) this.wheels[i].place(object);
      }
    },
  };

  constructor(options: VehicleOptions) {
    knownOptions("Vehicle", options, ["body", "wheels", "collisionGroups", "collidesWith"]);
    if (!(options.body instanceof Body)) throw wrongType("Vehicle: body", options.body, "a Body");
    super("Vehicle", [options.body]);
    this.body = options.body;
    this.wheels = list("Vehicle: wheels", options.wheels).map((wheel, i) => new Wheel(this, i, wheel));
    this.#def[VEHICLE_DEF.wheelCount] = this.wheels.length;
    this.#def[VEHICLE_DEF.collisionGroups] = mask("Vehicle: collisionGroups", options.collisionGroups ?? 1);
    this.#def[VEHICLE_DEF.collidesWith] = mask("Vehicle: collidesWith", options.collidesWith ?? -1);
  }

  /** @internal */
  protected create(world: Pointer<"km_world">): number {
    if (!native.stageWheels(this.wheels.length)) throw lastError();
    this.wheels.forEach(({ values }, i) => {
      io().set(values);
      native.stageWheel(i);
    });
    io().set(this.#def);
    return native.vehicleCreate(world, this.slot, this.body.state.slot);
  }

  /** @internal */
  override onAdded(world: World): void {
    super.onAdded(world);
    world.plugins = [...world.plugins, this.#wheelPlugin];
  }

  /** @internal */
  override onRemoved(): void {
    const { world } = this;
    if (world) world.plugins = world.plugins.filter((plugin) => plugin !== this.#wheelPlugin);
    super.onRemoved();
  }

  /** @internal */
  read(world: Pointer<"km_world">): void {
    this.wheels.forEach(({ values }, i) => {
      native.wheelRead(world, this.slot, i);
      readShortFloats(values);
    });
    this.#wheelPlugin.afterStep?.();
  }

  /** @internal */
  protected destroy(world: Pointer<"km_world">): void {
    native.vehicleDestroy(world, this.slot);
  }
}
