// The ray casts, shape casts, overlaps and closest-point queries of World, which are against its colliders.
import type { QuaternionLike, Vector3, Vector3Like } from "three";

import {
  NO_OPTIONS,
  flag,
  knownOptions,
  list,
  mask,
  number,
  writeQuaternion,
  writeVector,
  wrongType,
} from "../runtime/arguments.js";
import { CAST_MODE, HIT, POINT_QUERY, POSE, type Pointer, QUERY_FLAG, RAY, SWEEP } from "../runtime/binding.js";
import { checkCount } from "../runtime/errors.js";
import { io, native } from "../runtime/native.js";
import { readHits, reserveSlotList, setListedSlot } from "../runtime/query-buffers.js";
import type { SlotTable } from "../runtime/slots.js";
import { three } from "../runtime/three.js";
import { Body } from "./body.js";
import { type Attachment, Collider } from "./collider.js";
import { RayBatch } from "./ray-batch.js";

export interface Hit {
  body: Body;
  collider: Collider;
  /** On the surface that was hit, in world space. */
  point: Vector3;
  /** Faces the ray, shape or point of the query. */
  normal: Vector3;
  /** Negative in an overlap, or for a point inside a solid. */
  distance: number;
  /** The triangle's index in a mesh's geometry or a heightfield; otherwise -1. */
  triangle: number;
  /** Of that triangle; see `setMaterials`. */
  material: number;
}

export interface QueryOptions {
  /** Metres; default unlimited. */
  maxDistance?: number;
  /** Only colliders that are in one of these groups. */
  groups?: number;
  /** Bodies to pass through. */
  exclude?: readonly Body[];
  /** Whether sensors are hit too; default false. */
  sensors?: boolean;
}

const OPTIONS = ["maxDistance", "groups", "exclude", "sensors"];
const NO_BODIES: readonly Body[] = [];

function readHit(slots: SlotTable, numbers: Float64Array, at: number): Hit | null {
  const attachment = slots.ownerOf<Attachment>(numbers[at + HIT.target]);
  const { Vector3 } = three();
  return (
    attachment && {
      body: attachment.body,
      collider: attachment.collider,
      point: new Vector3().fromArray(numbers, at + HIT.point),
      normal: new Vector3().fromArray(numbers, at + HIT.normal),
      distance: numbers[at + HIT.distance],
      triangle: numbers[at + HIT.triangle],
      material: numbers[at + HIT.material],
    }
  );
}

function withShapeOf<T>(name: string, collider: Collider, work: (shape: number) => T): T {
  if (!(collider instanceof Collider))
    throw wrongType(`${name}: shape`, collider, "a convex collider, such as a SphereCollider");
  return collider.withShape(work);
}

/** Queries against a world's colliders. They reflect a change at once, with no step. */
export abstract class WorldQueries {
  /** @internal */
  abstract readonly slots: SlotTable;
  /** @internal Applies pending edits and returns the native world. Throws if the world is disposed of. */
  protected abstract ready(): Pointer<"km_world">;

  #hitsOf(count: number): Hit[] {
    return readHits(checkCount(count), (numbers, at) => readHit(this.slots, numbers, at));
  }

  /** Sets up the native query's filter, and returns the distance limit. */
  #begin(name: string, options: QueryOptions): number {
    const world = this.ready();
    knownOptions(name, options, OPTIONS);
    const exclude = list("exclude", options.exclude ?? NO_BODIES);
    const address = reserveSlotList(exclude.length);
    for (let i = 0; i < exclude.length; i++) {
      if (!(exclude[i] instanceof Body)) throw wrongType(`${name}: exclude[${i}]`, exclude[i], "a Body");
      setListedSlot(i, exclude[i].world?.address === world ? exclude[i].state.slot : 0);
    }
    const sensors = flag("sensors", options.sensors ?? false) ? QUERY_FLAG.sensors : 0;
    native.queryBegin(0, world, address, exclude.length, mask("groups", options.groups ?? -1), 0, 0, sensors);
    return number("maxDistance", options.maxDistance ?? Infinity);
  }

  /** Begins a query, and writes a RAY record at `at` in `io`. */
  #writeRay(name: string, origin: Vector3Like, direction: Vector3Like, options: QueryOptions, at = 0): void {
    const maxDistance = this.#begin(name, options);
    writeVector("origin", origin, io(), at + RAY.origin);
    writeVector("direction", direction, io(), at + RAY.direction);
    io()[at + RAY.maxDistance] = maxDistance;
  }

  /** The first surface along a ray, from either side. */
  castRay(origin: Vector3Like, direction: Vector3Like, options: QueryOptions = NO_OPTIONS): Hit | null {
    this.#writeRay("castRay", origin, direction, options);
    return this.#hitsOf(native.queryCast(CAST_MODE.closest))[0] ?? null;
  }

  /** Whether a ray hits anything. */
  isRayBlocked(origin: Vector3Like, direction: Vector3Like, options: QueryOptions = NO_OPTIONS): boolean {
    this.#writeRay("isRayBlocked", origin, direction, options);
    return this.#hitsOf(native.queryCast(CAST_MODE.any)).length > 0;
  }

  /** Every hit along a ray, nearest first. */
  castRayAll(origin: Vector3Like, direction: Vector3Like, options: QueryOptions = NO_OPTIONS): Hit[] {
    this.#writeRay("castRayAll", origin, direction, options);
    return this.#hitsOf(native.queryCast(CAST_MODE.all));
  }

  /** Fills in the closest hit of each ray. */
  castRays(batch: RayBatch<Body>, options: QueryOptions = NO_OPTIONS): void {
    if (!(batch instanceof RayBatch)) throw wrongType("castRays: batch", batch, "a RayBatch");
    batch.cast(this.#begin("castRays", options), (slot) => this.slots.ownerOf<Attachment>(slot)?.body ?? null);
  }

  /**
   * Shape cast: the first hit of a convex collider's shape moving along a direction. Only the collider's shape is used.
   */
  sweep(
    shape: Collider,
    position: Vector3Like,
    quaternion: QuaternionLike,
    direction: Vector3Like,
    options: QueryOptions = NO_OPTIONS,
  ): Hit | null {
    return withShapeOf("sweep", shape, (address) => {
      this.#writeRay("sweep", position, direction, options, SWEEP.ray);
      writeQuaternion("quaternion", quaternion, io(), SWEEP.rotation);
      return this.#hitsOf(native.querySweep(address))[0] ?? null;
    });
  }

  /** Each collider that a convex collider's shape overlaps, deepest first. */
  overlaps(
    shape: Collider,
    position: Vector3Like,
    quaternion: QuaternionLike,
    options: QueryOptions = NO_OPTIONS,
  ): Hit[] {
    return withShapeOf("overlaps", shape, (address) => {
      this.#begin("overlaps", options);
      writeVector("position", position, io(), POSE.position);
      writeQuaternion("quaternion", quaternion, io(), POSE.rotation);
      return this.#hitsOf(native.queryOverlaps(address));
    });
  }

  /** The nearest point on any collider. */
  closestPoint(point: Vector3Like, options: QueryOptions = NO_OPTIONS): Hit | null {
    const maxDistance = this.#begin("closestPoint", options);
    writeVector("point", point, io(), POINT_QUERY.point);
    io()[POINT_QUERY.maxDistance] = maxDistance;
    return this.#hitsOf(native.queryClosestPoint())[0] ?? null;
  }
}
