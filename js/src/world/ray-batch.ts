// RayBatch, which casts many rays through arrays that are allocated once.
import { Arena } from "../runtime/arena.js";
import { integer } from "../runtime/arguments.js";
import { HIT, RAY } from "../runtime/binding.js";
import { lastError } from "../runtime/errors.js";
import { heap, native, scratchIndex } from "../runtime/native.js";

/** Rays are sent to native code this many at a time, which bounds the memory that a batch needs there. */
const CHUNK = 1024;

/** The last native error, with the index of the ray that it names counted from the start of the batch. */
function errorInChunk(first: number): RangeError {
  const { message, code } = lastError();
  const located = message.replace(/^(rays\[(\d+)\]: )?/, (_, __, index = "0") => `rays[${first + Number(index)}]: `);
  return Object.assign(new RangeError(located), { code });
}

/** Many rays and their hits, in arrays that are allocated once. `Target` is the type of what the rays hit. */
export class RayBatch<Target> {
  /** The inputs, with three numbers for each ray. A direction may have any length but zero. */
  readonly origins: Float64Array;
  readonly directions: Float32Array;
  /** Null for a miss, whose distance is Infinity. */
  readonly targets: (Target | null)[];
  readonly distances: Float32Array;
  /** In world space, and facing the ray. */
  readonly normals: Float32Array;
  /** -1 on anything but a triangle. */
  readonly triangles: Int32Array;
  readonly instances: Uint32Array;
  /** On a SkinnedMesh, the index in its skeleton of the bone that has the most weight at the point. */
  readonly bones: Uint16Array;

  constructor(readonly count: number) {
    integer("RayBatch: count", count, 0, 1e8);
    this.origins = new Float64Array(3 * count);
    this.directions = new Float32Array(3 * count);
    this.targets = new Array<Target | null>(count).fill(null);
    this.distances = new Float32Array(count);
    this.normals = new Float32Array(3 * count);
    this.triangles = new Int32Array(count);
    this.instances = new Uint32Array(count);
    this.bones = new Uint16Array(count);
  }

  /** @internal Finds the closest hit of every ray, with the filter of the last `native.queryBegin`. */
  cast(maxDistance: number, targetOf: (slot: number) => Target | null): void {
    Arena.use((arena) => {
      const rays = arena.allocate(Float64Array.BYTES_PER_ELEMENT * RAY.SIZE * CHUNK);
      for (let first = 0; first < this.count; first += CHUNK) {
        const count = Math.min(this.count - first, CHUNK);
        this.#write(rays >>> 3, first, count, maxDistance);
        if (native.queryCastMany(rays, count) < 0) throw errorInChunk(first);
        this.#read(first, count, targetOf);
      }
    });
  }

  #write(at: number, first: number, count: number, maxDistance: number): void {
    const { f64 } = heap();
    for (let from = 3 * first; from < 3 * (first + count); from += 3, at += RAY.SIZE) {
      for (let axis = 0; axis < 3; axis++) {
        f64[at + RAY.origin + axis] = this.origins[from + axis];
        f64[at + RAY.direction + axis] = this.directions[from + axis];
      }
      f64[at + RAY.maxDistance] = maxDistance;
    }
  }

  #read(first: number, count: number, targetOf: (slot: number) => Target | null): void {
    const { f64 } = heap();
    let lastSlot = 0;
    let target: Target | null = null;
    for (let i = first, at = scratchIndex(); i < first + count; i++, at += HIT.SIZE) {
      const slot = f64[at + HIT.target];
      if (slot && slot !== lastSlot) target = targetOf((lastSlot = slot));
      this.targets[i] = slot ? target : null;
      this.distances[i] = slot ? f64[at + HIT.distance] : Infinity;
      this.triangles[i] = slot ? f64[at + HIT.triangle] : -1;
      this.instances[i] = f64[at + HIT.instance];
      this.bones[i] = f64[at + HIT.boneIndex];
      for (let axis = 0; axis < 3; axis++) this.normals[3 * i + axis] = f64[at + HIT.normal + axis];
    }
  }
}
