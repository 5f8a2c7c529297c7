// Converts native hits into the intersections that three.js's own Raycaster gives, with faces, UVs and normals.
import type { Bone, BufferGeometry, Intersection, Material, Mesh, SkinnedMesh, Vector2, Vector3 } from "three";

import { type BlockMapLike, isBlockMap } from "../mirror/block-map-like.js";
import { type Attribute, firstCorner } from "../mirror/geometry.js";
import { batchOf, instancesOf } from "../mirror/kinds.js";
import type { MirrorNode } from "../mirror/mirror-node.js";
import { firstCornerOfInstance, isInstanceVisible } from "../mirror/mirrored-batch.js";
import { sharedMirror } from "../mirror/scene-mirror.js";
import { HIT, LIMIT } from "../runtime/binding.js";
import { three } from "../runtime/three.js";

export interface MeshIntersection extends Intersection<Mesh> {
  /** The triangle's normal in world space, facing the ray. Three.js's `normal` is in the object's space. */
  worldNormal: Vector3;
  /** On a BlockMap, the block that was hit, in place of a face. */
  cell?: Vector3;
  /** On a SkinnedMesh, the bone that has the most weight at the point. */
  bone?: Bone;
}

function interpolate(attribute: Attribute, corners: number[], weights: Vector3): Vector3 {
  const sum = new (three().Vector3)();
  corners.forEach((corner, k) => {
    const weight = weights.getComponent(k);
    sum.x += weight * attribute.getX(corner);
    sum.y += weight * attribute.getY(corner);
    sum.z += attribute.itemSize > 2 ? weight * attribute.getZ(corner) : 0;
  });
  return sum;
}

const toVector2 = ({ x, y }: Vector3): Vector2 => new (three().Vector2)(x, y);

const materialAt = ({ groups }: BufferGeometry, materials: readonly unknown[], corner: number) =>
  groups.find(
    ({ start, count, materialIndex = 0 }) => corner >= start && corner < start + count && materials[materialIndex],
  )?.materialIndex ?? 0;

function toObjectSpace({ object, instanceId, batchId }: MeshIntersection, direction: Vector3): Vector3 {
  const toWorld = new (three().Matrix4)();
  if (instanceId !== undefined) instancesOf(object)?.getMatrixAt(instanceId, toWorld);
  if (batchId !== undefined) batchOf(object)?.getMatrixAt(batchId, toWorld);
  object.updateWorldMatrix(true, false);
  return direction.clone().transformDirection(toWorld.premultiply(object.matrixWorld).invert());
}

function describeFace(hit: MeshIntersection, triangle: number, barycoord: Vector3, direction: Vector3): void {
  const { object } = hit;
  const { geometry } = object;
  const { uv, uv1, normal } = geometry.attributes;
  const batch = batchOf(object);
  const first = (batch ? firstCornerOfInstance(batch, hit.batchId as number) : firstCorner(geometry)) + 3 * triangle;
  const corners = [0, 1, 2].map((k) => geometry.index?.getX(first + k) ?? first + k);
  const [a, b, c] = corners.map((corner) => object.getVertexPosition(corner, new (three().Vector3)()));
  const faceNormal = b.sub(a).cross(c.sub(a)).normalize();
  hit.faceIndex = Math.floor(first / 3);
  hit.face = {
    a: corners[0],
    b: corners[1],
    c: corners[2],
    normal: faceNormal,
    materialIndex: Array.isArray(object.material) ? materialAt(geometry, object.material, first) : 0,
  };
  hit.barycoord = barycoord;
  if (uv) hit.uv = toVector2(interpolate(uv, corners, barycoord));
  if (uv1) hit.uv1 = toVector2(interpolate(uv1, corners, barycoord));
  if (!normal) return;
  hit.normal = interpolate(normal, corners, barycoord);
  if (hit.normal.dot(toObjectSpace(hit, direction)) > 0) hit.normal.negate();
}

function cellOf({ size }: BlockMapLike, triangle: number): Vector3 {
  const block = Math.floor(triangle / LIMIT.trianglesPerBlock);
  return new (three().Vector3)(block % size.x, (block / size.x) % size.y, block / (size.x * size.y)).floor();
}

export const meshOfSlot = (slot: number): Mesh | null =>
  (sharedMirror().slots.ownerOf<MirrorNode>(slot)?.object.deref() as Mesh | undefined) ?? null;

/** Reads the HIT record at `at`. `near` is how far along the user's ray the native ray began. */
export function readIntersection(
  numbers: Float64Array,
  at: number,
  near: number,
  direction: Vector3,
): MeshIntersection | null {
  const { Vector3 } = three();
  const object = meshOfSlot(numbers[at + HIT.target]);
  if (!object) return null;
  const hit: MeshIntersection = {
    distance: near + numbers[at + HIT.distance],
    point: new Vector3().fromArray(numbers, at + HIT.point),
    worldNormal: new Vector3().fromArray(numbers, at + HIT.normal),
    object,
  };
  if (instancesOf(object)) hit.instanceId = numbers[at + HIT.instance];
  if (batchOf(object)) hit.batchId = numbers[at + HIT.instance];
  const [u, v] = [numbers[at + HIT.u], numbers[at + HIT.v]];
  const triangle = numbers[at + HIT.triangle];
  if (triangle < 0) return hit;
  const { skeleton } = object as Partial<SkinnedMesh>;
  if (skeleton) {
    hit.bone = skeleton.bones[numbers[at + HIT.boneIndex]];
    for (const bone of skeleton.bones) bone.updateWorldMatrix(bone.parent?.type !== "Bone", false);
  }
  if (isBlockMap(object)) hit.cell = cellOf(object, triangle);
  else describeFace(hit, triangle, new Vector3(1 - u - v, u, v), direction);
  return hit;
}

/** Three.js's `FrontSide` and `BackSide`. */
const SIDE = { front: 0, back: 1 };

/** Whether three.js's own Raycaster would give a hit: it skips a batch's hidden instances, and sides that are culled. */
export function isHitInThree(hit: MeshIntersection, direction: Vector3): boolean {
  const { object, face } = hit;
  const batch = batchOf(object);
  if (batch && !isInstanceVisible(batch, hit.batchId as number)) return false;
  if (!face) return true;
  const material = Array.isArray(object.material) ? object.material[face.materialIndex] : object.material;
  const culled = face.normal.dot(toObjectSpace(hit, direction)) < 0 ? SIDE.back : SIDE.front;
  return (material as Material | undefined)?.side !== culled;
}
