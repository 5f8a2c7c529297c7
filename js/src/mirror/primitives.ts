// Recognises the Group that GLTFLoader makes from one glTF mesh of several materials, which should get one shape.
import type { Group, Mesh, Object3D } from "three";

import { instanceCount, instancesOf } from "./kinds.js";
import { extrasOf, handMadeBodyOf } from "./markup.js";

/** The loader sets `userData.name` on nodes and not on primitives. */
export const looksLikePrimitive = (child: Object3D): child is Mesh =>
  child.type === "Mesh" &&
  child.children.length === 0 &&
  !("name" in child.userData) &&
  child.position.lengthSq() === 0 &&
  child.quaternion.w === 1 &&
  child.scale.x === 1 &&
  child.scale.y === 1 &&
  child.scale.z === 1;

function haveSameInstances(first: Mesh, second: Mesh): boolean {
  const [a, b] = [instancesOf(first), instancesOf(second)];
  if (!a || !b) return a === b;
  const count = instanceCount(a);
  return (
    count === instanceCount(b) &&
    a.instanceMatrix.array.subarray(0, 16 * count).every((value, i) => value === b.instanceMatrix.array[i])
  );
}

// Primitives may differ in `collider`, which concerns only the player.
const markupText = (mesh: Mesh) => JSON.stringify({ ...extrasOf(mesh, null), collider: undefined });

/** An object's primitives, or null if it has none. An unnamed node is recognised by their generated names. */
export function primitivesOf(object: Object3D): Mesh[] | null {
  if (!(object as Group).isGroup) return null;
  const candidates = object.children.filter(looksLikePrimitive);
  const plain = candidates.filter((mesh) => !instancesOf(mesh));
  const meshes = plain.length > 0 ? plain : candidates;
  if (meshes.length < 2 || !(typeof object.userData.name === "string" || /^mesh_\d+/.test(meshes[0].name))) return null;
  const [first, markup] = [meshes[0], markupText(meshes[0])];
  const belongs = (mesh: Mesh) =>
    !handMadeBodyOf(mesh) && markupText(mesh) === markup && haveSameInstances(first, mesh);
  return meshes.every(belongs) ? meshes : null;
}
