// The base class of Joint and Vehicle, which tracks whether one is in a world and which bodies it is on.
import { type Pointer, STATUS } from "../runtime/binding.js";
import { check } from "../runtime/errors.js";
import type { Body } from "./body.js";
import type { World } from "./world.js";

/** A joint or a vehicle. It is removed with any of its bodies. */
export abstract class Constraint {
  readonly userData: Record<string, unknown> = {};
  /** @internal */
  slot = 0;
  #world: World | null = null;
  readonly #name: string;
  readonly #bodies: readonly Body[];

  /** @internal */
  protected constructor(name: string, bodies: readonly Body[]) {
    this.#name = name;
    this.#bodies = bodies;
  }

  /** Null until it is added to a world, and after it is removed. */
  get world(): World | null {
    return this.#world;
  }

  /** Removes it from its world, if it is in one. It may be added again. */
  remove(): void {
    if (!this.#world) return;
    this.#world.checkUnlocked();
    this.destroy(this.#world.address);
    this.onRemoved();
  }

  /** @internal Called once the native world no longer has the constraint. */
  onRemoved(): void {
    this.#world?.slots.free(this.slot);
    for (const body of this.#bodies) body.constraints?.delete(this);
    this.#world?.registry.markChanged();
    this.#world = null;
  }

  /** @internal Called once the native world has the constraint, in `slot`. */
  onAdded(world: World): void {
    this.#world = world;
    world.registry.markChanged();
    for (const body of this.#bodies) (body.constraints ??= new Set()).add(this);
  }

  /** @internal */
  addTo(world: World): this {
    const address = world.ready();
    if (this.#world) throw new Error(`${this.#name}: it is in a world already`);
    if (this.#bodies.some((body) => body.world !== world))
      throw new Error(`${this.#name}: add each body to this world first`);
    this.slot = world.slots.allocate(this);
    const status = this.create(address);
    if (status !== STATUS.OK) world.slots.free(this.slot);
    check(status);
    this.onAdded(world);
    return this;
  }

  /** @internal */
  worldAddress(): Pointer<"km_world"> {
    if (!this.#world) throw new Error(`${this.#name}: it is in no world; it may have gone with a body`);
    return this.#world.ready();
  }

  /** @internal Reloads the definition from the native world. */
  abstract read(world: Pointer<"km_world">): void;
  /** @internal Makes the native constraint in `slot`, and returns the status. */
  protected abstract create(world: Pointer<"km_world">): number;
  /** @internal */
  protected abstract destroy(world: Pointer<"km_world">): void;
}
