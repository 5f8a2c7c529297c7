// Uploads geometries to a native scene. Objects that draw the same triangles share an upload, and equal uploads in
// different scenes share a tree.
import type { BufferGeometry, Mesh } from "three";

import { Arena } from "../runtime/arena.js";
import type { Pointer } from "../runtime/binding.js";
import { check } from "../runtime/errors.js";
import { native } from "../runtime/native.js";
import type { SlotTable } from "../runtime/slots.js";
import { isBlockMap } from "./block-map-like.js";
import { GeometryVersion } from "./geometry-version.js";
import {
  type Triangles,
  firstCorner,
  hashTriangles,
  joinTriangles,
  positionOf,
  readDrawnTriangles,
  readInfluences,
  readMorphOffsets,
} from "./geometry.js";
import { isRoundedBox } from "./kinds.js";

/** A native scene, without its mirror, which an upload must not keep alive. */
export interface NativeScene {
  /** 0 once the scene is destroyed. */
  address: Pointer<"km_scene">;
}

/** The uploads of one geometry to every scene: under 0 those of whole meshes, and under its hash those of each range. */
type Uploads = Map<number, NativeMesh[]>;

const uploadsByGeometry = new WeakMap<BufferGeometry, Uploads>();
let uploadCount = 0;

/** One upload: a mesh's geometry, the merged geometries of several primitives, or a range of a BatchedMesh's. */
export class NativeMesh {
  readonly id = ++uploadCount;
  /** 0 if there was nothing to upload. */
  slot = 0;
  refCount = 0;
  morphCount = 0;
  hasSkinWeights = false;
  readonly versions: GeometryVersion[];

  constructor(
    readonly scene: NativeScene,
    readonly siblings: Uploads,
    readonly key: number,
    parts: readonly Mesh[],
  ) {
    this.versions = parts.map((part) => new GeometryVersion(part, parts.length > 1));
  }

  matches(parts: readonly Mesh[]): boolean {
    if (parts.length !== this.versions.length) return false;
    for (let i = 0; i < parts.length; i++) if (!this.versions[i].matches(parts[i])) return false;
    return true;
  }
}

/** Each `acquire` returns a reference. What cannot be read gives an empty mesh, and is reported once. */
export class MeshCache {
  constructor(
    private readonly scene: NativeScene,
    private readonly slots: SlotTable,
  ) {}

  acquire(parts: readonly Mesh[], report: (message: string) => void): NativeMesh {
    return this.#acquire(parts[0].geometry, 0, parts, report, (mesh) => this.#uploadParts(mesh, parts));
  }

  acquireRange(geometry: BufferGeometry, triangles: Triangles, report: (message: string) => void): NativeMesh {
    return this.#acquire(geometry, hashTriangles(triangles), [], report, (mesh) => this.#upload(mesh, triangles));
  }

  release(mesh: NativeMesh | null): void {
    if (!mesh || --mesh.refCount > 0) return;
    const others = mesh.siblings.get(mesh.key)?.filter((other) => other !== mesh) ?? [];
    if (others.length > 0) mesh.siblings.set(mesh.key, others);
    else mesh.siblings.delete(mesh.key);
    if (!mesh.slot) return;
    native.meshRemove(this.scene.address, mesh.slot);
    this.slots.free(mesh.slot);
  }

  #acquire(
    geometry: BufferGeometry,
    key: number,
    parts: readonly Mesh[],
    report: (message: string) => void,
    upload: (mesh: NativeMesh) => void,
  ): NativeMesh {
    const uploads = uploadsByGeometry.get(geometry) ?? new Map<number, NativeMesh[]>();
    const listed = uploads.get(key)?.filter(({ scene }) => scene.address) ?? [];
    let mesh = listed.find((other) => other.scene === this.scene && other.matches(parts));
    if (!mesh) {
      const twin = listed.find((other) => other.slot && other.matches(parts));
      mesh = new NativeMesh(this.scene, uploads, key, parts);
      uploadsByGeometry.set(geometry, uploads.set(key, [...listed, mesh]));
      try {
        upload(mesh);
      } catch (error) {
        report((error as Error).message);
      }
      if (twin && mesh.slot) native.meshShareTree(this.scene.address, mesh.slot, twin.scene.address, twin.slot);
    }
    mesh.refCount++;
    return mesh;
  }

  #uploadParts(mesh: NativeMesh, all: readonly Mesh[]): void {
    const parts = all.filter((part) => positionOf(part.geometry));
    if (parts.length === 0) return;
    const isMerged = all.length > 1;
    const triangles = joinTriangles(
      parts.map((part) => readDrawnTriangles(part, isMerged ? part.morphTargetInfluences : undefined)),
    );
    const voxels = isBlockMap(parts[0]) ? parts[0].voxels : 0;
    this.#upload(mesh, triangles, voxels, !isMerged && isRoundedBox(parts[0]));
    if (!isMerged && !voxels) this.#uploadDeformations(mesh, parts[0].geometry, triangles.positions.length / 3);
  }

  #upload(mesh: NativeMesh, { positions, indices }: Triangles, voxels = 0, isConvex = false): void {
    const slot = this.slots.allocate(mesh);
    try {
      Arena.use((arena) =>
        check(
          native.meshAdd(
            this.scene.address,
            slot,
            arena.copy(positions),
            positions.length / 3,
            arena.copy(indices),
            indices?.length ?? 0,
            voxels,
            isConvex,
          ),
        ),
      );
      mesh.slot = slot;
    } finally {
      if (!mesh.slot) this.slots.free(slot);
    }
  }

  // A geometry with no index has been uploaded from the start of its draw range.
  #uploadDeformations(mesh: NativeMesh, geometry: BufferGeometry, count: number): void {
    const first = geometry.index ? 0 : firstCorner(geometry);
    const { skinIndex, skinWeight } = geometry.attributes;
    if (skinIndex && skinWeight) {
      const bones = readInfluences(skinIndex, first, new Uint16Array(4 * count));
      const weights = readInfluences(skinWeight, first, new Float32Array(4 * count));
      Arena.use((arena) =>
        check(native.meshSetSkinWeights(this.scene.address, mesh.slot, arena.copy(bones), arena.copy(weights), count)),
      );
      mesh.hasSkinWeights = true;
    }
    for (const target of geometry.morphAttributes.position ?? []) {
      const offsets = readMorphOffsets(geometry, target).subarray(3 * first, 3 * (first + count));
      Arena.use((arena) =>
        check(native.meshAddMorphTarget(this.scene.address, mesh.slot, arena.copy(offsets), offsets.length / 3)),
      );
      mesh.morphCount++;
    }
  }
}
