// The WebAssembly module's exports, the values of its enums, and the offset of each field of its records.
// Generated from js/binding/kinemesh.idl by `make binding`. Do not edit.
//
// A record is an array of doubles: the distance of the HIT that starts at `at` is `numbers[at + HIT.distance]`.
// A call's "In" and "Out" records start at index 0 of `io()`.

/** An address in the module's memory. Pointers to different C types cannot be assigned to each other. */
export type Pointer<Target extends string> = number & { readonly target?: Target };

export type ValueOf<Enum> = Enum[keyof Enum];

/** The length of the io buffer, in doubles. */
export const IO_SIZE = 119;

/** The `code` of an error from the core. */
export type Status =
  | "OK"
  | "INVALID_ARGUMENT"
  | "INVALID_HANDLE"
  | "OUT_OF_MEMORY"
  | "LIMIT_PASSED"
  | "FILE_ACCESS"
  | "BAD_FILE"
  | "UNSUPPORTED";
export const STATUS = {
  OK: 0,
  INVALID_ARGUMENT: 1,
  INVALID_HANDLE: 2,
  OUT_OF_MEMORY: 3,
  LIMIT_PASSED: 4,
  FILE_ACCESS: 5,
  BAD_FILE: 6,
  UNSUPPORTED: 7,
} as const;

/** What a warning is about. include/kinemesh/warning.h gives each code's meaning. */
export type WarningCode =
  | "NONE"
  | "INVALID_MARKUP"
  | "UNKNOWN_FIELD"
  | "INVALID_FLAG"
  | "INVALID_VALUE"
  | "UNKNOWN_TYPE"
  | "OBJECT_SKIPPED"
  | "BODY_SKIPPED"
  | "COLLIDER_SKIPPED"
  | "COLLIDER_CHANGED"
  | "JOINT_SKIPPED"
  | "JOINT_CHANGED"
  | "UNSUPPORTED"
  | "RESOURCE_NOT_LOADED"
  | "INVALID_GEOMETRY"
  | "NO_BODIES"
  | "NOTHING_DROPPED"
  | "EXPORT_LOSS"
  | "INVALID_ANIMATION"
  | "INVALID_SKIN";
export const WARNING_CODE = {
  NONE: 0,
  INVALID_MARKUP: 1,
  UNKNOWN_FIELD: 2,
  INVALID_FLAG: 3,
  INVALID_VALUE: 4,
  UNKNOWN_TYPE: 5,
  OBJECT_SKIPPED: 6,
  BODY_SKIPPED: 7,
  COLLIDER_SKIPPED: 8,
  COLLIDER_CHANGED: 9,
  JOINT_SKIPPED: 10,
  JOINT_CHANGED: 11,
  UNSUPPORTED: 12,
  RESOURCE_NOT_LOADED: 13,
  INVALID_GEOMETRY: 14,
  NO_BODIES: 15,
  NOTHING_DROPPED: 16,
  EXPORT_LOSS: 17,
  INVALID_ANIMATION: 18,
  INVALID_SKIN: 19,
} as const;

/** Limits and factors of the public headers. */
export const LIMIT = { maxParts: 256, trianglesPerBlock: 12, maxGravityPoints: 8 } as const;

/** The kinds of handle that JavaScript can list and assign slots to. */
export type HandleKind = "body" | "collider" | "joint" | "vehicle";
export const HANDLE_KIND = { body: 0, collider: 1, joint: 2, vehicle: 3 } as const;

export type ValueKind = "null" | "bool" | "number" | "string" | "array" | "object";
export const VALUE_KIND = { null: 0, bool: 1, number: 2, string: 3, array: 4, object: 5 } as const;

/** A collider's shape, as markup names it. */
export type ShapeName =
  "sphere" | "capsule" | "box" | "cylinder" | "cone" | "convex" | "mesh" | "heightfield" | "plane" | "voxels";
export const SHAPE_NAME = {
  sphere: 0,
  capsule: 1,
  box: 2,
  cylinder: 3,
  cone: 4,
  convex: 5,
  mesh: 6,
  heightfield: 7,
  plane: 8,
  voxels: 9,
} as const;

export type EventKind = "contactbegin" | "contactend" | "hit" | "sensorenter" | "sensorexit" | "jointbreak";
export const EVENT_KIND = {
  contactbegin: 0,
  contactend: 1,
  hit: 2,
  sensorenter: 3,
  sensorexit: 4,
  jointbreak: 5,
} as const;

export const LINE_KIND = {
  static: 1,
  kinematic: 2,
  awake: 4,
  sleeping: 8,
  sensor: 16,
  contact: 32,
  activeEdge: 64,
  colliders: 31,
} as const;

export type BodyType = "static" | "kinematic" | "dynamic";
export const BODY_TYPE = { static: 0, kinematic: 1, dynamic: 2 } as const;

export const LOCK = { x: 1, y: 2, z: 4, turnX: 8, turnY: 16, turnZ: 32 } as const;

/** How the friction or restitution of two colliders becomes that of their contact. */
export type Combine = "default" | "multiply" | "maximum" | "minimum" | "average";
export const COMBINE = { default: 0, multiply: 1, maximum: 2, minimum: 3, average: 4 } as const;

export type GravityKind = "none" | "directional" | "point" | "disc" | "torus" | "line" | "shaped";
export const GRAVITY_KIND = { none: 0, directional: 1, point: 2, disc: 3, torus: 4, line: 5, shaped: 6 } as const;

export type JointType = "fixed" | "ball" | "hinge" | "slider" | "distance" | "spring" | "sixAxis" | "target";
export const JOINT_TYPE = {
  fixed: 0,
  ball: 1,
  hinge: 2,
  slider: 3,
  distance: 4,
  spring: 5,
  sixAxis: 6,
  target: 7,
} as const;

/** A coordinate of B's frame in A's. `distance` is between the frames, and `swing` the angle between their X axes. */
export type AxisName = "x" | "y" | "z" | "turnX" | "turnY" | "turnZ" | "distance" | "swing";
export const AXIS_NAME = { x: 0, y: 1, z: 2, turnX: 3, turnY: 4, turnZ: 5, distance: 6, swing: 7 } as const;

export const OBJECT_FLAG = { hidden: 1, noCollider: 2, noBody: 32 } as const;

/** What passes through an object's own mesh, though not through those under it. */
export const PASSER = { rays: 1, players: 2 } as const;

