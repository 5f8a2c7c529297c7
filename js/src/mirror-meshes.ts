// A native scene's copies of geometries, shared between the objects that draw them.
import type { BufferGeometry, Mesh } from "three";

import { Arena } from "./arena.js";
import { type Attribute, joinTriangles, positionOf, readTriangles, versionOf } from "./geometry.js";
import type { BlockMap } from "./level/block-map.js";
import { check, native } from "./native.js";
import { giveSlot, takeSlot } from "./slots.js";

/** What one geometry was when it was copied. */
class Source {
  readonly #position: Attribute | undefined;
  readonly #index: Attribute | null;
  readonly #positionVersion: number;
  readonly #indexVersion: number;
  readonly #start: number;
  readonly #count: number;
  readonly weights: readonly number[] | undefined;

  constructor({ geometry, morphTargetInfluences }: Mesh) {
    this.#position = positionOf(geometry);
    this.#index = geometry.index;
    this.#positionVersion = this.#position ? versionOf(this.#position) : 0;
    this.#indexVersion = geometry.index?.version ?? 0;
    this.#start = geometry.drawRange.start;
    this.#count = geometry.drawRange.count;
    this.weights = morphTargetInfluences?.slice();
  }

  matches({ geometry, morphTargetInfluences }: Mesh): boolean {
    const position = positionOf(geometry);
    const { index, drawRange } = geometry;
    if (
      position !== this.#position ||
      index !== this.#index ||
      drawRange.start !== this.#start ||
      drawRange.count !== this.#count
    )
      return false;
    if ((position && versionOf(position) !== this.#positionVersion) || (index && index.version !== this.#indexVersion))
      return false;
    if (!morphTargetInfluences || !this.weights) return morphTargetInfluences === this.weights;
    for (let i = 0; i < this.weights.length; i++) if (morphTargetInfluences[i] !== this.weights[i]) return false;
    return true;
  }
}

export class MeshCopy {
  /** 0 if there was nothing to copy. */
  slot = 0;
  users = 0;
  readonly sources: Source[];

  constructor(parts: readonly Mesh[]) {
    this.sources = parts.map((part) => new Source(part));
  }

  matches(parts: readonly Mesh[]): boolean {
    if (parts.length !== this.sources.length) return false;
    for (let i = 0; i < parts.length; i++) if (!this.sources[i].matches(parts[i])) return false;
    return true;
  }
}

export class MeshCopies {
  readonly #latest = new WeakMap<BufferGeometry, MeshCopy>();

  constructor(private readonly scene: number) {}

  /** A geometry that cannot be read gives an empty copy, and its fault is reported once. */
  take(parts: readonly Mesh[], report: (fault: string) => void): MeshCopy {
    let copy = this.#latest.get(parts[0].geometry);
    if (!copy || copy.users === 0 || !copy.matches(parts)) {
      copy = new MeshCopy(parts);
      this.#latest.set(parts[0].geometry, copy);
      try {
        this.#upload(
          copy,
          parts.filter((part) => positionOf(part.geometry)),
        );
      } catch (error) {
        report((error as Error).message);
      }
    }
    copy.users++;
    return copy;
  }

  give(copy: MeshCopy | null): void {
    if (!copy || --copy.users > 0 || !copy.slot) return;
    native.meshRemove(this.scene, copy.slot);
    giveSlot(copy.slot);
  }

  #upload(copy: MeshCopy, parts: readonly Mesh[]): void {
    if (parts.length === 0) return;
    const { positions, indices } = joinTriangles(
      parts.map((part) => readTriangles("geometry", part.geometry, part.morphTargetInfluences)),
    );
    const slot = takeSlot(copy);
    try {
      Arena.use((arena) =>
        check(
          native.meshAdd(
            this.scene,
            slot,
            arena.copy(positions),
            positions.length / 3,
            arena.copy(indices),
            indices?.length ?? 0,
            (parts[0] as Partial<BlockMap>).voxels ?? 0,
          ),
        ),
      );
      copy.slot = slot;
    } finally {
      if (!copy.slot) giveSlot(slot);
    }
  }
}
