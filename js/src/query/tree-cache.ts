// TreeCache, which builds and limits the per-mesh bounding volume hierarchies of a mirror.
import type { Object3D } from "three";

import { type SceneMirror, sharedMirror } from "../mirror/scene-mirror.js";
import { NO_OPTIONS, integer, knownOptions, number, object3D } from "../runtime/arguments.js";
import { check, checkCount } from "../runtime/errors.js";
import { native } from "../runtime/native.js";
import { isWorld } from "../world/is-world.js";
import type { World } from "../world/world.js";

/** The triangles that are built over between two looks at the clock. */
const SLICE = 1024;

/**
 * The bounding volume hierarchies that rays and players need, each built when a query first reaches its mesh. Above a
 * soft limit, those that have not been used for 2,000 moves are freed.
 */
export class TreeCache {
  /** With a world, the cache of that world's players; otherwise the cache that rays and all other players share. */
  constructor(private readonly world?: World) {
    if (world !== undefined && !isWorld(world)) throw new TypeError("TreeCache: world must be a World");
  }

  #mirror(): SceneMirror {
    this.world?.ready();
    return this.world?.mirror ?? sharedMirror();
  }

  /** The size of the trees, in bytes. */
  get size(): number {
    return native.sceneCacheSize(this.#mirror().scene) >>> 0;
  }

  /** The soft limit, in bytes; default 32 MiB. */
  get limit(): number {
    return native.sceneCacheLimit(this.#mirror().scene) >>> 0;
  }
  set limit(bytes: number) {
    native.sceneSetCacheLimit(this.#mirror().scene, integer("TreeCache: limit", bytes, 0, 2 ** 32 - 1));
  }

  /**
   * Builds the trees at and under an object now, so that no query has to. With `milliseconds`, it stops after about
   * that long, and the next call goes on from there. Returns whether all are built.
   */
  prepare(object: Object3D, options: { milliseconds?: number } = NO_OPTIONS): boolean {
    knownOptions("prepare", options, ["milliseconds"]);
    const milliseconds = number("prepare: milliseconds", options.milliseconds ?? Infinity);
    if (!(milliseconds >= 0)) throw new RangeError(`prepare: milliseconds is ${milliseconds}; it must be 0 or more`);
    const end = performance.now() + milliseconds;
    const mirror = this.#mirror();
    mirror.beginPass();
    const { slot } = mirror.syncSubtree(object3D("prepare: object", object));
    if (milliseconds === Infinity) {
      check(native.scenePrepare(mirror.scene, slot));
      return true;
    }
    do if (checkCount(native.scenePrepareSlice(mirror.scene, slot, SLICE))) return true;
    while (performance.now() < end);
    return false;
  }
}