export type ProblemKind = "overlap" | "falls" | "filled" | "restless" | "stretched" | "units";
export const PROBLEM_KIND = { overlap: 0, falls: 1, filled: 2, restless: 3, stretched: 4, units: 5 } as const;

export const TRS_PART = { translation: 1, rotation: 2, scale: 4 } as const;

/** What a ragdoll's limbs do with the playing pose: ignore it, strive for it, or follow it. */
export type RagdollMode = "limp" | "powered" | "animated";
export const RAGDOLL_MODE = { limp: 0, powered: 1, animated: 2 } as const;

export type CastMode = "closest" | "any" | "all";
export const CAST_MODE = { closest: 0, any: 1, all: 2 } as const;

export const QUERY_FLAG = { onlyColliders: 1, hidden: 2, sensors: 4, frustum: 8, layers: 16 } as const;

export const FACES = { opaque: 1, seeThrough: 2 } as const;

export type PropertyKind = "bool" | "number" | "string" | "vector2" | "vector3" | "color" | "value";
export const PROPERTY_KIND = { bool: 0, number: 1, string: 2, vector2: 3, vector3: 4, color: 5, value: 6 } as const;

export type TypeKind =
  "unknown" | "custom" | "box" | "sphere" | "cylinder" | "mesh" | "light" | "loose" | "attached" | "voxels" | "terrain";
export const TYPE_KIND = {
  unknown: 0,
  custom: 1,
  box: 2,
  sphere: 3,
  cylinder: 4,
  mesh: 5,
  light: 6,
  loose: 7,
  attached: 8,
  voxels: 9,
  terrain: 10,
} as const;

export type Solidity = "asMade" | "none" | "asDrawn" | "box" | "triangles" | "ofParent";
export const SOLIDITY = { asMade: 0, none: 1, asDrawn: 2, box: 3, triangles: 4, ofParent: 5 } as const;

export const LOOK_FIELD = {
  sky: 1,
  sunDirection: 2,
  sunColor: 4,
  fog: 8,
  fogColor: 16,
  shadows: 32,
  lensFlare: 64,
  skyBox: 128,
  environment: 256,
} as const;

export const WARNING = {
  /** const char * */
  message: 0,
  code: 1,
  SIZE: 2,
} as const;

export const VEC3 = {
  x: 0,
  y: 1,
  z: 2,
  SIZE: 3,
} as const;

export const POSITION = {
  x: 0,
  y: 1,
  z: 2,
  SIZE: 3,
} as const;

export const QUAT = {
  x: 0,
  y: 1,
  z: 2,
  w: 3,
  SIZE: 4,
} as const;

export const POSE = {
  /** Position */
  position: 0,
  /** Quat */
  rotation: 3,
  SIZE: 7,
} as const;

export const MATRIX = {
  /** double[16] */
  elements: 0,
  SIZE: 16,
} as const;

export const BOUNDS = {
  /** Position */
  min: 0,
  /** Position */
  max: 3,
  SIZE: 6,
} as const;

export const COLOR = {
  r: 0,
  g: 1,
  b: 2,
  a: 3,
  SIZE: 4,
} as const;

/** One number. A fraction that is passed or returned directly may be boxed on the JavaScript heap. */
export const SCALAR = {
  value: 0,
  SIZE: 1,
} as const;

/** Triangles with packed float positions and 32-bit indices. */
export const GEOMETRY = {
  /** const void * */
  positions: 0,
  vertexCount: 1,
  /** const void * */
  indices: 2,
  indexCount: 3,
  SIZE: 4,
} as const;

export const TRIANGLE = {
  /** Vec3[3] */
  corners: 0,
  source: 9,
  activeEdges: 10,
  SIZE: 11,
} as const;

/** A vertex of one hull of a convex decomposition. */
export const HULL_VERTEX = {
  part: 0,
  /** Vec3 */
  position: 1,
  SIZE: 4,
} as const;

export const WORLD_DEF = {
  /** Vec3 */
  gravity: 0,
  timeStep: 3,
  maxSteps: 4,
  hitSpeed: 5,
  sleep: 6,
  SIZE: 7,
} as const;

export const WORLD_ADDRESSES = {
  /** km_world * */
  world: 0,
  /** km_scene * */
  scene: 1,
  SIZE: 2,
} as const;

/** A body's drawn pose and, if the body has an object, that object's transform from its parent. */
export const BODY_POSE = {
  body: 0,
  /** Pose */
  pose: 1,
  /** Matrix */
  transform: 8,
  SIZE: 24,
} as const;

export const SLEEP_THRESHOLD = {
  speed: 0,
  time: 1,
  SIZE: 2,
} as const;

/** A collider that has been destroyed has slot 0, and is known only by its id. */
export const EVENT = {
  /** slot[2] */
  colliders: 0,
  /** id[2] */
  colliderIds: 2,
  joint: 4,
  /** Position */
  point: 5,
  /** Vec3 */
  normal: 8,
  speed: 11,
  impulse: 12,
  SIZE: 13,
} as const;

export const BODY_DEF = {
  type: 0,
  /** Pose */
  pose: 1,
  /** Vec3 */
  velocity: 8,
  /** Vec3 */
  angularVelocity: 11,
  mass: 14,
  linearDamping: 15,
  angularDamping: 16,
  gravityScale: 17,
  locks: 18,
  bullet: 19,
  sleepSpeed: 20,
  sleepTime: 21,
  disabled: 22,
  SIZE: 23,
} as const;

export const MASS_PROPERTIES = {
  /** Vec3 */
  center: 0,
  /** Vec3 */
  moments: 3,
  SIZE: 6,
} as const;

/** A force, torque or impulse, and the point where it acts. */
export const LOAD = {
  /** Vec3 */
  vector: 0,
  /** Position */
  point: 3,
  SIZE: 6,
} as const;

export const BODY_OBJECT = {
  object: 0,
  instance: 1,
  SIZE: 2,
} as const;

export const GRAVITY_FIELD = {
  kind: 0,
  strength: 1,
  unitDistance: 2,
  /** Vec3 */
  offset: 3,
  /** Quat */
  rotation: 6,
  /** Vec3 */
  direction: 10,
  /** Vec3 */
  size: 13,
  radius: 16,
  rounding: 17,
  /** Vec3[8] */
  points: 18,
  pointCount: 42,
  priority: 43,
  replace: 44,
  stop: 45,
  SIZE: 46,
} as const;

