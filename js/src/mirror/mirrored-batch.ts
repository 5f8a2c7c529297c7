// The instances of a BatchedMesh. They draw different geometries, so each is a native object under the batch's own.
import type { BatchedMesh, DataTexture, Matrix4 } from "three";

import { Arena } from "../runtime/arena.js";
import { OBJECT_FLAG } from "../runtime/binding.js";
import { check } from "../runtime/errors.js";
import { io, native } from "../runtime/native.js";
import { writeValue } from "../runtime/values.js";
import { type Attribute, positionOf, readPositions, readRange, versionOf } from "./geometry.js";
import type { Extras } from "./markup.js";
import type { NativeMesh } from "./mesh-cache.js";
import type { MirrorNode, MirrorScene } from "./mirror-node.js";
import { sendMatrix } from "./node-transform.js";

interface InstanceInfo {
  active: boolean;
  visible: boolean;
  geometryIndex: number;
}

/** Three.js has no call that lists a batch's instances, and has renamed the first two of these fields. */
interface BatchInternals {
  _instanceInfo?: InstanceInfo[];
  _drawInfo: InstanceInfo[];
  _geometryInfo?: { start: number; count: number }[];
  _drawRanges: { start: number; count: number }[];
  _matricesTexture: DataTexture;
}

const internalsOf = (batch: BatchedMesh) => batch as unknown as BatchInternals;
const instanceInfoOf = (batch: BatchedMesh) => internalsOf(batch)._instanceInfo ?? internalsOf(batch)._drawInfo;
const rangesOf = (batch: BatchedMesh) => internalsOf(batch)._geometryInfo ?? internalsOf(batch)._drawRanges;
const matricesOf = (batch: BatchedMesh) => internalsOf(batch)._matricesTexture.image.data as Float32Array;

/** Where an instance's triangles start in the batch's index or positions. */
export const firstCornerOfInstance = (batch: BatchedMesh, id: number): number =>
  rangesOf(batch)[instanceInfoOf(batch)[id].geometryIndex].start;

export const isInstanceVisible = (batch: BatchedMesh, id: number): boolean => instanceInfoOf(batch)[id].visible;

/** The state that was last sent of one instance. */
class MirroredInstance {
  /** Null for an instance that has been deleted, and is kept since it may have a body. */
  mesh: NativeMesh | null = null;
  visible = true;
  readonly matrix = new Float32Array(16);

  constructor(readonly slot: number) {}
}

export class MirroredBatch {
  /** By instance id. */
  readonly instances: (MirroredInstance | undefined)[] = [];
  /** The uploads of the geometries that instances use, by geometry id. */
  #uploads = new Map<number, NativeMesh>();
  #attributes: unknown[] = [];
  #physics: Extras = {};
  #matricesVersion = -1;
  #layers = 1;
  #passes = 0;

  constructor(
    private readonly mirror: MirrorScene,
    private readonly node: MirrorNode,
  ) {}

