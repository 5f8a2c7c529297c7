// Changes to `userData.physics`: merging fields into it, and publishing the object's body there and taking it away again.
// None of them may reach another object that shares the markup.
import type { Object3D } from "three";

import { claimPhysics, physicsOf, recordFields, releasePhysics } from "../mirror/markup.js";
import type { Body } from "../world/body.js";

/** How many objects round one are searched for another with its markup. Any further off gets `physicsOf`'s copy. */
const SEARCHED_FOR_SHARING = 1000;

/** The markup that each holder replaced, for `withdrawBody` to put back. */
const originals = new WeakMap<object, { value: unknown }>();
/** The id of the object that has changed each `userData`. */
const userDataOwners = new WeakMap<object, number>();

const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;

function setPhysics(object: Object3D, value: object, enumerable: boolean): void {
  if ((userDataOwners.get(object.userData) ?? object.id) !== object.id || !Object.isExtensible(object.userData))
    object.userData = { ...object.userData };
  Object.defineProperty(object.userData, "physics", { value, enumerable, writable: true, configurable: true });
}

/** The object's markup as an object of its own. A copy replaces what is absent, a string, frozen, or another's. */
function ownHolder(object: Object3D, isShared: boolean): object {
  const given = physicsOf(object);
  let holder = given;
  if (!isObject(holder) || isShared || holder !== object.userData.physics || !Object.isExtensible(holder)) {
    const copy = (holder = isObject(given) ? { ...given } : {});
    if (typeof given === "string") Object.defineProperty(copy, "toJSON", { value: () => given });
    originals.set(copy, { value: given });
    setPhysics(object, copy, given !== undefined && given !== null);
  }
  if (!userDataOwners.has(object.userData)) userDataOwners.set(object.userData, object.id);
  claimPhysics(object, holder as object);
  return holder as object;
}

function findSharerNearby(object: Object3D): Object3D | null {
  const physics: unknown = object.userData.physics;
  let budget = SEARCHED_FOR_SHARING;
  const search = (at: Object3D, skipped: Object3D | null): Object3D | null => {
    let found = at !== object && at.userData.physics === physics ? at : null;
    for (let i = 0; !found && i < at.children.length && budget-- > 0; i++)
      if (at.children[i] !== skipped) found = search(at.children[i], null);
    return found;
  };
  let found = search(object, null);
  for (let at = object; !found && at.parent; at = at.parent) found = search(at.parent, at);
  return found;
}

/** Whether the object is marked by an object, as against a string, other keys, or a holder for its body alone. */
export function hasPhysicsObject({ userData }: Object3D): boolean {
  const physics: unknown = userData.physics;
  return isObject(physics) && isObject((originals.get(physics) ?? { value: physics }).value);
}

/** Merges fields into the markup of an object that `hasPhysicsObject`. */
export function mergePhysics(object: Object3D, fields: object): void {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  if (given.length === 0) return;
  const sharer = findSharerNearby(object);
  if (sharer?.userData === object.userData) object.userData = { ...object.userData };
  const holder = ownHolder(object, sharer !== null);
  recordFields(holder);
  Object.assign(holder, Object.fromEntries(given));
}

/** Writes `userData.physics.body`, where neither `clone()` nor `toJSON()` sees it. */
export function publishBody(object: Object3D, body: Body | (Body | null)[]): void {
  const value = { value: body, enumerable: false, writable: true, configurable: true };
  Object.defineProperty(ownHolder(object, false), "body", value);
}

export function withdrawBody(object: Object3D): void {
  const holder: unknown = object.userData.physics;
  if (!isObject(holder) || holder !== physicsOf(object)) return;
  Reflect.deleteProperty(holder, "body");
  releasePhysics(holder);
  userDataOwners.delete(object.userData);
  const original = originals.get(holder);
  if (!original || isObject(original.value)) return;
  delete object.userData.physics;
  if (original.value !== undefined) object.userData.physics = original.value;
}
