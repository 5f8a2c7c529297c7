// Turns Godot's and Unreal's naming conventions into markup on three.js objects. C says what each name asks for.
import type { Mesh, Object3D } from "three";

import { authoredName, hasPhysics } from "../mirror/markup.js";
import { primitivesOf } from "../mirror/primitives.js";
import { Arena } from "../runtime/arena.js";
import { CONVENTION } from "../runtime/binding.js";
import { io, native, readText } from "../runtime/native.js";
import { readValue } from "../runtime/values.js";
import { groupObjects, isAtOrUnder, nearestOf } from "./nearest.js";

interface Convention {
  /** Null for an object that is to be removed. */
  markup: { physics?: object; collisionOnly?: boolean | string } | null;
  /** It stands in for another object, which its name gives. */
  hasOwner: boolean;
}

function conventionOf(object: Object3D): Convention | null {
  const name = authoredName(object);
  const hasMesh = (object as Mesh).isMesh || object.children.length > 0;
  if (!Arena.use((arena) => native.nameConvention(arena.text(name), hasMesh))) return null;
  const [extras, hasOwner] = [io()[CONVENTION.extras], io()[CONVENTION.hasOwner] !== 0];
  return { markup: extras ? (readValue(extras) as Convention["markup"]) : null, hasOwner };
}

// Keys that differ only in case are read in order, so the object's own fields go over these.
function addPhysics(object: Object3D, physics: object): void {
  if (!hasPhysics(object)) object.userData.physics = physics;
  else if (Object.keys(physics).length > 0) object.userData = { PHYSICS: physics, ...object.userData };
}

function findOwner(object: Object3D, named: Map<string, Object3D[]>): Object3D | undefined {
  const [name, parent] = [authoredName(object), object.parent ? authoredName(object.parent) : ""];
  for (let attempt = 0; ; attempt++) {
    const address = Arena.use((arena) => native.conventionOwner(arena.text(name), arena.text(parent), attempt));
    if (!address) return undefined;
    const owner = nearestOf(object, named.get(readText(address))?.filter((other) => !isAtOrUnder(other, object)) ?? []);
    if (owner) return owner;
  }
}

/** Marks the objects at and under `root` as their names ask, hides their collision meshes, and removes `-noimp`. */
export function applyConventions(root: Object3D): void {
  const named = groupObjects(root, authoredName);
  const objects = [...named.values()].flat();
  const primitives = new Set<Object3D>(objects.flatMap((object) => primitivesOf(object) ?? []));
  for (const object of objects) {
    const convention = primitives.has(object) ? null : conventionOf(object);
    if (!convention) continue;
    const { markup, hasOwner } = convention;
    if (!markup) object.removeFromParent();
    if (markup?.physics) addPhysics(object, markup.physics);
    for (const part of markup?.collisionOnly ? [object, ...(primitivesOf(object) ?? [])] : []) {
      part.userData.collisionOnly ??= markup?.collisionOnly;
      if ((part as Mesh).isMesh) part.visible = false;
    }
    if (!hasOwner) continue;
    const owner = findOwner(object, named);
    if (owner && owner !== object.parent) owner.attach(object);
    addPhysics(owner ?? object, {});
  }
}
