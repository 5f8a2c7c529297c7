// The type of the physics markup that users put on objects.
import type { QuaternionLike, Vector3Like } from "three";

import type { BodyType, Combine, JointType } from "../runtime/binding.js";
import type { Axes } from "../world/body.js";
import type { ColliderOptions } from "../world/collider.js";
import type { JointOptions } from "../world/joint.js";

type Numbers<T> = T | readonly number[];

/** A Joint's options, with its points and directions in the marked object's own space. That object is body B. */
export interface JointFields extends Omit<
  JointOptions,
  "bodyA" | "bodyB" | "anchor" | "anchorB" | "axis" | "quaternion"
> {
  /** The name of the other body's object, the nearest in the tree; default the world. */
  to?: string;
  anchor?: Numbers<Vector3Like>;
  anchorB?: Numbers<Vector3Like>;
  axis?: Numbers<Vector3Like>;
  quaternion?: Numbers<QuaternionLike>;
}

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
  centerOfMass?: Numbers<Vector3Like>;
  inertia?: Numbers<Vector3Like>;
  inertiaOrientation?: Numbers<QuaternionLike>;
  localVelocity?: boolean;
  collisionGroups?: number;
  collidesWith?: number;
  sensor?: boolean;
  bullet?: boolean;
  velocity?: Numbers<Vector3Like>;
  angularVelocity?: Numbers<Vector3Like>;
  linearDamping?: number;
  angularDamping?: number;
  gravityScale?: number;
  lockPosition?: Axes;
  lockRotation?: Axes;
  ragdoll?: boolean;
  joint?: JointType | JointFields | readonly (JointType | JointFields)[];
  surfaceVelocity?: Numbers<Vector3Like>;
  oneWay?: boolean;
  oneWayTop?: Numbers<Vector3Like>;
  hasInside?: boolean;
  fluid?: number;
  flow?: Numbers<Vector3Like>;
  gravity?: Omit<
    NonNullable<ColliderOptions["gravity"]>,
    "position" | "quaternion" | "direction" | "size" | "points"
  > & {
    direction?: Numbers<Vector3Like>;
    size?: Numbers<Vector3Like>;
    /** The x, y and z of each point in turn. */
    points?: readonly number[];
  };
}
