// World, the public class that owns the native world: its settings, stepping, plug-ins and disposal.
import type { Vector3, Vector3Like } from "three";

import { nextFrame } from "../mirror/frames.js";
import { SceneMirror } from "../mirror/scene-mirror.js";
import { NO_OPTIONS, flag, integer, knownOptions, mask, number, writeVector, wrongType } from "../runtime/arguments.js";
import {
  BODY_POSE,
  EXPLOSION,
  type Pointer,
  SCALAR,
  SLEEP_THRESHOLD,
  STATUS,
  WORLD_ADDRESSES,
  WORLD_DEF,
} from "../runtime/binding.js";
import { check, checkCount } from "../runtime/errors.js";
import { heap, io, native, scratchIndex } from "../runtime/native.js";
import { newRecord, readShortFloats } from "../runtime/records.js";
import type { SlotTable } from "../runtime/slots.js";
import { three } from "../runtime/three.js";
import { BodyRegistry } from "./body-registry.js";
import type { BodyState } from "./body-state.js";
import { Body } from "./body.js";
import { FittedCollider } from "./collider.js";
import { type ContactHook, ContactHookRunner } from "./contacts.js";
import { type LineOptions, type Lines, allocateLines, collectLines, copyLines } from "./debug-render.js";
import { type ContactEvent, EventDispatcher, type EventType, type JointEvent, type Listener } from "./events.js";
import { Joint } from "./joint.js";
import type { Plugin } from "./plugin.js";
import { type RestoreOptions, type Snapshot, SnapshotManager } from "./snapshot.js";
import { type StepHook, StepHooks } from "./step-hooks.js";
import { Vehicle } from "./vehicle.js";
import { WorldMemory } from "./world-memory.js";
import { WorldQueries } from "./world-queries.js";

/** @internal */
export const DEFAULT_GRAVITY: Vector3Like = { x: 0, y: -9.81, z: 0 };

export interface WorldOptions {
  /** m/s²; default (0, -9.81, 0). */
  gravity?: Vector3Like;
  /** Seconds; default 1/60. */
  timeStep?: number;
  /** The most steps that one `update` takes; default 4. */
  maxSteps?: number;
  /** m/s; a slower impact gives no "hit" event; default 1. */
  hitSpeed?: number;
  /** Whether bodies go to sleep after half a second at rest; default true. */
  sleep?: boolean;
  /** m/s. A body that is slower is at rest. With 0, the default, rest is told from slow motion by how far a body goes. */
  sleepSpeed?: number;
  /** Seconds at rest before a body sleeps, or Infinity for never; 0 for the default, 0.5. */
  sleepTime?: number;
}

export interface ExplosionOptions {
  position: Vector3Like;
  /** Metres, at which the impulse has fallen to 0 in a straight line. */
  radius: number;
  /** N s for each m² that a collider turns to the blast, at its centre. A negative one pulls. */
  impulse: number;
  /** It acts only on colliders in one of these groups; default all. */
  groups?: number;
}

/** Holds bodies and steps them through time. `dispose` frees its memory without waiting for the collector. */
export class World extends WorldQueries {
  readonly isWorld = true;
  readonly timeStep: number;
  readonly maxSteps: number;
  /** @internal 0 once the world is disposed of. */
  address: Pointer<"km_world">;
  /** @internal */
  readonly mirror: SceneMirror;
  /** @internal */
  readonly slots: SlotTable;
  /** @internal */
  readonly memory: WorldMemory;
  /** @internal */
  readonly stepHooks = new StepHooks();
  /** @internal */
  readonly registry = new BodyRegistry(this);
  /** @internal */
  readonly events = new EventDispatcher();
  /** @internal */
  readonly snapshots = new SnapshotManager(this);
  /** @internal Copied on write, so that a hook may add and remove plug-ins. */
  plugins: readonly Plugin[] = [];
  readonly #contactHook: ContactHookRunner;
  readonly #gravity: Vector3;
  readonly #appliedGravity: Vector3;
  readonly #exposed: (BodyState | null)[] = [];
  #exposedCount = 0;
  #stepCount = 0;
  #stepping = false;

