// The entry point `kinemesh/core`: all of the package that does not import three.js, for a worker with no bundler. Call
// useThree first.
import "./runtime/load-whole.js";

export { type Axes, Body, type BodyOptions } from "./world/body.js";
export { Collider, type ColliderOptions, FittedCollider } from "./world/collider.js";
export {
  BoxCollider,
  CapsuleCollider,
  ConeCollider,
  ConvexCollider,
  CylinderCollider,
  SphereCollider,
} from "./world/convex-colliders.js";
export { KinemeshPhysics, type Physics } from "./scene/drop-in.js";
export type { ContactEvent, EventType, JointEvent } from "./world/events.js";
export { Joint, type JointOptions } from "./world/joint.js";
export type { AxisOptions, MotorOptions, Spring } from "./world/joint-axes.js";
export { Vehicle, type VehicleOptions, Wheel, type WheelOptions } from "./world/vehicle.js";
export type { MeshIntersection } from "./query/intersection.js";
export type { LineOptions, Lines } from "./world/debug-render.js";
export type {
  AxisName,
  BodyType,
  Combine,
  JointType,
  ProblemKind,
  RagdollMode,
  ShapeName,
  WarningCode,
} from "./runtime/binding.js";
export type { WarningHandler } from "./runtime/warnings.js";
export { memorySize } from "./runtime/native.js";
export { Player, type PlayerEvent, type PlayerOptions } from "./query/player.js";
export { Pointers, type PointersOptions } from "./query/pointers.js";
export { Ragdoll } from "./scene/ragdoll.js";
export { RayBatch } from "./world/ray-batch.js";
export { type IntersectOptions, Raycaster, type RaycasterOptions } from "./query/raycaster.js";
export type { JointFields, PhysicsMarkup } from "./scene/physics-markup.js";
export type { Problem } from "./scene/problems.js";
export { type AddSceneOptions, ScenePhysics } from "./scene/scene-physics.js";
export { type RestoreOptions, Snapshot } from "./world/snapshot.js";
export {
  HeightfieldCollider,
  type HeightfieldOptions,
  MeshCollider,
  PlaneCollider,
} from "./world/surface-colliders.js";
export { useThree } from "./runtime/three.js";
export { TreeCache } from "./query/tree-cache.js";
export type { Hit, QueryOptions } from "./world/world-queries.js";
export type { Plugin } from "./world/plugin.js";
export { type ExplosionOptions, World, type WorldOptions } from "./world/world.js";
export type { StepHook } from "./world/step-hooks.js";
export { nextFrame } from "./mirror/frames.js";
export type { AutoUpdate } from "./mirror/scene-mirror.js";
export type { BodyContact, ContactHook, ContactTerms } from "./world/contacts.js";
export type { MaterialOptions } from "./world/material.js";
export type { PlayerTouch } from "./query/player-touches.js";
