// The hooks through which ScenePhysics, players, vehicles and users' own code take part in a world's life cycle.
import type { World } from "./world.js";

/** An extension that is disposed of with its world. Its hooks run before and after each `step` or `update`. */
export interface Plugin {
  attach?(world: World): void;
  beforeStep?(): void;
  afterStep?(): void;
  dispose?(): void;
  /** @internal Pins the plug-in's objects in the native scene for a snapshot. Returns the function that unpins them. */
  pin?(): () => void;
  /** @internal Binds objects to bodies again, after a restore in which bodies have come or gone. */
  rebind?(): void;
  /** @internal Syncs objects and bodies with each other, after step hooks, before a save or a restore, and after a restore. */
  syncObjects?(restored: boolean): void;
}