  constructor(options: WorldOptions = NO_OPTIONS) {
    super();
    knownOptions("World", options, ["gravity", "timeStep", "maxSteps", "hitSpeed", "sleep", "sleepSpeed", "sleepTime"]);
    const def = newRecord(WORLD_DEF);
    def[WORLD_DEF.timeStep] = this.timeStep = number("World: timeStep", options.timeStep ?? 1 / 60);
    writeVector("World: gravity", options.gravity ?? DEFAULT_GRAVITY, def, WORLD_DEF.gravity);
    this.#gravity = new (three().Vector3)().fromArray(def, WORLD_DEF.gravity);
    this.#appliedGravity = this.#gravity.clone();
    def[WORLD_DEF.maxSteps] = this.maxSteps = integer("World: maxSteps", options.maxSteps ?? 4, 1, 2 ** 31 - 1);
    def[WORLD_DEF.hitSpeed] = number("World: hitSpeed", options.hitSpeed ?? 1);
    def[WORLD_DEF.sleep] = Number(flag("World: sleep", options.sleep ?? true));
    io().set(def);
    check(native.worldCreate());
    this.address = io()[WORLD_ADDRESSES.world] | 0;
    const scene = { address: io()[WORLD_ADDRESSES.scene] | 0 };
    this.mirror = new SceneMirror(scene, true);
    this.slots = this.mirror.slots;
    this.memory = new WorldMemory(this, this.address, scene, this.slots.pages);
    this.#contactHook = new ContactHookRunner(this.address, this.slots);
    this.sleepSpeed = options.sleepSpeed ?? 0;
    this.sleepTime = options.sleepTime ?? 0;
  }

  /** m/s². The vector may be assigned or changed in place. A change wakes every body. */
  get gravity(): Vector3 {
    return this.#gravity;
  }
  set gravity(value: Vector3Like) {
    this.ready();
    writeVector("World: gravity", value, io(), 0);
    this.#gravity.fromArray(io());
    this.flushEdits();
  }

  /** The sleep threshold of the bodies that have none of their own. A change wakes every body. */
  get sleepSpeed(): number {
    return this.#readSleepThreshold()[SLEEP_THRESHOLD.speed];
  }
  set sleepSpeed(value: number) {
    this.#setSleepThreshold(SLEEP_THRESHOLD.speed, number("World: sleepSpeed", value));
  }

  get sleepTime(): number {
    return this.#readSleepThreshold()[SLEEP_THRESHOLD.time];
  }
  set sleepTime(value: number) {
    this.#setSleepThreshold(SLEEP_THRESHOLD.time, number("World: sleepTime", value));
  }

  /** Decides on each contact of a `hooked` collider with an awake body, once a step or more; default null. */
  get contactHook(): ContactHook | null {
    return this.#contactHook.hook;
  }
  set contactHook(hook: ContactHook | null) {
    this.ready();
    this.#contactHook.set(hook);
  }

  get bodies(): ReadonlySet<Body> {
    return this.registry.bodies;
  }

  get stepCount(): number {
    return this.#stepCount;
  }

  /** A hash of every body's state. The same calls give the same hash everywhere, and in the C library. */
  get hash(): string {
    return BigInt.asUintN(64, native.worldHash(this.ready())).toString(16).padStart(16, "0");
  }

  /** Adds a body and returns it. A body that was removed may be added again, in the state that it had then. */
  addBody<T extends Body>(body: T): T {
    this.ready();
    if (!(body instanceof Body)) throw wrongType("addBody: body", body, "a Body");
    if (body.world) throw new Error("addBody: body is in a world already");
    if (body.colliders.some((collider) => collider instanceof FittedCollider))
      throw new Error("addBody: body was made for an object; add that to a ScenePhysics again");
    this.registry.add(body);
    return body;
  }

  removeBody(body: Body): void {
    this.ready();
    if (!(body instanceof Body)) throw wrongType("removeBody: body", body, "a Body");
    if (body.world !== this) throw new Error("removeBody: body is not in this world; it may have been removed already");
    this.registry.remove(body);
  }

  /** Adds a joint and returns it. It is removed with either of its bodies, or by `joint.remove()`. */
  addJoint(joint: Joint): Joint {
    if (!(joint instanceof Joint)) throw wrongType("addJoint: joint", joint, "a Joint");
    return joint.addTo(this);
  }

  /** Adds a vehicle and returns it. It is removed with its body, or by `vehicle.remove()`. */
  addVehicle(vehicle: Vehicle): Vehicle {
    if (!(vehicle instanceof Vehicle)) throw wrongType("addVehicle: vehicle", vehicle, "a Vehicle");
    return vehicle.addTo(this);
  }

  /** Pushes each solid collider of a dynamic body away from a point, at once. Walls give no shelter. */
  explode(options: ExplosionOptions): void {
    const world = this.ready();
    knownOptions("explode", options, ["position", "radius", "impulse", "groups"]);
    writeVector("explode: position", options.position, io(), EXPLOSION.position);
    io()[EXPLOSION.radius] = number("explode: radius", options.radius);
    io()[EXPLOSION.impulse] = number("explode: impulse", options.impulse);
    io()[EXPLOSION.groups] = mask("explode: groups", options.groups ?? -1);
    check(native.worldExplode(world));
  }