export const COLLIDER_DEF = {
  /** Vec3 */
  offset: 0,
  /** Quat */
  rotation: 3,
  density: 7,
  friction: 8,
  restitution: 9,
  rollingResistance: 10,
  staticFriction: 11,
  frictionCombine: 12,
  restitutionCombine: 13,
  collisionGroups: 14,
  collidesWith: 15,
  sensor: 16,
  /** Vec3 */
  surfaceVelocity: 17,
  /** Vec3 */
  oneWay: 20,
  fluid: 23,
  /** Vec3 */
  flow: 24,
  hasInside: 27,
  hooked: 28,
  /** GravityField */
  gravity: 29,
  SIZE: 75,
} as const;

export const MATERIAL = {
  friction: 0,
  restitution: 1,
  rollingResistance: 2,
  staticFriction: 3,
  frictionCombine: 4,
  restitutionCombine: 5,
  SIZE: 6,
} as const;

export const BODY_CONTACT = {
  ownCollider: 0,
  collider: 1,
  /** Position */
  point: 2,
  /** Vec3 */
  normal: 5,
  impulse: 8,
  material: 9,
  SIZE: 10,
} as const;

export const CONTACT_TERMS = {
  /** slot[2] */
  colliders: 0,
  /** Position */
  point: 2,
  /** Vec3 */
  normal: 5,
  friction: 8,
  restitution: 9,
  /** Vec3 */
  surfaceVelocity: 10,
  SIZE: 13,
} as const;

export const EXPLOSION = {
  /** Position */
  position: 0,
  radius: 3,
  impulse: 4,
  groups: 5,
  SIZE: 6,
} as const;

/** Users store JointDef as `userData.physicsJoint.values`, so its layout, with those of the records inside it, is a file format. New fields go at the end of JointDef. */
export const SPRING_DEF = {
  stiffness: 0,
  damping: 1,
  perMass: 2,
  SIZE: 3,
} as const;

export const MOTOR = {
  maxForce: 0,
  maxAcceleration: 1,
  speed: 2,
  position: 3,
  /** SpringDef */
  spring: 4,
  SIZE: 7,
} as const;

export const JOINT_AXIS = {
  min: 0,
  max: 1,
  /** SpringDef */
  spring: 2,
  /** Motor */
  motor: 5,
  SIZE: 12,
} as const;

export const JOINT_DEF = {
  /** Pose[2] */
  frames: 0,
  localFrames: 14,
  /** Vec3 */
  axis: 15,
  distanceAxes: 18,
  swingAxes: 19,
  breakForce: 20,
  breakTorque: 21,
  collide: 22,
  /** JointAxis[8] */
  axes: 23,
  SIZE: 119,
} as const;

export const JOINT_BODIES = {
  a: 0,
  b: 1,
  SIZE: 2,
} as const;

export const JOINT_STATE = {
  /** float[8] */
  positions: 0,
  /** Vec3 */
  force: 8,
  /** Vec3 */
  torque: 11,
  broken: 14,
  SIZE: 15,
} as const;

export const VEHICLE_DEF = {
  wheelCount: 0,
  collisionGroups: 1,
  collidesWith: 2,
  SIZE: 3,
} as const;

export const WHEEL_DEF = {
  /** Vec3 */
  position: 0,
  /** Vec3 */
  up: 3,
  /** Vec3 */
  forward: 6,
  /** SpringDef */
  suspension: 9,
  radius: 12,
  travel: 13,
  grip: 14,
  steering: 15,
  drive: 16,
  brake: 17,
  width: 18,
  SIZE: 19,
} as const;

export const WHEEL_STATE = {
  /** Vec3 */
  position: 0,
  /** Quat */
  rotation: 3,
  extension: 7,
  spin: 8,
  ground: 9,
  /** Position */
  point: 10,
  /** Vec3 */
  normal: 13,
  load: 16,
  sliding: 17,
  material: 18,
  SIZE: 19,
} as const;

/** `wrapper` is 0 for a joint that JavaScript has not seen yet. */
export const SCENE_JOINT = {
  joint: 0,
  wrapper: 1,
  SIZE: 2,
} as const;

export const CONVENTION = {
  /** const km_value * */
  extras: 0,
  hasOwner: 1,
  SIZE: 2,
} as const;

export const PROBLEM = {
  kind: 0,
  body: 1,
  object: 2,
  instance: 3,
  /** const char * */
  message: 4,
  SIZE: 5,
} as const;

export const TRS = {
  /** Position */
  translation: 0,
  /** Quat */
  rotation: 3,
  /** Position */
  scale: 7,
  SIZE: 10,
} as const;

export const RAGDOLL_STATE = {
  mode: 0,
  blend: 1,
  SIZE: 2,
} as const;

export const RAY = {
  /** Position */
  origin: 0,
  /** Vec3 */
  direction: 3,
  maxDistance: 6,
  SIZE: 7,
} as const;

export const SWEEP = {
  /** Ray */
  ray: 0,
  /** Quat */
  rotation: 7,
  SIZE: 11,
} as const;

export const POINT_QUERY = {
  /** Position */
  point: 0,
  maxDistance: 3,
  SIZE: 4,
} as const;

export const CAMERA = {
  /** Matrix */
  transform: 0,
  /** Matrix */
  projection: 16,
  SIZE: 32,
} as const;

/** `target` is a scene's object or a world's collider, and 0 for a miss. `triangle` is -1 if there is none. */
export const HIT = {
  target: 0,
  instance: 1,
  triangle: 2,
  distance: 3,
  u: 4,
  v: 5,
  /** Position */
  point: 6,
  /** Vec3 */
  normal: 9,
  boneIndex: 12,
  material: 13,
  SIZE: 14,
} as const;

export const PLAYER_DEF = {
  /** Position */
  position: 0,
  radius: 3,
  height: 4,
  crouchHeight: 5,
  stepHeight: 6,
  maxSlope: 7,
  gravity: 8,
  mass: 9,
  pushes: 10,
  pushForce: 11,
  /** Vec3 */
  up: 12,
  physical: 15,
  collisionGroups: 16,
  collidesWith: 17,
  SIZE: 18,
} as const;

