// The type of the physics markup that users put on objects.
import type { QuaternionLike, Vector3Like } from "three";

import type { BodyType, Combine } from "../runtime/binding.js";
import type { Axes } from "../world/body.js";

/** The fields of `userData.physics`. docs/markup.md gives their meanings. */
export interface PhysicsMarkup {
  mass?: number;
  type?: BodyType;
  density?: number;
  collider?:
    | "box"
    | "sphere"
    | "capsule"
    | "cylinder"
    | "cone"
    | "convex"
    | "decompose"
    | "mesh"
    | "heightfield"
    | "plane"
    | "none";
  exact?: boolean;
  part?: boolean;
  tolerance?: number;
  margin?: number;
  friction?: number;
  restitution?: number;
  rollingResistance?: number;
  staticFriction?: number;
  frictionCombine?: Combine;
  restitutionCombine?: Combine;
  centerOfMass?: Vector3Like | readonly number[];
  inertia?: Vector3Like | readonly number[];
  inertiaOrientation?: QuaternionLike | readonly number[];
  localVelocity?: boolean;
  collisionGroups?: number;
  collidesWith?: number;
  sensor?: boolean;
  bullet?: boolean;
  velocity?: Vector3Like | readonly number[];
  angularVelocity?: Vector3Like | readonly number[];
  linearDamping?: number;
  angularDamping?: number;
  gravityScale?: number;
  lockPosition?: Axes;
  lockRotation?: Axes;
  ragdoll?: boolean;
  surfaceVelocity?: Vector3Like | readonly number[];
  oneWay?: boolean;
  oneWayTop?: Vector3Like | readonly number[];
  hasInside?: boolean;
  fluid?: number;
  flow?: Vector3Like | readonly number[];
}