  /** Adds a plug-in and returns it. */
  use<T extends Plugin>(plugin: T): T {
    this.ready();
    if (typeof plugin !== "object" || !plugin)
      throw wrongType("use: plugin", plugin, "a plug-in, such as new ScenePhysics()");
    plugin.attach?.(this);
    this.plugins = [...this.plugins, plugin];
    return plugin;
  }

  /**
   * Has a function run before each fixed step, however many an update takes, and returns the function that stops it.
   * It sees poses that are exact, and a force that it applies lasts for that step.
   */
  addStepHook(hook: StepHook): () => void {
    this.ready();
    return this.stepHooks.add(hook);
  }

  /**
   * Call once a frame with the seconds that have passed. It takes the whole steps that fit, up to
   * `maxSteps`, and leaves poses interpolated by the rest.
   */
  update(seconds: number): void {
    this.#advance(false, number("update: seconds", seconds));
  }

  /**
   * Clamps a frame's time to what `update` will simulate. Move players by the result, or on a slow machine they outrun
   * the world.
   */
  limitFrame(seconds: number): number {
    io()[SCALAR.value] = number("limitFrame: seconds", seconds);
    native.worldLimitFrame(this.address);
    return io()[SCALAR.value];
  }

  /** Takes one step, and leaves poses exact. */
  step(): void {
    this.#advance(true, 0);
  }

  /** Saves the world and its players. To save every frame, pass an old snapshot to be overwritten. */
  saveSnapshot(reused?: Snapshot): Snapshot {
    this.#prepareForSnapshot("saveSnapshot");
    return this.snapshots.save(reused);
  }

  /**
   * Restores a snapshot. The steps that follow are the same, bit for bit, as those that followed the save. Bodies,
   * joints and vehicles that were removed come back, and objects move back with their bodies. A snapshot that is
   * damaged or does not fit throws, and changes nothing.
   */
  restoreSnapshot(snapshot: Snapshot | Uint8Array, options: RestoreOptions = NO_OPTIONS): void {
    this.#prepareForSnapshot("restoreSnapshot");
    knownOptions("restoreSnapshot", options, ["colliders"]);
    this.snapshots.restore(snapshot, options);
    this.#applyPoses();
    for (const plugin of this.plugins) plugin.syncObjects?.(true);
  }

  /** Listeners run at the end of `step` or `update`, and may add and remove bodies. */
  addEventListener(type: EventType, listener: Listener<ContactEvent>): void;
  addEventListener(type: "jointbreak", listener: Listener<JointEvent>): void;
  addEventListener(type: EventType | "jointbreak", listener: Listener<never>): void {
    this.events.listeners.add(type, listener as Listener<unknown>);
    this.events.enabled = true;
  }

  removeEventListener(type: EventType | "jointbreak", listener: Listener<never>): void {
    this.events.listeners.remove(type, listener as Listener<unknown>);
  }

  /**
   * The debug lines, as new arrays in the form that three.js's RapierHelper takes. DebugLines reuses its arrays
   * instead.
   */
  debugRender(options: LineOptions = NO_OPTIONS): Lines {
    const count = collectLines(this.ready(), options);
    const lines = allocateLines(count);
    copyLines(count, lines);
    return lines;
  }

  /** Frees the world, with its bodies and players. Any later use of them throws; a second call does nothing. */
  dispose(): void {
    if (!this.address) return;
    this.checkUnlocked();
    this.#exposedCount = 0;
    this.#gravity.copy(this.#appliedGravity);
    this.snapshots.dispose();
    for (const plugin of this.plugins) plugin.dispose?.();
    for (const body of this.registry.bodies) this.registry.remove(body);
    this.mirror.clear();
    this.memory.free();
    this.address = 0;
    this.plugins = [];
  }

  /** @internal Applies pending edits and returns the native world. Throws if the world is disposed of. */
  ready(): Pointer<"km_world"> {
    if (!this.address) throw new Error("World: it has been disposed of");
    this.checkUnlocked();
    this.flushEdits();
    return this.address;
  }

