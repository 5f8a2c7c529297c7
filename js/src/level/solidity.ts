// Marks a level's object so that ScenePhysics and the player take it as the level says.
import { type BufferGeometry, Mesh, type Object3D } from "three";

import { hasPhysics, isMarkupKey, isPhysicsKey } from "../markup.js";
import type { Placement } from "./placement.js";

/** A box that stands in for a flat mesh still needs some thickness. */
const THINNEST_BOX = 1e-3;

function stripPhysics({ userData }: Object3D): void {
  for (const key of Object.keys(userData)) if (isPhysicsKey(key)) Reflect.deleteProperty(userData, key);
}

export function makeSolid(object: Object3D, { solidity, kind, extras, box }: Placement, cube: BufferGeometry): void {
  const { userData } = object;
  if (solidity === "none" || solidity === "ofParent") object.traverse(stripPhysics);
  if (solidity === "ofParent" || kind === "loose" || kind === "light") return;

  for (const [key, value] of Object.entries(extras)) {
    const made: unknown = userData[key];
    const merges = typeof made === "object" && typeof value === "object" && value && !Array.isArray(value);
    if (isMarkupKey(key)) userData[key] = merges ? { ...made, ...value } : value;
  }
  if (solidity === "asMade") return;
  if (solidity !== "none" && !hasPhysics(object)) userData.physics = {};
  if (solidity === "triangles") userData["physics.collider"] = "mesh";
  if (solidity === "box") {
    const standIn = new Mesh(cube);
    box.getCenter(standIn.position);
    box.getSize(standIn.scale).clampScalar(THINNEST_BOX, Infinity);
    standIn.name = object.name;
    standIn.visible = false;
    standIn.userData = { collisionOnly: true, collider: userData.collider !== false };
    object.add(standIn);
  }
  if (solidity === "none" || solidity === "box") userData.collider = false;
}