  /** Gives every instance the batch's `physics` markup, so that each is a body of its own. */
  setPhysics(physics: Extras): void {
    if (JSON.stringify(physics) === JSON.stringify(this.#physics)) return;
    this.#physics = physics;
    for (const instance of this.instances) if (instance) this.#sendContent(instance);
  }

  setFilter(layers: number, passes: number): void {
    [this.#layers, this.#passes] = [layers, passes];
    for (const instance of this.instances) if (instance) native.objectSetFilter(instance.slot, layers, passes);
  }

  /** Syncs which instances there are and what they draw. Returns whether any of that has changed. */
  syncInstances(batch: BatchedMesh): boolean {
    const infos = instanceInfoOf(batch);
    const outdated = this.#takeOutdatedUploads(batch);
    let positions: Float32Array | undefined;
    let changed = false;
    for (let id = 0; id < Math.max(infos.length, this.instances.length); id++) {
      const info = infos[id]?.active ? infos[id] : null;
      if (info && !this.#uploads.has(info.geometryIndex))
        this.#upload(batch, info.geometryIndex, (positions ??= readPositions(positionOf(batch.geometry) as Attribute)));
      const mesh = info && (this.#uploads.get(info.geometryIndex) as NativeMesh);
      const instance = this.instances[id] ?? (info && this.#add(batch, id));
      if (!instance) continue;
      if (info && info.visible !== instance.visible)
        native.objectSetHidden(this.mirror.scene, instance.slot, !(instance.visible = info.visible));
      if (mesh !== instance.mesh) {
        changed = true;
        instance.mesh = mesh;
        this.#sendContent(instance);
      }
      if (!mesh && this.node.pinCount === 0) this.#remove(id, instance);
    }
    for (const mesh of outdated ?? []) this.mirror.meshes.release(mesh);
    return changed;
  }

  /** Returns whether any instance has moved. */
  sendMovedInstances(batch: BatchedMesh): boolean {
    const { version } = internalsOf(batch)._matricesTexture;
    if (version === this.#matricesVersion) return false;
    this.#matricesVersion = version;
    const now = matricesOf(batch);
    let moved = false;
    for (let id = 0; id < this.instances.length; id++) {
      const instance = this.instances[id];
      let same = 0;
      while (instance && same < 16 && instance.matrix[same] === now[16 * id + same]) same++;
      if (!instance || same === 16) continue;
      for (let i = 0; i < 16; i++) io()[i] = instance.matrix[i] = now[16 * id + i];
      sendMatrix(this.mirror.scene, instance.slot, -1);
      moved = true;
    }
    return moved;
  }

  /** Moves an instance to where the native scene has it already. */
  place(batch: BatchedMesh, id: number, matrix: Matrix4): void {
    if (!instanceInfoOf(batch)[id]?.active) return;
    batch.setMatrixAt(id, matrix);
    this.instances[id]?.matrix.set(matrix.elements);
  }

  /** Frees the slots and uploads, once the native objects have gone with the batch's own. */
  forget(): void {
    for (const instance of this.instances) if (instance) this.mirror.slots.free(instance.slot);
    for (const mesh of this.#uploads.values()) this.mirror.meshes.release(mesh);
  }

  // Any edit changes the version of the whole pool. The old uploads are released only after the new ones are acquired,
  // so that ranges which are as they were keep theirs, and their trees.
  #takeOutdatedUploads({ geometry }: BatchedMesh): Iterable<NativeMesh> | null {
    const position = positionOf(geometry);
    const { index } = geometry;
    const [positionVersion, indexVersion] = [position && versionOf(position), index?.version];
    const seen = this.#attributes;
    if (seen[0] === position && seen[1] === index && seen[2] === positionVersion && seen[3] === indexVersion)
      return null;
    const outdated = this.#uploads.values();
    this.#attributes = [position, index, positionVersion, indexVersion];
    this.#uploads = new Map();
    return outdated;
  }

  #upload(batch: BatchedMesh, geometryId: number, positions: Float32Array): void {
    const { start, count } = rangesOf(batch)[geometryId];
    const triangles = readRange(batch.geometry, positions, start, count);
    const report = (message: string) => this.mirror.reportGeometry(batch, message);
    this.#uploads.set(geometryId, this.mirror.meshes.acquireRange(batch.geometry, triangles, report));
  }

  #add(batch: BatchedMesh, id: number): MirroredInstance {
    const { scene, slots } = this.mirror;
    const instance = new MirroredInstance(slots.allocate(this.node));
    instance.matrix.set(matricesOf(batch).subarray(16 * id, 16 * (id + 1)));
    try {
      Arena.use((arena) => {
        const name = arena.text(String(batch.name || batch.type));
        io().set(instance.matrix);
        check(native.objectAdd(scene, instance.slot, this.node.slot, name, 0, id));
      });
    } catch (error) {
      slots.free(instance.slot);
      throw error;
    }
    native.objectSetFilter(instance.slot, this.#layers, this.#passes);
    return (this.instances[id] = instance);
  }

  #remove(id: number, { slot }: MirroredInstance): void {
    native.objectRemove(this.mirror.scene, slot);
    this.mirror.slots.free(slot);
    this.instances[id] = undefined;
  }

  #sendContent({ slot, mesh, visible }: MirroredInstance): void {
    const flags = visible ? 0 : OBJECT_FLAG.hidden;
    Arena.use((arena) => {
      const extras = writeValue(arena, mesh ? this.#physics : {});
      check(native.objectSetContent(this.mirror.scene, slot, mesh?.slot ?? 0, 0, 0, extras, flags, 0));
    });
  }
}
