// Carries a body's motion over to the body that is made in its place.
import { BODY_DEF } from "../runtime/binding.js";
import { io, native } from "../runtime/native.js";
import { BODY_POSITION, BODY_ROTATION } from "../world/body-state.js";
import type { Body } from "../world/body.js";
import type { World } from "../world/world.js";

/** Two BODY_DEFs: with the pose that the body is drawn at, and with its real one, which is up to a step further on. */
export interface BodyMotion {
  readonly drawn: readonly number[];
  readonly real: Float64Array;
}

/** A pose that has been through an instance's floats is this near to what it was, as a fraction. */
const ROUNDING = 1e-5;

export function motionOf(world: World, { state }: Body): BodyMotion {
  world.flushEdits();
  native.bodyRead(world.address, state.slot);
  return { drawn: [...state.values], real: io().slice(0, BODY_DEF.SIZE) };
}

/** Gives a new body the velocity, and each part of the real pose unless the game has moved the object from where it was drawn. */
export function resumeMotion(world: World, { state }: Body, { drawn, real }: BodyMotion): void {
  native.bodyRead(world.address, state.slot);
  const made = io().slice(0, BODY_DEF.SIZE);
  const isAsDrawn = (field: number, length: number, sign: number): boolean =>
    made
      .subarray(field, field + length)
      .every((value, i) => Math.abs(value - sign * drawn[field + i]) <= ROUNDING * (1 + Math.abs(value)));
  const resume = (field: number, length: number): void => {
    native.bodyRead(world.address, state.slot);
    io().set(real.subarray(field, field + length), field);
    native.bodyWrite(world.address, world.mirror.scene, state.slot, field);
  };
  if (isAsDrawn(BODY_POSITION, 3, 1)) resume(BODY_POSITION, 3);
  if (isAsDrawn(BODY_ROTATION, 4, 1) || isAsDrawn(BODY_ROTATION, 4, -1)) resume(BODY_ROTATION, 4);
  resume(BODY_DEF.velocity, 3);
  resume(BODY_DEF.angularVelocity, 3);
}