export const PLAYER_STATE = {
  /** Position */
  position: 0,
  /** Vec3 */
  velocity: 3,
  /** Vec3 */
  momentum: 6,
  height: 9,
  gravity: 10,
  body: 11,
  crouching: 12,
  grounded: 13,
  hitWall: 14,
  hitCeiling: 15,
  squeezed: 16,
  groundObject: 17,
  groundBody: 18,
  /** Vec3 */
  groundNormal: 19,
  /** Vec3 */
  groundVelocity: 22,
  groundTurn: 25,
  fluid: 26,
  fluidDepth: 27,
  /** Vec3 */
  fluidVelocity: 28,
  groundMaterial: 31,
  touchCount: 32,
  /** Vec3 */
  up: 33,
  SIZE: 36,
} as const;

export const PLAYER_TOUCH = {
  object: 0,
  instance: 1,
  body: 2,
  collider: 3,
  /** Position */
  point: 4,
  /** Vec3 */
  normal: 7,
  SIZE: 10,
} as const;

export const PLAYER_MOVE = {
  /** Vec3 */
  velocity: 0,
  seconds: 3,
  SIZE: 4,
} as const;

export const BYTES = {
  /** const void * */
  address: 0,
  size: 1,
  SIZE: 2,
} as const;

/** `connectedNode` is -1 if the node has no joint. */
export const RIG_NODE = {
  /** const km_value * */
  physics: 0,
  partCount: 1,
  connectedNode: 2,
  SIZE: 3,
} as const;

/** `mesh` is -1 if the part uses none of the document's, and `model` is empty if it has no triangles of its own. */
export const RIG_PART = {
  /** const km_value * */
  physics: 0,
  /** Matrix */
  transform: 1,
  mesh: 17,
  /** Geometry */
  model: 18,
  SIZE: 22,
} as const;

/** Without `hasColor`, only the alpha of `color` is used. */
export const BLOCK_TYPE = {
  /** uint32_t[6] */
  tiles: 0,
  hasColor: 6,
  /** Color */
  color: 7,
  seeThrough: 11,
  solid: 12,
  SIZE: 13,
} as const;

/** `isOwn` says that `value` was written in the level, and is not the type's default. */
export const PROPERTY = {
  /** const char * */
  name: 0,
  kind: 1,
  /** double[4] */
  numbers: 2,
  /** const char * */
  string: 6,
  /** const km_value * */
  value: 7,
  isOwn: 8,
  SIZE: 9,
} as const;

export const TYPE_DEF = {
  /** const char * */
  name: 0,
  kind: 1,
  /** const km_property * */
  defaults: 2,
  defaultCount: 3,
  SIZE: 4,
} as const;

/** `parent` is an earlier placement, or -1. */
export const PLACEMENT = {
  /** const char * */
  type: 0,
  kind: 1,
  number: 2,
  parent: 3,
  /** Pose */
  pose: 4,
  /** Vec3 */
  scale: 11,
  /** const km_property * */
  properties: 14,
  propertyCount: 15,
  declaredCount: 16,
  /** const km_value * */
  extras: 17,
  solidity: 18,
  /** Bounds */
  box: 19,
  SIZE: 25,
} as const;

/** `colors` holds a VertexColor for each vertex. */
export const TERRAIN = {
  /** Geometry */
  mesh: 0,
  /** const km_color * */
  colors: 4,
  SIZE: 5,
} as const;

/** `given` holds LookField bits. */
export const LOOK = {
  given: 0,
  /** Color[3] */
  sky: 1,
  /** Color */
  ambientAbove: 13,
  /** Color */
  ambientBelow: 17,
  /** Vec3 */
  sunDirection: 21,
  /** Color */
  sunColor: 24,
  fogStart: 28,
  fogEnd: 29,
  /** Color */
  fogColor: 30,
  shadows: 34,
  lensFlare: 35,
  /** const char *[6] */
  skyBox: 36,
  /** const char *[6] */
  environment: 42,
  SIZE: 48,
} as const;

/** Offsets count 32-bit words. */
export const VALUE = {
  /** const char * */
  key: 0,
  kind: 1,
  count: 2,
  /** const km_value * */
  items: 3,
  /** const char * */
  string: 4,
  /** double */
  number: 6,
  SIZE: 8,
} as const;

/** Offsets count 32-bit words. */
export const DEBUG_LINE = {
  /** float[6] */
  ends: 0,
  kind: 6,
  SIZE: 7,
} as const;

/** Offsets count 32-bit words. */
export const BLOCK_VERTEX = {
  /** float[3] */
  position: 0,
  /** float[3] */
  normal: 3,
  u: 6,
  v: 7,
  /** float[4] */
  color: 8,
  SIZE: 12,
} as const;

/** Offsets count 32-bit words. */
export const VERTEX_COLOR = {
  r: 0,
  g: 1,
  b: 2,
  a: 3,
  SIZE: 4,
} as const;

