// Uploads geometries to a native scene, and shares each upload between the objects that draw it.
import type { BufferGeometry, Mesh } from "three";

import { Arena } from "../runtime/arena.js";
import type { Pointer } from "../runtime/binding.js";
import { check } from "../runtime/errors.js";
import { native } from "../runtime/native.js";
import { allocateSlot, freeSlot } from "../runtime/slots.js";
import { isBlockMap } from "./block-map-like.js";
import {
  type Attribute,
  firstCorner,
  joinTriangles,
  positionOf,
  readInfluences,
  readMorphOffsets,
  readTriangles,
  versionOf,
} from "./geometry.js";

/** A number that changes whenever a geometry's skin or morph targets are edited, given or taken away. */
function deformationVersion({ attributes: { skinIndex, skinWeight }, morphAttributes }: BufferGeometry): number {
  let sum = skinIndex && skinWeight ? 1 + versionOf(skinIndex) + versionOf(skinWeight) : 0;
  for (let i = 0; i < (morphAttributes.position?.length ?? 0); i++)
    sum += 1 + versionOf(morphAttributes.position?.[i] as Attribute);
  return sum;
}

/** The state of a mesh's geometry when it was uploaded, to detect later changes. */
class GeometryVersion {
  readonly #position: Attribute | undefined;
  readonly #index: Attribute | null;
  readonly #positionVersion: number;
  readonly #indexVersion: number;
  readonly #start: number;
  readonly #count: number;
  readonly #deformationVersion: number;
  /** The morph weights that are in the upload itself. Only merged primitives have theirs there. */
  readonly #weights: readonly number[] | undefined;

  constructor({ geometry, morphTargetInfluences }: Mesh, isMerged: boolean) {
    this.#deformationVersion = deformationVersion(geometry);
    this.#position = positionOf(geometry);
    this.#index = geometry.index;
    this.#positionVersion = this.#position ? versionOf(this.#position) : 0;
    this.#indexVersion = geometry.index?.version ?? 0;
    this.#start = geometry.drawRange.start;
    this.#count = geometry.drawRange.count;
    this.#weights = isMerged ? morphTargetInfluences?.slice() : undefined;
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
    if (deformationVersion(geometry) !== this.#deformationVersion) return false;
    for (let i = 0; this.#weights && i < this.#weights.length; i++)
      if (morphTargetInfluences?.[i] !== this.#weights[i]) return false;
    return true;
  }
}

/** One upload: a mesh's geometry, or the merged geometries of several primitives. */
export class NativeMesh {
  /** 0 if there was nothing to upload. */
  slot = 0;
  refCount = 0;
  morphCount = 0;
  hasSkinWeights = false;
  readonly versions: GeometryVersion[];

  constructor(parts: readonly Mesh[]) {
    this.versions = parts.map((part) => new GeometryVersion(part, parts.length > 1));
  }

  matches(parts: readonly Mesh[]): boolean {
    if (parts.length !== this.versions.length) return false;
    for (let i = 0; i < parts.length; i++) if (!this.versions[i].matches(parts[i])) return false;
    return true;
  }
}

export class MeshCache {
  readonly #latest = new WeakMap<BufferGeometry, NativeMesh>();

  constructor(private readonly scene: Pointer<"km_scene">) {}

  /**
   * Returns a reference to the upload of `parts`. A geometry that cannot be read gives an empty mesh, and is reported
   * once.
   */
  acquire(parts: readonly Mesh[], report: (message: string) => void): NativeMesh {
    let mesh = this.#latest.get(parts[0].geometry);
    if (!mesh || mesh.refCount === 0 || !mesh.matches(parts)) {
      mesh = new NativeMesh(parts);
      this.#latest.set(parts[0].geometry, mesh);
      try {
        this.#upload(
          mesh,
          parts.filter((part) => positionOf(part.geometry)),
        );
      } catch (error) {
        report((error as Error).message);
      }
    }
    mesh.refCount++;
    return mesh;
  }

  release(mesh: NativeMesh | null): void {
    if (!mesh || --mesh.refCount > 0 || !mesh.slot) return;
    native.meshRemove(this.scene, mesh.slot);
    freeSlot(mesh.slot);
  }

  #upload(mesh: NativeMesh, parts: readonly Mesh[]): void {
    if (parts.length === 0) return;
    const { positions, indices } = joinTriangles(
      parts.map((part) =>
        readTriangles("geometry", part.geometry, mesh.versions.length > 1 ? part.morphTargetInfluences : undefined),
      ),
    );
    const slot = allocateSlot(mesh);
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
            isBlockMap(parts[0]) ? parts[0].voxels : 0,
          ),
        ),
      );
      mesh.slot = slot;
    } finally {
      if (!mesh.slot) freeSlot(slot);
    }
    if (mesh.versions.length === 1 && !isBlockMap(parts[0]))
      this.#uploadDeformations(mesh, parts[0].geometry, positions.length / 3);
  }

  // A geometry with no index has been uploaded from the start of its draw range.
  #uploadDeformations(mesh: NativeMesh, geometry: BufferGeometry, count: number): void {
    const first = geometry.index ? 0 : firstCorner(geometry);
    const { skinIndex, skinWeight } = geometry.attributes;
    if (skinIndex && skinWeight) {
      const bones = readInfluences(skinIndex, first, new Uint16Array(4 * count));
      const weights = readInfluences(skinWeight, first, new Float32Array(4 * count));
      Arena.use((arena) =>
        check(native.meshSetSkinWeights(this.scene, mesh.slot, arena.copy(bones), arena.copy(weights), count)),
      );
      mesh.hasSkinWeights = true;
    }
    for (const target of geometry.morphAttributes.position ?? []) {
      const offsets = readMorphOffsets(geometry, target).subarray(3 * first, 3 * (first + count));
      Arena.use((arena) =>
        check(native.meshAddMorphTarget(this.scene, mesh.slot, arena.copy(offsets), offsets.length / 3)),
      );
      mesh.morphCount++;
    }
  }
}
