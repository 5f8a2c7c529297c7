// Player, a kinematic character controller that sweeps a capsule through a scene's meshes and a world's colliders.
import type { Object3D, Vector3, Vector3Like } from "three";

import { currentFrame, nextFrame } from "../mirror/frames.js";
import type { MirrorNode } from "../mirror/mirror-node.js";
import { type AutoUpdate, sharedMirror } from "../mirror/scene-mirror.js";
import { ZERO, flag, knownOptions, mask, number, object3D, writeVector, wrongType } from "../runtime/arguments.js";
import { EVENT, PLAYER_DEF, PLAYER_MOVE, PLAYER_STATE, SCALAR } from "../runtime/binding.js";
import { check, checkAddress } from "../runtime/errors.js";
import { disposeAfter } from "../runtime/finalizer.js";
import { io, native } from "../runtime/native.js";
import { differs } from "../runtime/records.js";
import { three } from "../runtime/three.js";
import type { Body } from "../world/body.js";
import type { Attachment, Collider } from "../world/collider.js";
import { EVENT_TYPES, type Listener, Listeners } from "../world/events.js";
import { isWorld } from "../world/is-world.js";
import type { World } from "../world/world.js";
import { autoUpdateOption } from "./auto-update.js";
import { PlayerResources } from "./player-resources.js";
import { type PlayerTouch, readTouch } from "./player-touches.js";

export interface PlayerOptions {
  /**
   * The player collides with every mesh at and under this object, except those with `collider = false` on them or their
   * `userData`.
   */
  scene?: Object3D;
  /** The player collides with this world's colliders too, except those that were fitted to the scene's meshes. */
  world?: World;
  /** The player's avatar. It is put at the player's feet after each move, and the player passes through all of it. */
  object?: Object3D;
  /** The position of the feet; by default where `object` is, or the origin. */
  position?: Vector3Like;
  /** Default 0.3. */
  radius?: number;
  /** Default 1.8. */
  height?: number;
  /** Default 60% of the height. */
  crouchHeight?: number;
  /** The most that the player steps up, or follows the ground down; default 0.45. */
  stepHeight?: number;
  /** Radians; default 45°. */
  maxSlope?: number;
  /** m/s², downwards; default 9.81. */
  gravity?: number;
  /** kg; a lighter body never pushes the player; default 80. */
  mass?: number;
  /**
   * Whether a kinematic capsule follows the player through the world, and bodies that it walks into are pushed; default
   * false.
   */
  pushes?: boolean;
  /** It `pushes`, with a dynamic capsule of its `mass`: it weighs on what it stands on, and what hits it throws it. */
  physical?: boolean;
  /** Default +Y. */
  up?: Vector3Like;
  /** N; default 500. */
  pushForce?: number;
  /** By default the player collides with everything, whatever the groups. */
  collisionGroups?: number;
  collidesWith?: number;
  /** As for a Raycaster; default true. */
  autoUpdate?: AutoUpdate;
}

export interface PlayerEvent {
  readonly type: "sensorenter" | "sensorexit";
  readonly body: Body;
  readonly collider: Collider;
}

const NO_EVENTS: readonly PlayerEvent[] = [];

/** The numeric options, which are also fields of PLAYER_DEF, with their defaults. */
const DEFAULTS = {
  radius: 0.3,
  height: 1.8,
  crouchHeight: 0,
  stepHeight: 0.45,
  maxSlope: Math.PI / 4,
  gravity: 9.81,
  mass: 80,
  pushForce: 500,
};

const OPTIONS = [
  "scene",
  "world",
  "object",
  "position",
  ...Object.keys(DEFAULTS),
  "pushes",
  "physical",
  "up",
  "collisionGroups",
  "collidesWith",
  "autoUpdate",
];

function placeInWorld(object: Object3D, position: Vector3): void {
  object.position.copy(position);
  object.parent?.worldToLocal(object.position);
  if (!object.matrixAutoUpdate) object.matrix.setPosition(object.position);
  if (object.matrixWorldAutoUpdate === false) object.matrixWorld.setPosition(position);
  object.matrixWorldNeedsUpdate = true;
}

