// Finds the physics markup on a three.js object. C decides what the markup means.
import type { Mesh, Object3D } from "three";

import { type JsonValue, toMarkupValue } from "../runtime/values.js";

/** Markup that may be set on the object itself, as well as in its `userData`. */
export interface MarkedObject extends Object3D {
  collider?: unknown;
  raycastBoundsOnly?: unknown;
}

export const isPhysicsKey = (key: string): boolean => /^\s*physics\s*(\.|$)/i.test(key);
export const isMarkupKey = (key: string): boolean =>
  isPhysicsKey(key) || /^\s*(collider|collisionOnly|raycastBoundsOnly)\s*$/i.test(key);

/** An object's name as it was in its file. GLTFLoader changes `name` to be unique, and free of spaces and dots. */
export const authoredName = ({ name, userData }: Object3D): string =>
  typeof userData.name === "string" ? userData.name : String(name);

// Games keep their own data under these names too. A value that is an object is theirs, and not markup.
const unlessObject = (value: unknown) => (typeof value === "object" ? undefined : value);

export const colliderMarkup = (object: MarkedObject): unknown =>
  typeof object.collider === "boolean" ? object.collider : unlessObject(object.userData.collider);

export const boundsMarkup = (object: MarkedObject): unknown =>
  unlessObject(object.raycastBoundsOnly ?? object.userData.raycastBoundsOnly);

/** The object that has taken each markup object for its own, and the fields that were there before it changed any. */
const claims = new WeakMap<object, { ownerId: number; fields?: object }>();

/** Ends a claim, unless its owner has changed the fields. */
export function releasePhysics(physics: object): void {
  if (!claims.get(physics)?.fields) claims.delete(physics);
}

export function claimPhysics(object: Object3D, physics: object): void {
  if (!claims.has(physics)) claims.set(physics, { ownerId: object.id });
}

/** Keeps a claimed markup's fields as they are now, for any other object that turns out to share it. */
export function recordFields(physics: object): void {
  const claim = claims.get(physics);
  if (claim) claim.fields ??= { ...physics };
}

/** An object's `userData.physics`; or, if another object has claimed that, a copy without that object's changes. */
export function physicsOf(object: Object3D): unknown {
  const physics: unknown = object.userData.physics;
  const claim = claims.get(physics as object);
  if (!claim || claim.ownerId === object.id) return physics;
  const original = claim.fields ?? (physics as object);
  // The holder of markup that was a string gives that string as its JSON.
  return "toJSON" in original ? (original as { toJSON(): unknown }).toJSON() : { ...original };
}

/** The Body, or list of them, that the game has put in `userData.physics.body`. Those that we put there are hidden. */
export function handMadeBodyOf({ userData }: Object3D): object | null {
  const { value, enumerable } = Object.getOwnPropertyDescriptor(userData.physics ?? {}, "body") ?? {};
  const isBody = (item: unknown) => (item as { isBody?: boolean } | null)?.isBody;
  return enumerable && [value].flat().some(isBody) ? (value as object) : null;
}

// `physics: null` means that there is no markup.
const markupEntries = (object: Object3D) =>
  Object.entries(object.userData)
    .filter(([key, value]) => isMarkupKey(key) && value !== undefined && value !== null)
    .map(([key, value]): [string, unknown] => [key, key === "physics" ? physicsOf(object) : value]);

/** Deletes `physics` and every `physics.*` key from an object's `userData`. */
export function stripPhysics({ userData }: Object3D): void {
  for (const key of Object.keys(userData)) if (isPhysicsKey(key)) Reflect.deleteProperty(userData, key);
}

export const hasPhysics = (object: Object3D): boolean => markupEntries(object).some(([key]) => isPhysicsKey(key));

export type Extras = Record<string, JsonValue>;

/** The entries of `extras` whose keys pass a test. */
export const pickExtras = (extras: Extras, test: (key: string) => boolean): Extras =>
  Object.fromEntries(Object.entries(extras).filter(([key]) => test(key)));

export const withoutPhysics = (extras: Extras): Extras => pickExtras(extras, (key) => !isPhysicsKey(key));

export const haveSameCollider = (meshes: readonly Mesh[]): boolean =>
  meshes.every((mesh) => colliderMarkup(mesh) === colliderMarkup(meshes[0]));

/**
 * An object's markup, as the extras that C reads. With `primitives`, the markup that they have in common fills in what
 * the object lacks.
 */
export function extrasOf(object: Object3D, primitives: readonly Mesh[] | null): Extras {
  const own = markupEntries(object);
  const fallback = primitives
    ? markupEntries(primitives[0]).filter(([key]) => !isPhysicsKey(key) || !hasPhysics(object))
    : [];
  const extras: Record<string, unknown> = Object.fromEntries([...fallback, ...own]);
  const sharedCollider = primitives && haveSameCollider(primitives) ? colliderMarkup(primitives[0]) : undefined;
  return toMarkupValue({
    ...extras,
    collider: colliderMarkup(object) ?? sharedCollider,
    raycastBoundsOnly: boundsMarkup(object) ?? unlessObject(extras.raycastBoundsOnly),
  }) as Extras;
}
