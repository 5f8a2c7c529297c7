// Turns Godot's and Unreal's naming conventions into markup on three.js objects. C says what each name asks for.
import type { Mesh, Object3D } from "three";

import { authoredName, hasPhysics } from "../mirror/markup.js";
import { primitivesOf } from "../mirror/primitives.js";
import { Arena } from "../runtime/arena.js";
import { CONVENTION } from "../runtime/binding.js";
import { io, native } from "../runtime/native.js";
import { readValue } from "../runtime/values.js";
import { groupObjects, isAtOrUnder, nearestOf } from "./nearest.js";

interface Convention {
  /** Null for an object that is to be removed. */
  markup: { physics?: object; collisionOnly?: boolean | string } | null;
  /** What follows an Unreal prefix. */
  ownerName: string | null;
}

function conventionOf(object: Object3D): Convention | null {
  const name = authoredName(object);
  const hasMesh = (object as Mesh).isMesh || object.children.length > 0;
  if (!Arena.use((arena) => native.nameConvention(arena.text(name), hasMesh))) return null;
  const [extras, prefixLength] = [io()[CONVENTION.extras], io()[CONVENTION.prefixLength]];
  return {
    markup: extras ? (readValue(extras) as Convention["markup"]) : null,
    ownerName: prefixLength ? name.slice(prefixLength) : null,
  };
}

// Keys that differ only in case are read in order, so the object's own fields go over these.
function addPhysics(object: Object3D, physics: object): void {
  if (!hasPhysics(object)) object.userData.physics = physics;
  else if (Object.keys(physics).length > 0) object.userData = { PHYSICS: physics, ...object.userData };
}

function findOwner(object: Object3D, name: string, named: Map<string, Object3D[]>): Object3D | undefined {
  const others = named.get(name)?.filter((other) => !isAtOrUnder(other, object)) ?? [];
  const shorter = name.replace(/[._ ]?\d+$/, "");
  return nearestOf(object, others) ?? (shorter === name ? undefined : findOwner(object, shorter, named));
}

/** Marks the objects at and under `root` as their names ask, hides their collision meshes, and removes `-noimp`. */
export function applyConventions(root: Object3D): void {
  const named = groupObjects(root, authoredName);
  const objects = [...named.values()].flat();
  const primitives = new Set<Object3D>(objects.flatMap((object) => primitivesOf(object) ?? []));
  for (const object of objects) {
    const convention = primitives.has(object) ? null : conventionOf(object);
    if (!convention) continue;
    const { markup, ownerName } = convention;
    if (!markup) object.removeFromParent();
    if (markup?.physics) addPhysics(object, markup.physics);
    for (const part of markup?.collisionOnly ? [object, ...(primitivesOf(object) ?? [])] : []) {
      part.userData.collisionOnly ??= markup?.collisionOnly;
      if ((part as Mesh).isMesh) part.visible = false;
    }
    if (ownerName === null) continue;
    const owner = findOwner(object, ownerName, named);
    if (owner && owner !== object.parent) owner.attach(object);
    addPhysics(owner ?? object, {});
  }
}