/** An upright capsule that walks over a scene. Each frame, update the world, if there is one, and then `move` it. */
export class Player {
  /** The position of the feet. Changing it teleports the player at its next move. */
  readonly position: Vector3 = new (three().Vector3)();
  /** The actual velocity over the last move. */
  readonly velocity: Readonly<Vector3> = new (three().Vector3)();
  /** The velocity from jumping, falling, or ground that the player has left. Change it to launch the player. */
  readonly momentum: Vector3 = new (three().Vector3)();
  /**
   * Change it for a planet or a wall. At its next move the player pivots on the lower end of its capsule. The avatar is
   * not turned.
   */
  readonly up: Vector3 = new (three().Vector3)();
  /** Of the `fluid` that the player is in. */
  readonly fluidVelocity: Readonly<Vector3> = new (three().Vector3)();
  /** Zero unless the player is grounded. */
  readonly groundNormal: Readonly<Vector3> = new (three().Vector3)();
  readonly groundVelocity: Readonly<Vector3> = new (three().Vector3)();
  autoUpdate: AutoUpdate;
  /** The avatar, if it has one. */
  readonly object: Object3D | null;
  readonly #scene: Object3D | undefined;
  readonly #resources: PlayerResources;
  readonly #state = new Float64Array(PLAYER_STATE.SIZE);
  readonly #listeners = new Listeners<PlayerEvent>();
  /** The sensors that the player is in, by id, since a sensor may be destroyed before its exit event. */
  #sensors = new Map<number, Attachment>();
  /** The events of being made, which wait for the first move since nothing could listen yet. */
  #unheard: readonly PlayerEvent[];

  #gravity: number;
  /** The frame of the last move. */
  #movedIn = 0;
  #groundNode: MirrorNode | null = null;
  #groundBody: Body | null = null;
  #fluid: Collider | null = null;