  /** @internal Throws in the middle of a step, where only the contact hook runs. */
  checkUnlocked(): void {
    if (this.#contactHook.isRunning)
      throw new Error("World: a contactHook may read bodies' properties, but not change or query the world");
  }

  /** @internal Lists a body whose vectors the user may edit in place, for `flushEdits`. */
  trackExposed(state: BodyState): void {
    this.#exposed[this.#exposedCount++] = state;
  }

  /** @internal Applies the edits that were made in place to bodies' vectors and to gravity. */
  flushEdits(): void {
    if (this.#contactHook.isRunning) return;
    while (this.#exposedCount > 0) {
      const state = this.#exposed[--this.#exposedCount];
      this.#exposed[this.#exposedCount] = null;
      state?.flushEdits();
    }
    if (this.#gravity.equals(this.#appliedGravity)) return;
    writeVector("World: gravity", this.#gravity, io(), 0);
    const status = native.worldSetGravity(this.address);
    if (status === 0) this.#appliedGravity.copy(this.#gravity);
    this.#gravity.copy(this.#appliedGravity);
    check(status);
  }

  /** @internal Reads the step count and gravity from the native world, after a restore. */
  reloadSettings(): void {
    this.#stepCount = native.worldStepCount(this.address);
    native.worldGravity(this.address);
    const gravity = this.#gravity.toArray();
    readShortFloats(gravity);
    this.#appliedGravity.copy(this.#gravity.fromArray(gravity));
  }

  #readSleepThreshold(): number[] {
    const threshold = newRecord(SLEEP_THRESHOLD);
    native.worldSleepThreshold(this.ready());
    readShortFloats(threshold);
    return threshold;
  }

  #setSleepThreshold(field: number, value: number): void {
    native.worldSleepThreshold(this.ready());
    io()[field] = value;
    check(native.worldSetSleepThreshold(this.address));
  }

  #prepareForSnapshot(name: string): void {
    this.ready();
    if (this.#stepping) throw new Error(`${name}: it cannot be called from inside a listener or a plug-in`);
    for (const plugin of this.plugins) plugin.syncObjects?.(false);
  }

  #advance(oneStep: boolean, seconds: number): void {
    this.ready();
    if (this.#stepping) throw new Error("World: it cannot be stepped from inside one of its own listeners or plug-ins");
    this.#stepping = true;
    nextFrame();
    try {
      const { plugins } = this;
      for (let i = 0; i < plugins.length; i++) plugins[i].beforeStep?.();
      const isStepwise = !oneStep && !this.stepHooks.isEmpty;
      this.ready();
      if (oneStep && !this.#runHooks(true)) return;
      io()[SCALAR.value] = seconds;
      if (isStepwise) this.#updateStepwise();
      else check(this.#contactHook.advance(this.mirror.scene, oneStep));
      if (!this.address) return;
      const stepped = this.#readResults();
      for (let i = 0; i < plugins.length; i++) plugins[i].afterStep?.();
      this.stepHooks.endUpdate();
      if (this.address) this.events.dispatchAll(this, stepped);
      this.#contactHook.throwFailure();
    } finally {
      this.#stepping = false;
    }
  }

  /** Updates by the seconds in `io`, with the hooks before each step and its events after it. */
  #updateStepwise(): void {
    const { scene } = this.mirror;
    const steps = checkCount(native.sceneBeginUpdate(scene));
    let status: number = STATUS.OK;
    try {
      this.#applyPoses();
      for (let i = 0; i < steps && this.address && this.#runHooks(i === 0); i++) {
        check(this.#contactHook.advance(scene, true));
        this.events.dispatchAll(this, this.#readResults());
      }
    } finally {
      this.stepHooks.endUpdate();
      if (this.address) status = native.sceneEndUpdate(scene);
    }
    check(status);
  }

  /** Returns false if a hook has disposed of the world. */
  #runHooks(isFirst: boolean): boolean {
    this.flushEdits();
    if (this.stepHooks.isEmpty) return true;
    this.stepHooks.run(this, isFirst);
    if (!this.address) return false;
    this.flushEdits();
    for (let i = 0; i < this.plugins.length; i++) this.plugins[i].syncObjects?.(false);
    return true;
  }

  /** Returns whether a step has been taken since the last call. */
  #readResults(): boolean {
    const before = this.#stepCount;
    this.#stepCount = native.worldStepCount(this.address);
    this.#applyPoses();
    return this.#stepCount > before;
  }

  #applyPoses(): void {
    const count = checkCount(native.worldPoses(this.address, this.mirror.scene));
    const { f64 } = heap();
    for (let i = 0, at = scratchIndex(); i < count; i++, at += BODY_POSE.SIZE)
      this.slots.ownerOf<Body>(f64[at + BODY_POSE.body])?.state.applyPose(f64, at);
  }
}
