// The functions that run before each fixed step. While there are any, the world takes an update's steps one at a time,
// and native code forgets forces after each. So those that were applied for the whole update are applied again here.
import { wrongType } from "../runtime/arguments.js";
import { LOAD, type Pointer } from "../runtime/binding.js";
import { io, native } from "../runtime/native.js";
import type { Body } from "./body.js";

/** Receives the seconds that the step will simulate. */
export type StepHook = (timeStep: number) => void;

interface Force {
  body: Body;
  isAngular: boolean;
  hasPoint: boolean;
  /** A LOAD record. */
  load: Float64Array;
}

/** @internal */
export class StepHooks {
  /** Copied on write, so that a hook may add and remove hooks. */
  #entries: readonly { hook: StepHook }[] = [];
  #forces: Force[] = [];
  #isBetweenSteps = false;

  get isEmpty(): boolean {
    return this.#entries.length === 0;
  }

  add(hook: StepHook): () => void {
    if (typeof hook !== "function") throw wrongType("addStepHook: hook", hook, "a function");
    const entry = { hook };
    this.#entries = [...this.#entries, entry];
    return () => void (this.#entries = this.#entries.filter((other) => other !== entry));
  }

  /** Records the force in `io`, which has just been applied, unless it is for one step alone. */
  noteForce(body: Body, isAngular: boolean, hasPoint: boolean): void {
    if (this.isEmpty || this.#isBetweenSteps) return;
    this.#forces.push({ body, isAngular, hasPoint, load: io().slice(0, LOAD.SIZE) });
  }

  /** Runs the hooks for one of an update's steps. `world.address` becomes 0 if a hook disposes of the world. */
  run(world: { readonly address: Pointer<"km_world">; readonly timeStep: number }, isFirst: boolean): void {
    this.#isBetweenSteps = true;
    for (let i = 0; !isFirst && i < this.#forces.length; i++) {
      const { body, isAngular, hasPoint, load } = this.#forces[i];
      io().set(load);
      if (body.world === world) native.bodyApplyLoad(world.address, body.state.slot, false, isAngular, hasPoint);
    }
    const entries = this.#entries;
    for (let i = 0; i < entries.length && world.address; i++) entries[i].hook(world.timeStep);
  }

  endUpdate(): void {
    this.#isBetweenSteps = false;
    this.#forces.length = 0;
  }
}
