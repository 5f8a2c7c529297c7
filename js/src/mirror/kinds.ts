// Tells the kinds of three.js object apart: what is drawn as triangles, what is an aid for editing, and what rays skip.
import type { BatchedMesh, InstancedMesh, LOD, Mesh, Object3D } from "three";

export const instancesOf = (object: Object3D | undefined): InstancedMesh | null =>
  (object as InstancedMesh | undefined)?.isInstancedMesh ? (object as InstancedMesh) : null;

export const instanceCount = (mesh: InstancedMesh): number => Math.min(mesh.count, mesh.instanceMatrix.count);

export const batchOf = (object: Object3D): BatchedMesh | null =>
  (object as BatchedMesh).isBatchedMesh ? (object as BatchedMesh) : null;

/**
 * Whether an object's geometry is the triangles that it shows. A BatchedMesh's is a pool of others, a wide line's is a
 * template for its shader, a gizmo's drag plane is never drawn, and a block map's chunks give way to its voxel grid.
 */
export const drawsItsGeometry = (object: Object3D): object is Mesh =>
  (object as Mesh).isMesh === true &&
  !batchOf(object) &&
  !("isLineSegmentsGeometry" in ((object as Partial<Mesh>).geometry ?? {})) &&
  !("isTransformControlsPlane" in object) &&
  !("isBlockChunk" in object);

export const isHelper = (object: Object3D): boolean =>
  /Helper$/.test(object.type) ||
  ["isViewHelper", "isTransformControls", "isTransformControlsRoot"].some((mark) => mark in object);

export function isText(object: Object3D): boolean {
  const marks = object as { isText?: unknown; geometry?: { type?: string } };
  return (
    marks.isText === true ||
    object.userData.isText === true ||
    "textRenderInfo" in object ||
    marks.geometry?.type === "TextGeometry"
  );
}

/** Older releases of three.js give a RoundedBoxGeometry the `type` of a plain box. */
export const isRoundedBox = ({ geometry }: Mesh): boolean =>
  geometry.type === "RoundedBoxGeometry" || geometry.constructor.name === "RoundedBoxGeometry";

const levelsOf = (object: Object3D | null) => ((object as LOD | null)?.isLOD ? (object as LOD).levels : null);

/** The object that an LOD shows from nearest, which stands for it at every distance. */
export const firstLevelOf = (object: Object3D | null): Object3D | undefined => levelsOf(object)?.[0]?.object;

export const isFarLevel = (object: Object3D): boolean =>
  object !== firstLevelOf(object.parent) && !!levelsOf(object.parent)?.some((level) => level.object === object);

/** An LOD hides its first level whenever the camera is far away, which must change nothing here. */
export const isVisible = (object: Object3D): boolean => object.visible || object === firstLevelOf(object.parent);

/** An "empty" method hides an object from rays. One that "prunes" returns false, which hides all under it too. */
export type RaycastKind = "real" | "empty" | "prunes";

const raycastKinds = new WeakMap<object, RaycastKind>();

// Matches a function whose body, without comments and spaces, is nothing or returns a constant.
const EMPTY_FUNCTION = /^[\w$]*(?:\([^()]*\))?(?:=>|(?=\{))\{?(?:return)?(null|undefined|void0|false|!1)?;?\}?$/;

export function raycastKindOf(method: unknown): RaycastKind {
  if (typeof method !== "function") return "empty";
  let kind = raycastKinds.get(method);
  if (!kind) {
    const source = Function.prototype.toString.call(method).replace(/\/\*[^]*?\*\/|\/\/.*|\s/g, "");
    const match = EMPTY_FUNCTION.exec(source);
    if (!match) kind = "real";
    else kind = match[1] === "false" || match[1] === "!1" ? "prunes" : "empty";
    raycastKinds.set(method, kind);
  }
  return kind;
}
