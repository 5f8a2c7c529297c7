import { BufferAttribute, BufferGeometry, Matrix4, Quaternion, Ray, Vector2, Vector3 } from "three";

import { useThree } from "./three.js";

useThree({ BufferAttribute, BufferGeometry, Matrix4, Quaternion, Ray, Vector2, Vector3 });

export * from "./core.js";
export { DebugLines } from "./debug-lines.js";
export { GLTFPhysics } from "./gltf-physics.js";