export interface Exports {
  readonly memory: WebAssembly.Memory;
  _initialize(): void;
  ioAddress(): number;
  scratchAddress(): number;
  /** The status of the last call that failed. */
  errorStatus(): ValueOf<typeof STATUS>;
  errorMessage(): Pointer<"char">;
  allocate(size: number): number;
  release(memory: number): void;
  /** Grows the table of handles to `count` slots. */
  reserveSlots(count: number): 0 | 1;
  slotId(handle: number): number;
  /** Stores a handle that native code made in a slot, and makes the slot its user pointer. */
  slotAssign(world: Pointer<"km_world">, kind: ValueOf<typeof HANDLE_KIND>, target: number, handle: number): void;
  /** The body or joint after `previous`, which is 0 for the first; or the vehicle of the body `previous`. 0 if none. */
  nextId(world: Pointer<"km_world">, kind: ValueOf<typeof HANDLE_KIND>, previous: number): number;
  shapeSphere(radius: number): Pointer<"km_shape">;
  shapeCapsule(radius: number, length: number): Pointer<"km_shape">;
  shapeBox(halfX: number, halfY: number, halfZ: number): Pointer<"km_shape">;
  shapeCylinder(radius: number, height: number): Pointer<"km_shape">;
  shapeCone(radius: number, height: number): Pointer<"km_shape">;
  shapePlane(): Pointer<"km_shape">;
  shapeHull(positions: Pointer<"float">, vertexCount: number): Pointer<"km_shape">;
  shapeMesh(
    positions: Pointer<"float">,
    vertexCount: number,
    indices: Pointer<"uint32_t">,
    indexCount: number,
    margin: number,
  ): Pointer<"km_shape">;
  shapeHeightfield(
    heights: Pointer<"float">,
    rows: number,
    columns: number,
    cellX: number,
    cellZ: number,
    thickness: number,
  ): Pointer<"km_shape">;
  shapeRelease(shape: Pointer<"km_shape">): void;
  shapeKind(shape: Pointer<"km_shape">): ValueOf<typeof SHAPE_NAME>;
  shapeTriangleCount(shape: Pointer<"km_shape">): number;
  /** Out: TRIANGLE (triangle). */
  shapeTriangle(shape: Pointer<"km_shape">, index: number): void;
  /** Out: SCALAR (height). */
  shapeHeight(shape: Pointer<"km_shape">, x: number, z: number): ValueOf<typeof STATUS>;
  /** Fills the scratch memory with HULL_VERTEX (vertices). */
  shapeDecompose(
    positions: Pointer<"float">,
    vertexCount: number,
    indices: Pointer<"uint32_t">,
    indexCount: number,
    tolerance: number,
    maxParts: number,
  ): number;
  /** Makes a world, and the scene that always goes with it. In: WORLD_DEF (def). Out: WORLD_ADDRESSES (made). */
  worldCreate(): ValueOf<typeof STATUS>;
  worldDestroy(world: Pointer<"km_world">, scene: Pointer<"km_scene">): void;
  /** In: VEC3 (gravity). */
  worldSetGravity(world: Pointer<"km_world">): ValueOf<typeof STATUS>;
  /** In: SLEEP_THRESHOLD (threshold). */
  worldSetSleepThreshold(world: Pointer<"km_world">): ValueOf<typeof STATUS>;
  /** Out: SLEEP_THRESHOLD (threshold). */
  worldSleepThreshold(world: Pointer<"km_world">): void;
  /** Out: VEC3 (gravity). */
  worldGravity(world: Pointer<"km_world">): void;
  worldStepCount(world: Pointer<"km_world">): number;
  worldHash(world: Pointer<"km_world">): bigint;
  /** In and out: SCALAR (seconds). */
  worldLimitFrame(world: Pointer<"km_world">): void;
  /** The poses of the bodies that have moved. Fills the scratch memory with BODY_POSE (poses). */
  worldPoses(world: Pointer<"km_world">, scene: Pointer<"km_scene">): number;
  /** Counts the player's events, or the world's if `player` is NULL. */
  eventCount(world: Pointer<"km_world">, player: Pointer<"km_player">): number;
  /** Out: EVENT (event). */
  eventRead(world: Pointer<"km_world">, player: Pointer<"km_player">, index: number): ValueOf<typeof EVENT_KIND>;
  /** `kinds` holds LineKind bits. Fills the scratch memory with DEBUG_LINE (lines). */
  worldLines(world: Pointer<"km_world">, kinds: number): number;
  /** Reserves the colliders of the next bodyCreate, which stageCollider then fills in. */
  stageColliders(count: number): 0 | 1;
  /** In: COLLIDER_DEF (def). */
  stageCollider(index: number, shape: Pointer<"km_shape">, collider: number): void;
  /** In: BODY_DEF (def). */
  bodyCreate(world: Pointer<"km_world">, body: number, colliderCount: number): ValueOf<typeof STATUS>;
  bodyDestroy(world: Pointer<"km_world">, body: number): void;
  /** The mass that comes back is the body's actual mass. Out: BODY_DEF (def). */
  bodyRead(world: Pointer<"km_world">, body: number): void;
  /** Applies only the field of `def` whose offset is `field`. In: BODY_DEF (def). */
  bodyWrite(
    world: Pointer<"km_world">,
    scene: Pointer<"km_scene">,
    body: number,
    field: number,
  ): ValueOf<typeof STATUS>;
  /** Out: BODY_POSE (pose). */
  bodyPose(world: Pointer<"km_world">, scene: Pointer<"km_scene">, body: number): void;
  /** Out: MASS_PROPERTIES (mass). */
  bodyMass(world: Pointer<"km_world">, body: number): void;
  bodyIsSleeping(world: Pointer<"km_world">, body: number): 0 | 1;
  bodyWake(world: Pointer<"km_world">, body: number): void;
  /** In: POSE (target). */
  bodyMoveTo(world: Pointer<"km_world">, body: number): ValueOf<typeof STATUS>;
  bodyPairCollides(world: Pointer<"km_world">, a: number, b: number, collides: boolean): ValueOf<typeof STATUS>;
  /** In: LOAD (load). */
  bodyApplyLoad(
    world: Pointer<"km_world">,
    body: number,
    isImpulse: boolean,
    isAngular: boolean,
    hasPoint: boolean,
  ): ValueOf<typeof STATUS>;
  /** The object's slot is 0 if the scene did not make the body. Out: BODY_OBJECT (owner). */
  bodyObject(scene: Pointer<"km_scene">, body: number): void;
  bodyIsRescaled(scene: Pointer<"km_scene">, body: number): 0 | 1;
  bodyRefit(scene: Pointer<"km_scene">, body: number): ValueOf<typeof STATUS>;
  /** In: COLLIDER_DEF (def). */
  colliderCreate(
    world: Pointer<"km_world">,
    body: number,
    shape: Pointer<"km_shape">,
    collider: number,
  ): ValueOf<typeof STATUS>;
  colliderDestroy(world: Pointer<"km_world">, collider: number): void;
  /** Returns the collider's shape, without a new reference. Out: COLLIDER_DEF (def). */
  colliderRead(world: Pointer<"km_world">, collider: number): Pointer<"km_shape">;
  /** In: COLLIDER_DEF (def). */
  colliderWrite(world: Pointer<"km_world">, collider: number): ValueOf<typeof STATUS>;
  colliderSetShape(world: Pointer<"km_world">, collider: number, shape: Pointer<"km_shape">): ValueOf<typeof STATUS>;
  /** `materials` is overwritten. */
  shapeWithMaterials(
    original: Pointer<"km_shape">,
    materials: Pointer<"Material">,
    materialCount: number,
    indices: Pointer<"uint8_t">,
    indexCount: number,
  ): Pointer<"km_shape">;
  /** The body's collider after `previous`, which is 0 for the first. 0 if none. */
  colliderNext(world: Pointer<"km_world">, body: number, previous: number): number;
  /** Why the scene chose the collider's shape, or "". */
  colliderExplain(scene: Pointer<"km_scene">, collider: number): Pointer<"char">;
  /** Fills the scratch memory with BODY_CONTACT (contacts). */
  bodyContacts(world: Pointer<"km_world">, body: number): number;
  /** With `hooked`, a step calls the module's one import for each contact. The next two are for use within that. */
  worldSetHooked(world: Pointer<"km_world">, hooked: boolean): void;
  /** Out: CONTACT_TERMS (terms). */
  termsRead(world: Pointer<"km_world">): void;
  /** In: CONTACT_TERMS (terms). */
  termsWrite(): void;
  /** In: EXPLOSION (explosion). */
  worldExplode(world: Pointer<"km_world">): ValueOf<typeof STATUS>;
  /** Out: JOINT_DEF (def). */
  jointDefaults(type: ValueOf<typeof JOINT_TYPE>): void;
  /** A body's slot is 0 for the world. In: JOINT_DEF (def). */
  jointCreate(world: Pointer<"km_world">, joint: number, a: number, b: number): ValueOf<typeof STATUS>;
  jointDestroy(world: Pointer<"km_world">, joint: number): void;
  /** The frames that come back are local. Out: JOINT_DEF (def). */
  jointRead(world: Pointer<"km_world">, joint: number): void;
  /** In: JOINT_DEF (def). */
  jointWrite(world: Pointer<"km_world">, joint: number): ValueOf<typeof STATUS>;
  /** Out: JOINT_BODIES (bodies). */
  jointBodies(world: Pointer<"km_world">, joint: number): void;
  /** Out: JOINT_STATE (state). */
  jointState(world: Pointer<"km_world">, joint: number): void;
  /** In: POSITION (target). */
  jointSetTarget(world: Pointer<"km_world">, joint: number): ValueOf<typeof STATUS>;
  /** Applies only the motor of one axis of `def`. In: JOINT_DEF (def). */
  jointSetMotor(world: Pointer<"km_world">, joint: number, axis: ValueOf<typeof AXIS_NAME>): ValueOf<typeof STATUS>;
  /** Reserves the wheels of the next vehicleCreate, which stageWheel then fills in. */
  stageWheels(count: number): 0 | 1;
  /** In: WHEEL_DEF (def). */
  stageWheel(index: number): void;
  /** In: VEHICLE_DEF (def). */
  vehicleCreate(world: Pointer<"km_world">, vehicle: number, body: number): ValueOf<typeof STATUS>;
  vehicleDestroy(world: Pointer<"km_world">, vehicle: number): void;
  /** Out: VEHICLE_DEF (def). */
  vehicleRead(world: Pointer<"km_world">, vehicle: number): void;
  /** Out: WHEEL_DEF (def). */
  wheelRead(world: Pointer<"km_world">, vehicle: number, wheel: number): void;
  /** In: WHEEL_DEF (def). */
  wheelWrite(world: Pointer<"km_world">, vehicle: number, wheel: number): ValueOf<typeof STATUS>;
  /** Out: WHEEL_STATE (state). */
  wheelState(world: Pointer<"km_world">, vehicle: number, wheel: number): void;
  sceneCreate(): Pointer<"km_scene">;
  sceneStep(scene: Pointer<"km_scene">): ValueOf<typeof STATUS>;
  /** In: SCALAR (seconds). */
  sceneUpdate(scene: Pointer<"km_scene">): ValueOf<typeof STATUS>;
  /** Returns the number of steps that are due, or -1. In: SCALAR (seconds). */
  sceneBeginUpdate(scene: Pointer<"km_scene">): number;
  sceneEndUpdate(scene: Pointer<"km_scene">): ValueOf<typeof STATUS>;
  /** False after the last warning, and then they are all cleared. Out: WARNING (warning). */
  sceneWarning(scene: Pointer<"km_scene">, index: number): 0 | 1;
  scenePrepare(scene: Pointer<"km_scene">, object: number): ValueOf<typeof STATUS>;
  /** Returns 1 once all is built, 0 before then, or -1. */
  scenePrepareSlice(scene: Pointer<"km_scene">, object: number, triangles: number): number;
  sceneAgeTrees(scene: Pointer<"km_scene">): void;
  sceneCacheSize(scene: Pointer<"km_scene">): number;
  sceneCacheLimit(scene: Pointer<"km_scene">): number;
  sceneSetCacheLimit(scene: Pointer<"km_scene">, bytes: number): void;
  /** `voxels`, unless it is NULL, is used in place of the triangles. */
  meshAdd(
    scene: Pointer<"km_scene">,
    mesh: number,
    positions: Pointer<"float">,
    vertexCount: number,
    indices: Pointer<"uint32_t">,
    indexCount: number,
    voxels: Pointer<"km_shape">,
    convex: boolean,
  ): ValueOf<typeof STATUS>;
  meshShareTree(scene: Pointer<"km_scene">, mesh: number, other: Pointer<"km_scene">, otherMesh: number): void;
  meshRemove(scene: Pointer<"km_scene">, mesh: number): void;
  /** `batchId` is added to the instance that hits and bodies report. In: MATRIX (transform). */
  objectAdd(
    scene: Pointer<"km_scene">,
    object: number,
    parent: number,
    name: Pointer<"char">,
    alias: Pointer<"char">,
    batchId: number,
  ): ValueOf<typeof STATUS>;
  objectRemove(scene: Pointer<"km_scene">, object: number): void;
  objectSetContent(
    scene: Pointer<"km_scene">,
    object: number,
    mesh: number,
    instances: Pointer<"km_matrix">,
    instanceCount: number,
    extras: Pointer<"km_value">,
    flags: number,
    tags: number,
  ): ValueOf<typeof STATUS>;
  /** `passes` holds Passer bits. */
  objectSetFilter(object: number, layers: number, passes: number): void;
  objectSetHidden(scene: Pointer<"km_scene">, object: number, hidden: boolean): void;
  objectSetParent(scene: Pointer<"km_scene">, object: number, parent: number): ValueOf<typeof STATUS>;
  /** `instance` is -1 for the object itself. In: MATRIX (transform). */
  objectSetTransform(scene: Pointer<"km_scene">, object: number, instance: number): ValueOf<typeof STATUS>;
  /** The transform of an instance or, if the object has no instances, of the object. Out: MATRIX (transform). */
  objectTransform(scene: Pointer<"km_scene">, object: number, instance: number): void;
  /** Out: MATRIX (transform). */
  objectWorldTransform(scene: Pointer<"km_scene">, object: number): void;
  /** Makes the bodies at and under an object. */
  objectAddBodies(
    scene: Pointer<"km_scene">,
    world: Pointer<"km_world">,
    object: number,
    scenery: boolean,
    strict: boolean,
  ): ValueOf<typeof STATUS>;
  objectAddBody(
    scene: Pointer<"km_scene">,
    world: Pointer<"km_world">,
    object: number,
    physics: Pointer<"km_value">,
  ): ValueOf<typeof STATUS>;
  /** 0 unless the object is an instance of an asset. */
  objectAsset(scene: Pointer<"km_scene">, object: number): number;
  objectWasSkipped(scene: Pointer<"km_scene">, object: number): 0 | 1;
  objectRemoveBody(scene: Pointer<"km_scene">, object: number): void;
  /** Stores the body of an object or instance in the slot `body`. False if there is no such body. */
  objectAdoptBody(
    scene: Pointer<"km_scene">,
    world: Pointer<"km_world">,
    object: number,
    instance: number,
    body: number,
  ): 0 | 1;
  /** Has the scene make a joint between the bodies that objects `a` and `b` are part of, or warn of why it cannot. The slot `holder` gets a new object, called `name`, that holds the scene's binding of the joint. In: JOINT_DEF (def). */
  sceneJointAdd(
    scene: Pointer<"km_scene">,
    world: Pointer<"km_world">,
    holder: number,
    name: Pointer<"char">,
    a: number,
    b: number,
  ): ValueOf<typeof STATUS>;
  /** The joint that a holder has, or 0 if it was not made or has been destroyed. */
  sceneJointGet(scene: Pointer<"km_scene">, holder: number): number;
  /** Fills the scratch memory with SCENE_JOINT (joints). */
  objectJoints(scene: Pointer<"km_scene">, world: Pointer<"km_world">, object: number, incoming: boolean): number;
  /** False if the name follows none. Out: CONVENTION (convention). */
  nameConvention(name: Pointer<"char">, hasMesh: boolean): 0 | 1;
  /** Null after the last attempt. The text lasts until the next call. */
  conventionOwner(name: Pointer<"char">, parent: Pointer<"char">, attempt: number): Pointer<"char">;
  /** In: SCALAR (seconds). */
  sceneCheck(scene: Pointer<"km_scene">): Pointer<"km_problems">;
  /** False after the last. Out: PROBLEM (problem). */
  problemRead(
    problems: Pointer<"km_problems">,
    scene: Pointer<"km_scene">,
    world: Pointer<"km_world">,
    index: number,
  ): 0 | 1;
  problemsDestroy(problems: Pointer<"km_problems">): void;
  /** Each vertex has four bones and weights. */
  meshSetSkinWeights(
    scene: Pointer<"km_scene">,
    mesh: number,
    bones: Pointer<"uint16_t">,
    weights: Pointer<"float">,
    vertexCount: number,
  ): ValueOf<typeof STATUS>;
  meshAddMorphTarget(
    scene: Pointer<"km_scene">,
    mesh: number,
    offsets: Pointer<"km_vec3">,
    vertexCount: number,
  ): ValueOf<typeof STATUS>;
  /** `bones` lists slots, and is overwritten; it is NULL for a skin that is posed by matrices. A count of 0 removes the skin. */
  objectSetSkin(
    scene: Pointer<"km_scene">,
    object: number,
    bones: Pointer<"double">,
    inverseBinds: Pointer<"km_matrix">,
    count: number,
  ): ValueOf<typeof STATUS>;
  objectSetBoneMatrices(
    scene: Pointer<"km_scene">,
    object: number,
    matrices: Pointer<"km_matrix">,
    count: number,
  ): ValueOf<typeof STATUS>;
  objectSetMorphWeights(
    scene: Pointer<"km_scene">,
    object: number,
    weights: Pointer<"float">,
    count: number,
  ): ValueOf<typeof STATUS>;
  /** Sets the parts of an object's playing pose that have a TrsPart bit in `parts`. In: TRS (trs). */
  objectSetParts(scene: Pointer<"km_scene">, object: number, parts: number): void;
  /** False if the object has no ragdoll. Out: RAGDOLL_STATE (state). */
  ragdollRead(scene: Pointer<"km_scene">, ragdoll: number): 0 | 1;
  /** 0 after the last. */
  ragdollBone(scene: Pointer<"km_scene">, ragdoll: number, index: number): number;
  ragdollJoint(scene: Pointer<"km_scene">, ragdoll: number, bone: number): number;
  /** In: SCALAR (seconds). */
  ragdollSetMode(
    scene: Pointer<"km_scene">,
    ragdoll: number,
    mode: ValueOf<typeof RAGDOLL_MODE>,
  ): ValueOf<typeof STATUS>;
  /** In: SCALAR (strength). */
  ragdollSetStrength(scene: Pointer<"km_scene">, ragdoll: number, bone: number): ValueOf<typeof STATUS>;
  /** Out: SCALAR (strength). */
  ragdollStrength(scene: Pointer<"km_scene">, ragdoll: number, bone: number): void;
  /** `slots` lists a scene's objects to search or a world's bodies to skip, and is overwritten. `flags` holds QueryFlag bits. In: MATRIX (frustum). */
  queryBegin(
    scene: Pointer<"km_scene">,
    world: Pointer<"km_world">,
    slots: Pointer<"double">,
    count: number,
    groups: number,
    skippedTags: number,
    layers: number,
    flags: number,
  ): void;
  /** In: RAY (ray). Fills the scratch memory with HIT (hits). */
  queryCast(mode: ValueOf<typeof CAST_MODE>): number;
  /** Finds the closest hit of each ray. `rays` is overwritten. Fills the scratch memory with HIT (hits). */
  queryCastMany(rays: Pointer<"Ray">, count: number): number;
  /** In: SWEEP (sweep). Fills the scratch memory with HIT (hits). */
  querySweep(shape: Pointer<"km_shape">): number;
  /** In: POSE (pose). Fills the scratch memory with HIT (hits). */
  queryOverlaps(shape: Pointer<"km_shape">): number;
  /** In: POINT_QUERY (point). Fills the scratch memory with HIT (hits). */
  queryClosestPoint(): number;
  /** In: CAMERA (camera). Out: RAY (ray). */
  rayFromCamera(x: number, y: number): ValueOf<typeof STATUS>;
  /** The player passes through `avatar`, unless that is 0, and all that is under it. In: PLAYER_DEF (def). */
  playerCreate(
    scene: Pointer<"km_scene">,
    world: Pointer<"km_world">,
    within: number,
    avatar: number,
  ): Pointer<"km_player">;
  playerDestroy(player: Pointer<"km_player">): void;
  /** In: PLAYER_MOVE (move). */
  playerMove(player: Pointer<"km_player">): ValueOf<typeof STATUS>;
  playerJump(player: Pointer<"km_player">, speed: number): ValueOf<typeof STATUS>;
  /** In: POSITION (position). */
  playerSetPosition(player: Pointer<"km_player">): ValueOf<typeof STATUS>;
  /** In: VEC3 (momentum). */
  playerSetMomentum(player: Pointer<"km_player">): ValueOf<typeof STATUS>;
  /** In: VEC3 (up). */
  playerSetUp(player: Pointer<"km_player">): ValueOf<typeof STATUS>;
  playerDropThrough(player: Pointer<"km_player">): void;
  /** Out: PLAYER_TOUCH (touch). */
  playerTouch(
    player: Pointer<"km_player">,
    scene: Pointer<"km_scene">,
    world: Pointer<"km_world">,
    index: number,
  ): void;
  playerSetCrouching(player: Pointer<"km_player">, crouching: boolean): ValueOf<typeof STATUS>;
  /** In: SCALAR (gravity). */
  playerSetGravity(player: Pointer<"km_player">): ValueOf<typeof STATUS>;
  /** Out: PLAYER_STATE (state). */
  playerRead(player: Pointer<"km_player">, scene: Pointer<"km_scene">, world: Pointer<"km_world">): void;
  /** Stores the player's kinematic capsule in the slot `body`. */
  playerAdoptBody(player: Pointer<"km_player">, world: Pointer<"km_world">, body: number): void;
  snapshotCreate(): Pointer<"km_snapshot">;
  snapshotDestroy(snapshot: Pointer<"km_snapshot">): void;
  /** Saves or restores. */
  snapshotTransfer(
    snapshot: Pointer<"km_snapshot">,
    restoring: boolean,
    world: Pointer<"km_world">,
    scene: Pointer<"km_scene">,
    players: Pointer<"km_player">,
    playerCount: number,
    shapes: Pointer<"km_shape">,
    shapeCount: number,
  ): ValueOf<typeof STATUS>;
  /** Out: BYTES (bytes). */
  snapshotBytes(snapshot: Pointer<"km_snapshot">): void;
  snapshotSetBytes(snapshot: Pointer<"km_snapshot">, bytes: number, size: number): ValueOf<typeof STATUS>;
  rigRead(document: Pointer<"km_value">): Pointer<"km_rig">;
  rigDestroy(rig: Pointer<"km_rig">): void;
  /** False after the last warning. Out: WARNING (warning). */
  rigWarning(rig: Pointer<"km_rig">, index: number): 0 | 1;
  /** False if the document sets no gravity. Out: VEC3 (gravity). */
  rigGravity(rig: Pointer<"km_rig">): 0 | 1;
  /** Out: RIG_NODE (node). */
  rigNode(rig: Pointer<"km_rig">, index: number): void;
  /** Out: RIG_PART (part). */
  rigPart(rig: Pointer<"km_rig">, node: number, index: number): void;
  /** The node must have a joint. Out: JOINT_DEF (def). */
  rigJoint(rig: Pointer<"km_rig">, node: number): void;
  /** `blockTypes` has an entry for every value of a byte. */
  voxelsCreate(
    x: number,
    y: number,
    z: number,
    blocks: Pointer<"uint8_t">,
    sheetColumns: number,
    sheetRows: number,
    blockTypes: Pointer<"BlockType">,
  ): Pointer<"km_shape">;
  voxelsGet(shape: Pointer<"km_shape">, x: number, y: number, z: number): number;
  voxelsSet(shape: Pointer<"km_shape">, x: number, y: number, z: number, type: number): ValueOf<typeof STATUS>;
  /** The edit count of the cubic chunk that starts at a cell. */
  voxelsVersion(shape: Pointer<"km_shape">, x: number, y: number, z: number, width: number): number;
  /** The faces of the cubic chunk that starts at a cell. `faces` holds Faces bits. Fills the scratch memory with BLOCK_VERTEX (vertices). */
  voxelsMesh(shape: Pointer<"km_shape">, x: number, y: number, z: number, width: number, faces: number): number;
  typesCreate(sheetColumns: number, sheetRows: number, blockTypes: Pointer<"BlockType">): Pointer<"km_types">;
  typesDestroy(types: Pointer<"km_types">): void;
  /** In: BOUNDS (box). */
  typesAdd(
    types: Pointer<"km_types">,
    name: Pointer<"char">,
    defaults: Pointer<"Property">,
    defaultCount: number,
    isMesh: boolean,
  ): ValueOf<typeof STATUS>;
  typesAddPrefab(
    types: Pointer<"km_types">,
    name: Pointer<"char">,
    prefab: Pointer<"km_value">,
  ): ValueOf<typeof STATUS>;
  /** False after the last type. Out: TYPE_DEF (def). */
  typesGet(types: Pointer<"km_types">, index: number): 0 | 1;
  /** `extras` are the placement's, or NULL for a type's defaults. Out: PROPERTY (property). */
  propertyRead(properties: Pointer<"km_property">, index: number, extras: Pointer<"km_value">): void;
  levelRead(types: Pointer<"km_types">, document: Pointer<"km_value">): Pointer<"km_level">;
  levelDestroy(level: Pointer<"km_level">): void;
  /** False after the last warning. Out: WARNING (warning). */
  levelWarning(level: Pointer<"km_level">, index: number): 0 | 1;
  /** Returns a new reference to the level's block map. */
  levelVoxels(level: Pointer<"km_level">): Pointer<"km_shape">;
  /** False after the last placement. Out: PLACEMENT (placement). */
  levelPlacement(level: Pointer<"km_level">, index: number): 0 | 1;
  /** Out: TERRAIN (terrain). */
  levelTerrain(level: Pointer<"km_level">): void;
  /** Out: LOOK (look). */
  levelLook(level: Pointer<"km_level">): void;
}
