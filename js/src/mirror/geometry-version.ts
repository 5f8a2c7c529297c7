// Detects changes to the triangles that a mesh draws.
import type { BufferGeometry, Mesh } from "three";

import { type Attribute, positionOf, versionOf } from "./geometry.js";

/** A number that changes whenever a geometry's skin or morph targets are edited, given or taken away. */
function deformationVersion({ attributes: { skinIndex, skinWeight }, morphAttributes }: BufferGeometry): number {
  let sum = skinIndex && skinWeight ? 1 + versionOf(skinIndex) + versionOf(skinWeight) : 0;
  for (let i = 0; i < (morphAttributes.position?.length ?? 0); i++)
    sum += 1 + versionOf(morphAttributes.position?.[i] as Attribute);
  return sum;
}

/** The state of a mesh's geometry when it was uploaded, to detect later changes. */
export class GeometryVersion {
  readonly #position: Attribute | undefined;
  readonly #index: Attribute | null;
  readonly #positionVersion: number;
  readonly #indexVersion: number;
  readonly #start: number;
  readonly #count: number;
  readonly #deformationVersion: number;
  /** The morph weights that are in the upload itself. Only merged primitives have theirs there. */
  readonly #weights: readonly number[] | undefined;
  /** The start and count of each group that has a material, or null for a mesh with one material. */
  readonly #groups: readonly number[] | null;

  constructor({ geometry, material, morphTargetInfluences }: Mesh, isMerged: boolean) {
    this.#groups = Array.isArray(material)
      ? geometry.groups.flatMap(({ start, count, materialIndex = 0 }) => [start, material[materialIndex] ? count : 0])
      : null;
    this.#deformationVersion = deformationVersion(geometry);
    this.#position = positionOf(geometry);
    this.#index = geometry.index;
    this.#positionVersion = this.#position ? versionOf(this.#position) : 0;
    this.#indexVersion = geometry.index?.version ?? 0;
    this.#start = geometry.drawRange.start;
    this.#count = geometry.drawRange.count;
    this.#weights = isMerged ? morphTargetInfluences?.slice() : undefined;
  }

  #hasSameGroups({ geometry: { groups }, material }: Mesh): boolean {
    const seen = this.#groups;
    if (!seen || !Array.isArray(material)) return !seen && !Array.isArray(material);
    let same = seen.length === 2 * groups.length;
    for (let i = 0; same && i < groups.length; i++) {
      const { start, count, materialIndex = 0 } = groups[i];
      same = seen[2 * i] === start && seen[2 * i + 1] === (material[materialIndex] ? count : 0);
    }
    return same;
  }

  matches(mesh: Mesh): boolean {
    const { geometry } = mesh;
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
      if (!Object.is(mesh.morphTargetInfluences?.[i], this.#weights[i])) return false;
    return this.#hasSameGroups(mesh);
  }
}
