// All of the package that imports nothing, for a worker with no bundler. Call useThree first.
export { type Axes, Body, type BodyOptions, type BodyType } from "./body.js";
export { Collider, type ColliderOptions, type Combine, FittedCollider, type ShapeName } from "./collider.js";
export {
  BoxCollider,
  CapsuleCollider,
  ConeCollider,
  ConvexCollider,
  CylinderCollider,
  SphereCollider,
} from "./convex-colliders.js";
export { KinemeshPhysics, type Physics } from "./drop-in.js";
export type { ContactEvent, EventType, JointEvent } from "./events.js";
export { Joint, type JointOptions, type JointType } from "./joint.js";
export type { AxisName, AxisOptions, MotorOptions, Spring } from "./joint-axes.js";
export { Vehicle, type VehicleOptions, Wheel, type WheelOptions } from "./vehicle.js";
export type { MeshIntersection } from "./intersection.js";
export type { LineOptions, Lines } from "./lines.js";
export { memorySize } from "./native.js";
export { Player, type PlayerEvent, type PlayerOptions } from "./player.js";
export { Pointers, type PointersOptions } from "./pointers.js";
export { RayBatch } from "./ray-batch.js";
export { type IntersectOptions, Raycaster } from "./raycaster.js";
export { type AddSceneOptions, type PhysicsMarkup, ScenePhysics } from "./scene-physics.js";
export { type RestoreOptions, Snapshot } from "./snapshot.js";
export { HeightfieldCollider, type HeightfieldOptions, MeshCollider, PlaneCollider } from "./surface-colliders.js";
export { useThree } from "./three.js";
export { TreeCache } from "./tree-cache.js";
export type { Hit, QueryOptions } from "./world-queries.js";
export { type Plugin, World, type WorldOptions } from "./world.js";