  constructor(options: PlayerOptions) {
    knownOptions("Player", options, OPTIONS);
    const { scene, world, object } = options;
    if (world !== undefined && !isWorld(world)) throw wrongType("Player: world", world, "a World");
    const worldAddress = world?.ready() ?? 0;
    const mirror = world?.mirror ?? sharedMirror();
    mirror.beginPass();
    const node = scene === undefined ? null : mirror.syncSubtree(object3D("Player: scene", scene));
    const avatar = object === undefined ? null : mirror.syncAncestors(object3D("Player: object", object));
    const start = options.position ?? object?.getWorldPosition(this.position) ?? ZERO;
    this.object = object ?? null;
    const physical = flag("Player: physical", options.physical ?? false);
    const pushes = flag("Player: pushes", options.pushes ?? false) || physical;
    this.#scene = scene;
    this.autoUpdate = autoUpdateOption("Player: autoUpdate", options.autoUpdate ?? true);
    this.#gravity = options.gravity ?? DEFAULTS.gravity;

    writeVector("Player: position", start, io(), PLAYER_DEF.position);
    for (const key of Object.keys(DEFAULTS) as (keyof typeof DEFAULTS)[])
      io()[PLAYER_DEF[key]] = number(`Player: ${key}`, options[key] ?? DEFAULTS[key]);
    io()[PLAYER_DEF.collisionGroups] = mask("Player: collisionGroups", options.collisionGroups ?? -1);
    io()[PLAYER_DEF.collidesWith] = mask("Player: collidesWith", options.collidesWith ?? -1);
    io()[PLAYER_DEF.pushes] = Number(pushes);
    io()[PLAYER_DEF.physical] = Number(physical);
    writeVector("Player: up", options.up ?? { x: 0, y: 1, z: 0 }, io(), PLAYER_DEF.up);
    const address = checkAddress(
      native.playerCreate(node ? mirror.scene : 0, worldAddress, node?.slot ?? 0, avatar?.slot ?? 0),
    );
    const nodes = [node, avatar].filter((each) => each !== null);
    this.#resources = new PlayerResources(address, mirror, nodes, world, pushes, new WeakRef(this));
    // A player that pushes affects the simulation, so it must not vanish whenever the garbage collector runs.
    if (!pushes) disposeAfter(this, this.#resources);
    this.#read();
    this.#unheard = this.#readEvents();
    mirror.reportWarnings();
  }

  get crouching(): boolean {
    return this.#state[PLAYER_STATE.crouching] !== 0;
  }
  /** The player crouches at its next move, and stands at the first move with headroom. */
  set crouching(value: boolean) {
    check(native.playerSetCrouching(this.#ready().address, flag("Player: crouching", value)));
  }

  get gravity(): number {
    return this.#gravity;
  }
  set gravity(value: number) {
    const { address } = this.#ready();
    io()[SCALAR.value] = number("Player: gravity", value);
    check(native.playerSetGravity(address));
    this.#gravity = value;
  }

  get grounded(): boolean {
    return this.#state[PLAYER_STATE.grounded] !== 0;
  }
  get hitWall(): boolean {
    return this.#state[PLAYER_STATE.hitWall] !== 0;
  }
  get hitCeiling(): boolean {
    return this.#state[PLAYER_STATE.hitCeiling] !== 0;
  }
  /** Whether the last move found an overlap with no short way out. */
  get squeezed(): boolean {
    return this.#state[PLAYER_STATE.squeezed] !== 0;
  }
  /** The current height, which is less while crouching. */
  get height(): number {
    return this.#state[PLAYER_STATE.height];
  }
  /** How far the ground turned the player about `up` in the last move, in radians, to add to its heading. */
  get groundTurn(): number {
    return this.#state[PLAYER_STATE.groundTurn];
  }
  get groundObject(): Object3D | null {
    return this.#groundNode?.object.deref() ?? null;
  }
  get groundBody(): Body | null {
    return this.#groundBody;
  }
  /** Of the triangle underfoot; see `setMaterials`. */
  get groundMaterial(): number {
    return this.#state[PLAYER_STATE.groundMaterial];
  }
  /** The fluid that the player is deepest in. */
  get fluid(): Collider | null {
    return this.#fluid;
  }
  /** Metres from that fluid's surface down to the player's feet, or 0. */
  get fluidDepth(): number {
    return this.#state[PLAYER_STATE.fluidDepth];
  }
  /** A new list of what the last move touched, with the ground first. */
  get touches(): PlayerTouch[] {
    const resources = this.#ready();
    return Array.from({ length: this.#state[PLAYER_STATE.touchCount] }, (_, i) => readTouch(resources, i));
  }
  /** The capsule that follows a player that `pushes`. */
  get body(): Body | null {
    return this.#resources.body;
  }

  /** `velocity` is relative to the ground. Its level part is held on slopes and in the air; the rest is usually 0. */
  move(velocity: Vector3Like, seconds: number): void {
    const { mirror } = this.#ready();
    if (this.#movedIn === currentFrame()) nextFrame();
    this.#movedIn = currentFrame();
    mirror.beginPass();
    if (this.autoUpdate && this.#scene) mirror.syncIfDue(this.#scene, this.autoUpdate);
    const { position, momentum } = this;
    const state = this.#state;
    const launched = differs(momentum, state, PLAYER_STATE.momentum);
    try {
      if (differs(this.up, state, PLAYER_STATE.up)) {
        writeVector("Player: up", this.up, io(), 0);
        check(native.playerSetUp(this.#resources.address));
      }
      if (differs(position, state, PLAYER_STATE.position)) {
        writeVector("Player: position", position, io(), 0);
        check(native.playerSetPosition(this.#resources.address));
        this.#dispatchEvents();
      }
      // A listener may have removed the player, or edited a body.
      const { address } = this.#ready();
      if (launched) {
        writeVector("Player: momentum", momentum, io(), 0);
        check(native.playerSetMomentum(address));
      }
      const numbers = io();
      numbers[PLAYER_MOVE.seconds] = number("move: seconds", seconds);
      writeVector("Player: velocity", velocity, numbers, PLAYER_MOVE.velocity);
      check(native.playerMove(address));
    } finally {
      if (this.#resources.address) this.#read();
    }
    this.#dispatchEvents();
  }

  /** Makes the player leave the ground at its next move, at `speed` m/s upwards. It has no effect in the air. */
  jump(speed: number): void {
    check(native.playerJump(this.#ready().address, number("jump: speed", speed)));
  }

  /** Drops through the one-way platform that the player stands on, if it does, at its next move. */
  dropThrough(): void {
    native.playerDropThrough(this.#ready().address);
  }

  /** Scans an object and its descendants for changes. It is needed only without `autoUpdate`. */
  update(object: Object3D): void {
    const { mirror } = this.#ready();
    mirror.beginPass();
    mirror.syncSubtree(object3D("update: object", object));
  }

  /** Listens for the player entering and leaving the world's sensors. */
  addEventListener(type: PlayerEvent["type"], listener: Listener<PlayerEvent>): void {
    this.#listeners.add(type, listener);
  }

  removeEventListener(type: PlayerEvent["type"], listener: Listener<PlayerEvent>): void {
    this.#listeners.remove(type, listener);
  }

  /**
   * Frees the player and its capsule now. Otherwise they are freed with the world, or when the player is garbage
   * collected.
   */
  remove(): void {
    this.#resources.world?.checkUnlocked();
    this.#resources.dispose();
  }

  /** @internal Saves the sensors, and the vectors, which may hold edits that wait for the next move. */
  captureState(): () => void {
    const [position, momentum, up] = [this.position.clone(), this.momentum.clone(), this.up.clone()];
    const sensors = new Map(this.#sensors);
    return () => {
      this.up.copy(up);
      this.position.copy(position);
      this.momentum.copy(momentum);
      this.#sensors = new Map(sensors);
    };
  }

  /** @internal */
  reload(): void {
    this.#read();
    this.#resources.body = this.#resources.mirror.slots.ownerOf<Body>(this.#state[PLAYER_STATE.body]);
    if (Math.fround(this.#gravity) !== this.#state[PLAYER_STATE.gravity])
      this.#gravity = this.#state[PLAYER_STATE.gravity];
  }

  #ready(): PlayerResources {
    if (!this.#resources.address) throw new Error("Player: it has been removed, or its world disposed of");
    this.#resources.world?.checkUnlocked();
    this.#resources.world?.flushEdits();
    return this.#resources;
  }

  #read(): void {
    const { address, mirror, world } = this.#resources;
    const state = this.#state;
    native.playerRead(address, mirror.scene, world?.address ?? 0);
    const numbers = io();
    for (let i = 0; i < state.length; i++) state[i] = numbers[i];
    this.position.fromArray(state, PLAYER_STATE.position);
    this.velocity.fromArray(state, PLAYER_STATE.velocity);
    this.momentum.fromArray(state, PLAYER_STATE.momentum);
    this.groundNormal.fromArray(state, PLAYER_STATE.groundNormal);
    this.groundVelocity.fromArray(state, PLAYER_STATE.groundVelocity);
    this.up.fromArray(state, PLAYER_STATE.up);
    this.fluidVelocity.fromArray(state, PLAYER_STATE.fluidVelocity);
    this.#fluid = mirror.slots.ownerOf<Attachment>(state[PLAYER_STATE.fluid])?.collider ?? null;
    this.#groundNode = mirror.slots.ownerOf<MirrorNode>(state[PLAYER_STATE.groundObject]);
    this.#groundBody = mirror.slots.ownerOf<Body>(state[PLAYER_STATE.groundBody]);
    if (this.object) placeInWorld(this.object, this.position);
  }

  #readEvents(): readonly PlayerEvent[] {
    const { address, world } = this.#resources;
    const count = world ? native.eventCount(world.address, address) : 0;
    if (!world || count === 0) return NO_EVENTS;
    const events: PlayerEvent[] = [];
    for (let i = 0; i < count; i++) {
      const type = EVENT_TYPES[native.eventRead(world.address, address, i)] as PlayerEvent["type"];
      const [slot, id] = [io()[EVENT.colliders], io()[EVENT.colliderIds]];
      const sensor = world.slots.ownerOf<Attachment>(slot) ?? this.#sensors.get(id);
      if (sensor && type === "sensorenter") this.#sensors.set(id, sensor);
      else this.#sensors.delete(id);
      if (sensor) events.push({ type, body: sensor.body, collider: sensor.collider });
    }
    return events;
  }

  #dispatchEvents(): void {
    const events = this.#unheard.length > 0 ? [...this.#unheard, ...this.#readEvents()] : this.#readEvents();
    this.#unheard = NO_EVENTS;
    for (let i = 0; i < events.length; i++) this.#listeners.call(events[i]);
  }
}
