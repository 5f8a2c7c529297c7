// The entry point `kinemesh`: the core with three.js already injected, and the classes that import three.js directly.
import "./runtime/inject-three.js";

export * from "./core.js";
export { DebugLines } from "./world/debug-lines.js";
export { GLTFPhysics } from "./scene/gltf-physics.js";
