// The entry point `kinemesh/query`: rays and the player, with a module that leaves out the dynamics. The classes are those
// of `kinemesh`, whose module takes over if that is imported too.
import { packed } from "../binary/queries.js";
import "../runtime/inject-three.js";
import { loadModule } from "../runtime/native.js";

loadModule("queries", packed);

export { nextFrame } from "../mirror/frames.js";
export type { AutoUpdate } from "../mirror/scene-mirror.js";
export { memorySize } from "../runtime/native.js";
export { RayBatch } from "../world/ray-batch.js";
export type { MeshIntersection } from "./intersection.js";
export { Player, type PlayerEvent, type PlayerOptions } from "./player.js";
export type { PlayerTouch } from "./player-touches.js";
export { Pointers, type PointersOptions } from "./pointers.js";
export { type IntersectOptions, Raycaster, type RaycasterOptions } from "./raycaster.js";
export { TreeCache } from "./tree-cache.js";
