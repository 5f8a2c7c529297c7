// Finding the markup on an object. What it means is decided in C.
import type { Group, Mesh, Object3D } from "three";

import type { Body } from "./body.js";
import { type Plain, plain } from "./values.js";

/** What may stand on an object itself, beside its `userData`. */
export interface Marked extends Object3D {
  collider?: unknown;
  raycastBoundsOnly?: unknown;
}

export const isPhysicsKey = (key: string): boolean => /^\s*physics\s*(\.|$)/i.test(key);
export const isMarkupKey = (key: string): boolean =>
  isPhysicsKey(key) || /^\s*(collider|collisionOnly|raycastBoundsOnly)\s*$/i.test(key);

// Games keep things of their own under these names too, and those are objects.
const unlessObject = (value: unknown) => (typeof value === "object" ? undefined : value);

export const colliderMark = (object: Marked): unknown =>
  typeof object.collider === "boolean" ? object.collider : unlessObject(object.userData.collider);

export const boundsMark = (object: Marked): unknown =>
  unlessObject(object.raycastBoundsOnly ?? object.userData.raycastBoundsOnly);

// `physics: null` is how JavaScript says that there is none.
const markupEntries = (object: Object3D) =>
  Object.entries(object.userData).filter(([key, value]) => isMarkupKey(key) && value !== undefined && value !== null);

export const hasPhysics = (object: Object3D): boolean => markupEntries(object).some(([key]) => isPhysicsKey(key));

/** With `primitives`, the first one's markup stands in where the object has none. */
export function extrasOf(object: Object3D, primitives: readonly Mesh[] | null): Plain {
  const own = markupEntries(object);
  const fallback = primitives
    ? markupEntries(primitives[0]).filter(([key]) => !isPhysicsKey(key) || !hasPhysics(object))
    : [];
  const extras: Record<string, unknown> = Object.fromEntries([...fallback, ...own]);
  return plain({
    ...extras,
    collider: colliderMark(object) ?? unlessObject(extras.collider),
    raycastBoundsOnly: boundsMark(object) ?? unlessObject(extras.raycastBoundsOnly),
  });
}

export function isText(object: Object3D): boolean {
  const marks = object as { isText?: unknown; geometry?: { type?: string } };
  return (
    marks.isText === true ||
    object.userData.isText === true ||
    "textRenderInfo" in object ||
    marks.geometry?.type === "TextGeometry"
  );
}

/**
 * GLTFLoader turns one mesh of several primitives into a Group. It is still one mesh, and so one shape.
 * The loader's mark is `userData.name`, which it sets on nodes and not on primitives; a node with no
 * name shows by the markup that its primitives share.
 */
export function primitivesOf(object: Object3D): Mesh[] | null {
  if (!(object as Group).isGroup) return null;
  const meshes = object.children.filter(
    (child): child is Mesh =>
      child.type === "Mesh" &&
      !("isInstancedMesh" in child) &&
      child.children.length === 0 &&
      !("name" in child.userData) &&
      child.position.lengthSq() === 0 &&
      child.quaternion.w === 1 &&
      child.scale.x === 1 &&
      child.scale.y === 1 &&
      child.scale.z === 1,
  );
  if (meshes.length < 2) return null;
  const markup = meshes.map((mesh) => JSON.stringify(extrasOf(mesh, null)));
  const fromLoader = typeof object.userData.name === "string" || /^mesh_\d+/.test(meshes[0].name);
  return fromLoader && markup.every((text) => text === markup[0]) ? meshes : null;
}

const originals = new WeakMap<object, { value: unknown }>();

/** Writes `userData.physics.body`, where neither `clone()` nor `toJSON()` sees it. */
export function publishBody(object: Object3D, body: Body | (Body | null)[]): void {
  const given: unknown = object.userData.physics;
  let holder = given as object;
  // Markup may be absent, text, frozen, or shared with another object.
  if (typeof given !== "object" || given === null || "body" in given || !Object.isExtensible(given)) {
    holder = typeof given === "object" ? { ...given } : {};
    if (typeof given === "string") Object.defineProperty(holder, "toJSON", { value: () => given });
    originals.set(holder, { value: given });
    Object.defineProperty(object.userData, "physics", {
      value: holder,
      enumerable: given !== undefined && given !== null,
      writable: true,
      configurable: true,
    });
  }
  Object.defineProperty(holder, "body", { value: body, writable: true, configurable: true });
}

export function withdrawBody(object: Object3D): void {
  const holder: unknown = object.userData.physics;
  if (typeof holder !== "object" || holder === null) return;
  Reflect.deleteProperty(holder, "body");
  const original = originals.get(holder);
  if (!original || (typeof original.value === "object" && original.value !== null)) return;
  delete object.userData.physics;
  if (original.value !== undefined) object.userData.physics = original.value;
}
