// Compares a node's content with its object's, and sends it: the mesh, instances, markup and what passes through it.
import type { Mesh, Object3D } from "three";

import { Arena } from "../runtime/arena.js";
import { OBJECT_FLAG, PASSER } from "../runtime/binding.js";
import { check } from "../runtime/errors.js";
import { native } from "../runtime/native.js";
import { writeValue } from "../runtime/values.js";
import { batchOf, drawsItsGeometry, instanceCount, instancesOf, isHelper, isText, raycastKindOf } from "./kinds.js";
import {
  type Extras,
  boundsMarkup,
  colliderMarkup,
  extrasOf,
  handMadeBodyOf,
  hasPhysics,
  isPhysicsKey,
  pickExtras,
  withoutPhysics,
} from "./markup.js";
import { MeshPose } from "./mesh-pose.js";
import type { MirrorNode, MirrorScene } from "./mirror-node.js";
import { MirroredBatch } from "./mirrored-batch.js";

/** The native tags, which hold for an object and all under it: it draws text, or its `raycast` prunes it. */
export const TAG = { text: 1, pruned: 2 } as const;

/** Whether the native object has as many instances as the three.js object. */
export function hasInstanceCount(object: Object3D, node: MirrorNode): boolean {
  const instanced = node.instances && node.instancedMeshOf(object);
  return !instanced || node.instances?.length === 16 * instanceCount(instanced);
}

/** Whether the native object still has the three.js object's markup and geometry. */
export function isContentCurrent(object: Object3D, node: MirrorNode): boolean {
  if (
    node.physics !== object.userData.physics ||
    node.collider !== colliderMarkup(object) ||
    node.boundsOnly !== boundsMarkup(object) ||
    node.raycast !== object.raycast ||
    node.layers !== object.layers.mask
  )
    return false;
  const { mesh, primitives } = node;
  if (!mesh) return !primitives;
  if (!primitives) return mesh.versions[0].matches(object as Mesh);
  for (let i = 0; i < mesh.versions.length; i++)
    if (!mesh.versions[i].matches(object.children[primitives.indices[i]] as Mesh)) return false;
  return true;
}

function isPrimitiveApart(object: Object3D, { parent }: MirrorNode): boolean {
  return !!parent?.primitives?.areApart && parent.partsOf(object.parent as Object3D).includes(object as Mesh);
}

function readMarkup(object: Object3D, node: MirrorNode, parts: readonly Mesh[]): { extras: Extras; flags: number } {
  const extras = node.claimed ? {} : extrasOf(object, node.primitives && parts);
  if (handMadeBodyOf(object) || isPrimitiveApart(object, node))
    return { extras: withoutPhysics(extras), flags: OBJECT_FLAG.noBody };
  const isAid = isHelper(object) && !hasPhysics(object);
  return { extras, flags: isAid ? OBJECT_FLAG.noCollider | OBJECT_FLAG.noBody : 0 };
}

/** Records what `isContentCurrent` compares, and sends the part of that which is no markup. Returns the tags. */
function sendFilter(object: Object3D, node: MirrorNode): number {
  node.physics = object.userData.physics;
  node.collider = colliderMarkup(object);
  node.boundsOnly = boundsMarkup(object);
  node.raycast = object.raycast;
  node.layers = object.layers.mask;
  const raycast = raycastKindOf(node.raycast);
  const passes =
    (raycast === "real" || !(object as Mesh).isMesh ? 0 : PASSER.rays) |
    (node.primitives?.areApart ? PASSER.players : 0);
  native.objectSetFilter(node.slot, node.layers, passes);
  node.batch?.setFilter(node.layers, passes);
  return (isText(object) ? TAG.text : 0) | (raycast === "prunes" ? TAG.pruned : 0);
}

// An object with bodies keeps the instances that those were made for.
function instancesToSend(node: MirrorNode, parts: readonly Mesh[]): Float32Array | null {
  const instanced = instancesOf(parts[0]);
  if (node.hasBodies) return node.instances;
  if (!instanced || node.instances?.length === 16 * instanceCount(instanced)) return instanced && node.instances;
  return Float32Array.from(instanced.instanceMatrix.array.subarray(0, 16 * instanceCount(instanced)));
}

/** Sends the object's markup, and with `withMesh` what it draws. Returns whether the native object has changed. */
export function sendContent(mirror: MirrorScene, object: Object3D, node: MirrorNode, withMesh: boolean): boolean {
  const parts = withMesh && (node.primitives || drawsItsGeometry(object)) ? node.partsOf(object) : [];
  if (batchOf(object)) node.batch ??= new MirroredBatch(mirror, node);
  const { extras, flags } = readMarkup(object, node, parts);
  const markup = JSON.stringify(extras);
  const tags = sendFilter(object, node);
  const instances = instancesToSend(node, parts);
  if (
    markup === node.markup &&
    flags === node.flags &&
    tags === node.tags &&
    instances === node.instances &&
    (node.mesh?.matches(parts) ?? parts.length === 0)
  )
    return false;

  const physics = pickExtras(extras, isPhysicsKey);
  const old = node.mesh;
  let unused = parts.length > 0 ? mirror.meshes.acquire(parts, (text) => mirror.reportGeometry(object, text)) : null;
  try {
    Arena.use((arena) =>
      check(
        native.objectSetContent(
          mirror.scene,
          node.slot,
          unused?.slot ?? 0,
          arena.copy(instances && Float64Array.from(instances)),
          (instances?.length ?? 0) / 16,
          writeValue(arena, node.batch ? withoutPhysics(extras) : extras),
          flags | (node.visible ? 0 : OBJECT_FLAG.hidden),
          tags,
        ),
      ),
    );
    if (node.pose?.upload !== unused)
      node.pose = unused?.hasSkinWeights || unused?.morphCount ? new MeshPose(unused) : null;
    Object.assign(node, { mesh: unused, instances, markup, physicsMarkup: JSON.stringify(physics), flags, tags });
    unused = old;
  } finally {
    mirror.meshes.release(unused);
  }
  node.batch?.setPhysics(physics);
  return true;
}
