// The entry point `kinemesh/react`, for React Three Fiber.
import "../index.js";

export {
  type ObjectRef,
  type UsePlayerOptions,
  useBody,
  usePhysicsEvent,
  usePlayer,
  useScenePhysics,
  useStep,
  useWorld,
} from "./hooks.js";
export { Physics, type PhysicsProps, type Vector3Prop } from "./physics.js";
