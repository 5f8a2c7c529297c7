// Copies triangles into packed arrays: those that a BufferGeometry draws, and those of a native geometry.
import type { BufferAttribute, BufferGeometry, InterleavedBufferAttribute, Mesh } from "three";

import { wrongType } from "../runtime/arguments.js";
import { GEOMETRY } from "../runtime/binding.js";
import { heap } from "../runtime/native.js";

export type Attribute = BufferAttribute | InterleavedBufferAttribute;

export interface Triangles {
  positions: Float32Array;
  /** Null means that the positions are used in order. */
  indices: Uint32Array | null;
}

export const positionOf = (geometry: BufferGeometry | undefined): Attribute | undefined =>
  geometry?.attributes?.position;

export const versionOf = (attribute: Attribute): number => ("data" in attribute ? attribute.data : attribute).version;

/** The start of the draw range, as an offset into the index or the positions. */
export const firstCorner = (geometry: BufferGeometry): number => Math.max(geometry.drawRange.start, 0);

// The attribute's getters undo interleaving, normalising and half floats.
export function readPositions(attribute: Attribute): Float32Array {
  const { array, count, itemSize } = attribute;
  if (array instanceof Float32Array && itemSize === 3 && !("data" in attribute)) return array.slice(0, 3 * count);
  const positions = new Float32Array(3 * count);
  for (let i = 0; i < count; i++) {
    positions[3 * i] = attribute.getX(i);
    positions[3 * i + 1] = attribute.getY(i);
    positions[3 * i + 2] = itemSize > 2 ? attribute.getZ(i) : 0;
  }
  return positions;
}

/** How far a morph target moves each vertex. */
export function readMorphOffsets(geometry: BufferGeometry, target: Attribute): Float32Array {
  const offsets = readPositions(target);
  const base = geometry.morphTargetsRelative ? null : readPositions(positionOf(geometry) as Attribute);
  for (let i = 0; base && i < offsets.length; i++) offsets[i] -= base[i];
  return offsets;
}

function morph(positions: Float32Array, geometry: BufferGeometry, weights: readonly number[]): void {
  geometry.morphAttributes.position?.forEach((target, which) => {
    if (!weights[which]) return;
    const offsets = readMorphOffsets(geometry, target);
    for (let i = 0; i < positions.length; i++) positions[i] += weights[which] * offsets[i];
  });
}

/** Copies four numbers for each vertex from `first` on, as skin indices and weights have. */
export function readInfluences<T extends Uint16Array | Float32Array>(
  attribute: Attribute,
  first: number,
  result: T,
): T {
  for (let i = 0; i < result.length; i++)
    result[i] = i % 4 < attribute.itemSize ? attribute.getComponent(first + (i >> 2), i % 4) : 0;
  return result;
}

/** The triangles within the geometry's draw range, with the morph `weights` applied. */
export function readTriangles(name: string, geometry: BufferGeometry, weights?: readonly number[]): Triangles {
  if (geometry?.isBufferGeometry !== true) throw wrongType(name, geometry, "a BufferGeometry");
  const attribute = positionOf(geometry);
  if (!attribute?.array) throw new RangeError(`${name} has no position attribute`);
  const positions = readPositions(attribute);
  if (weights) morph(positions, geometry, weights);

  const { index, drawRange } = geometry;
  const start = firstCorner(geometry);
  const end = Math.max(Math.min(drawRange.start + drawRange.count, (index ?? attribute).count), start);
  if (index) return { positions, indices: new Uint32Array(index.array.subarray(start, end)) };
  return { positions: positions.subarray(3 * start, 3 * end), indices: null };
}

/**
 * The triangles that a mesh draws. With a list of materials, those are the ones in a group that has a material. The
 * others become points, so that all keep their numbers.
 */
export function readDrawnTriangles({ geometry, material }: Mesh, weights?: readonly number[]): Triangles {
  const triangles = readTriangles("geometry", geometry, weights);
  if (!Array.isArray(material)) return triangles;
  const { positions } = triangles;
  const drawn = new Uint8Array(triangles.indices?.length ?? positions.length / 3);
  const first = firstCorner(geometry);
  for (const { start, count, materialIndex = 0 } of geometry.groups)
    if (material[materialIndex]) drawn.fill(1, Math.max(start - first, 0), Math.max(start + count - first, 0));
  if (!drawn.includes(0)) return triangles;
  const corners = triangles.indices ?? Uint32Array.from(drawn, (_, i) => i);
  const firstDrawn = drawn.findIndex((isDrawn, i) => isDrawn === 1 && i % 3 === 0);
  if (firstDrawn < 0) return { positions, indices: new Uint32Array(0) };
  return { positions, indices: corners.map((vertex, i) => (drawn[i - (i % 3)] ? vertex : corners[firstDrawn])) };
}

/** The triangles of a range of a geometry's corners, with only the span of `positions` that they use. */
export function readRange({ index }: BufferGeometry, positions: Float32Array, start: number, count: number): Triangles {
  if (!index || count === 0) return { positions: positions.subarray(3 * start, 3 * (start + count)), indices: null };
  const corners = new Uint32Array(index.array.subarray(start, start + count));
  let [low, high] = [Infinity, 0];
  for (const vertex of corners) [low, high] = [Math.min(low, vertex), Math.max(high, vertex)];
  return { positions: positions.subarray(3 * low, 3 * (high + 1)), indices: corners.map((vertex) => vertex - low) };
}

/** A number other than 0 that tells different triangles apart, from two 32-bit multiplicative hashes. */
export function hashTriangles({ positions, indices }: Triangles): number {
  let [a, b] = [positions.length, 0];
  for (const words of [new Uint32Array(positions.buffer, positions.byteOffset, positions.length), indices ?? []])
    for (let i = 0; i < words.length; i++) {
      a = Math.imul(a ^ (a >>> 15) ^ words[i], 0x9e3779b1);
      b = Math.imul(b ^ (b >>> 13), 0x85ebca6b) + a;
    }
  return 1 + (a >>> 0) + (b >>> 12) * 2 ** 32;
}

/** Copies the buffers that the GEOMETRY record at `at` points to. */
export function readNativeTriangles(numbers: ArrayLike<number>, at: number): Triangles & { indices: Uint32Array } {
  const { f32, u32 } = heap();
  const [positions, indices] = [numbers[at + GEOMETRY.positions] / 4, numbers[at + GEOMETRY.indices] / 4];
  return {
    positions: f32.slice(positions, positions + 3 * numbers[at + GEOMETRY.vertexCount]),
    indices: u32.slice(indices, indices + numbers[at + GEOMETRY.indexCount]),
  };
}

/** Concatenates several sets of triangles. */
export function joinTriangles(parts: Triangles[]): Triangles {
  if (parts.length === 1) return parts[0];
  const cornersOf = (part: Triangles) => 3 * Math.floor((part.indices?.length ?? part.positions.length / 3) / 3);
  const positions = new Float32Array(parts.reduce((sum, part) => sum + part.positions.length, 0));
  const indices = new Uint32Array(parts.reduce((sum, part) => sum + cornersOf(part), 0));
  let [vertex, corner] = [0, 0];
  for (const part of parts) {
    positions.set(part.positions, 3 * vertex);
    for (let i = 0; i < cornersOf(part); i++) indices[corner++] = vertex + (part.indices?.[i] ?? i);
    vertex += part.positions.length / 3;
  }
  return { positions, indices };
}
