// Sends a mesh's morph weights and skeleton to its native object, when they have changed.
import type { Matrix4, Mesh, Object3D, Skeleton, SkinnedMesh } from "three";

import { Arena } from "../runtime/arena.js";
import type { Pointer } from "../runtime/binding.js";
import { check } from "../runtime/errors.js";
import { native } from "../runtime/native.js";
import { three } from "../runtime/three.js";
import type { NativeMesh } from "./mesh-cache.js";
import type { MirrorNode } from "./mirror-node.js";

/** What a pose needs of its mirror. */
export interface BoneMirror {
  readonly scene: Pointer<"km_scene">;
  syncAncestors(object: Object3D, known?: MirrorNode): MirrorNode;
}

const skeletonOf = (mesh: Mesh): Skeleton | null =>
  (mesh as SkinnedMesh).isSkinnedMesh && (mesh as SkinnedMesh).skeleton?.bones.length > 0
    ? (mesh as SkinnedMesh).skeleton
    : null;

function packMatrices(count: number, matrixOf: (index: number, result: Matrix4) => Matrix4): Float64Array {
  const [numbers, scratch] = [new Float64Array(16 * count), new (three().Matrix4)()];
  for (let i = 0; i < count; i++) matrixOf(i, scratch).toArray(numbers, 16 * i);
  return numbers;
}

/** The pose that the native scene has of one object's mesh. */
export class MeshPose {
  readonly #weights: Float32Array;
  #bones: MirrorNode[] = [];
  #firstInverse: Matrix4 | undefined;
  #bindMatrix: Matrix4 | undefined;
  /** The last matrices of a skin whose bind mode is "detached", which goes with its mesh as well as its bones. */
  #detached: Float64Array | null = null;

  constructor(readonly upload: NativeMesh) {
    this.#weights = new Float32Array(upload.morphCount);
  }

  sync(mirror: BoneMirror, node: MirrorNode, mesh: Mesh): void {
    this.#syncWeights(mirror.scene, node, mesh.morphTargetInfluences ?? []);
    const skeleton = this.upload.hasSkinWeights && !node.instances ? skeletonOf(mesh) : null;
    if (!skeleton) this.#removeSkin(mirror.scene, node);
    else if ((mesh as SkinnedMesh).bindMode === "detached") this.#syncMatrices(mirror.scene, node, mesh as SkinnedMesh);
    else this.#syncBones(mirror, node, mesh as SkinnedMesh);
  }

  #syncWeights(scene: Pointer<"km_scene">, node: MirrorNode, given: readonly number[]): void {
    const weights = this.#weights;
    let changed = false;
    for (let i = 0; i < weights.length; i++) {
      const weight = Math.fround(given[i] || 0);
      changed ||= weights[i] !== weight;
      weights[i] = weight;
    }
    if (changed)
      Arena.use((arena) => check(native.objectSetMorphWeights(scene, node.slot, arena.copy(weights), weights.length)));
  }

  #removeSkin(scene: Pointer<"km_scene">, node: MirrorNode): void {
    if (this.#bones.length === 0 && !this.#detached) return;
    [this.#bones, this.#detached] = [[], null];
    native.objectSetSkin(scene, node.slot, 0, 0, 0);
  }

  #syncBones(mirror: BoneMirror, node: MirrorNode, { skeleton, bindMatrix }: SkinnedMesh): void {
    const { bones, boneInverses } = skeleton;
    const known = this.#bones;
    let same =
      known.length === bones.length && this.#firstInverse === boneInverses[0] && !!this.#bindMatrix?.equals(bindMatrix);
    for (let i = 0; same && i < bones.length; i++) {
      same = known[i].slot !== 0 && known[i].id === bones[i].id;
      if (same) mirror.syncAncestors(bones[i], known[i]);
    }
    if (same) return;

    this.#bones = bones.map((bone) => mirror.syncAncestors(bone));
    [this.#firstInverse, this.#bindMatrix, this.#detached] = [boneInverses[0], bindMatrix.clone(), null];
    const slots = Float64Array.from(this.#bones, ({ slot }) => slot);
    const inverseBinds = packMatrices(bones.length, (i, result) =>
      result.multiplyMatrices(boneInverses[i], bindMatrix),
    );
    Arena.use((arena) =>
      check(native.objectSetSkin(mirror.scene, node.slot, arena.copy(slots), arena.copy(inverseBinds), bones.length)),
    );
  }

  #syncMatrices(scene: Pointer<"km_scene">, node: MirrorNode, { skeleton, bindMatrix }: SkinnedMesh): void {
    const { bones, boneInverses } = skeleton;
    const [last, unbind] = [this.#detached, bindMatrix.clone().invert()];
    const matrices = packMatrices(bones.length, (i, result) => {
      bones[i].updateWorldMatrix(true, false);
      return result.multiplyMatrices(unbind, bones[i].matrixWorld).multiply(boneInverses[i]).multiply(bindMatrix);
    });
    if (last?.length === matrices.length && last.every((value, i) => Object.is(value, matrices[i]))) return;
    [this.#bones, this.#detached] = [[], matrices];
    if (last?.length !== matrices.length) check(native.objectSetSkin(scene, node.slot, 0, 0, bones.length));
    Arena.use((arena) => check(native.objectSetBoneMatrices(scene, node.slot, arena.copy(matrices), bones.length)));
  }
}
