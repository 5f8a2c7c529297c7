// Holds the three.js classes that the package constructs. They are injected and not imported, because a worker cannot
// see its page's import map.
import type * as THREE from "three";

export type ThreeClasses = Pick<
  typeof THREE,
  "BufferAttribute" | "BufferGeometry" | "Matrix4" | "Quaternion" | "Ray" | "Vector2" | "Vector3"
> &
  Partial<Pick<typeof THREE, "Layers">>;

let given: ThreeClasses | undefined;

/** Needed only with `kinemesh/core`, which imports nothing: pass it the three.js module first. */
export function useThree(classes: ThreeClasses): void {
  given = classes;
}

export function three(): ThreeClasses {
  if (!given) throw new Error('Kinemesh: call useThree(THREE) first, or import from "kinemesh"');
  return given;
}
