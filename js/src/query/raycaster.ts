// Raycaster, which casts rays at the meshes of a three.js scene through the shared mirror.
import type { Camera, Layers, Mesh, Object3D, Ray, Vector2Like, Vector3, Vector3Like } from "three";

import { firstLevelOf } from "../mirror/kinds.js";
import { TAG } from "../mirror/node-content.js";
import { type AutoUpdate, sharedMirror } from "../mirror/scene-mirror.js";
import {
  NO_OPTIONS,
  flag,
  knownOptions,
  list,
  mask,
  number,
  object3D,
  writeVector,
  wrongType,
} from "../runtime/arguments.js";
import { CAMERA, CAST_MODE, QUERY_FLAG, RAY, type ValueOf } from "../runtime/binding.js";
import { check, checkCount } from "../runtime/errors.js";
import { io, native } from "../runtime/native.js";
import { readHits, reserveSlotList, setListedSlot } from "../runtime/query-buffers.js";
import { three } from "../runtime/three.js";
import { RayBatch } from "../world/ray-batch.js";
import { autoUpdateOption } from "./auto-update.js";
import { type MeshIntersection, isHitInThree, meshOfSlot, readIntersection } from "./intersection.js";

export interface IntersectOptions {
  /** The objects to search, with their descendants. */
  objects?: readonly Object3D[];
  /**
   * A whole scene to search; true means the raycaster's scene, or its camera's. This is the default without `objects`.
   */
  entireScene?: boolean | Object3D;
  /** Leaves out what the player passes through; default false. */
  onlyColliders?: boolean;
  /** Leaves out objects that are outside the camera's view; default false. */
  frustumCull?: boolean;
  /** False leaves out text: troika's, TextGeometry, and what has `isText` on it or its `userData`. Default true. */
  text?: boolean;
  /** Whether objects that are not `visible` are hit too; default false. */
  hidden?: boolean;
  /** Only objects that are in one of these collision groups. */
  groups?: number;
  /**
   * Only objects in one of these layers; true means the raycaster's. By default layers count only once the raycaster's
   * have been changed.
   */
  layers?: boolean | Pick<Layers, "mask">;
}

export interface RaycasterOptions {
  scene?: Object3D;
  camera?: Camera;
  /** Default true. */
  autoUpdate?: AutoUpdate;
}

const OPTIONS = ["objects", "entireScene", "onlyColliders", "frustumCull", "text", "hidden", "groups", "layers"];

/** The mask of a new Layers. */
const FIRST_LAYER = 1;

const rootOf = (object: Object3D): Object3D => (object.parent ? rootOf(object.parent) : object);

/** Casts rays at what a scene draws, from either side and with no world. It needs no disposing of. */
export class Raycaster {
  readonly ray: Ray = new (three().Ray)();
  near: number;
  far: number;
  scene: Object3D | null;
  /** The camera for `frustumCull`. `setFromCamera` sets it. */
  camera: Camera | null;
  /**
   * Whether each cast first scans its objects for additions, moves and removals, which takes time in proportion to
   * their number. With "frame", one scan in each frame serves all raycasters and players. If false, call `update` for
   * what you change.
   */
  autoUpdate: AutoUpdate;
  /** For code that was written for three.js's Raycaster. It has no effect, since lines and points are never hit. */
  params = { Mesh: {}, Line: { threshold: 1 }, LOD: {}, Points: { threshold: 1 }, Sprite: {} };
  #layers: Layers | undefined;

  constructor(options?: RaycasterOptions);
  /** As three.js's Raycaster is made. */
  constructor(origin: Vector3, direction: Vector3, near?: number, far?: number);
  constructor(first: RaycasterOptions | Vector3 = NO_OPTIONS, direction?: Vector3, near = 0, far = Infinity) {
    const options: RaycasterOptions = direction ? NO_OPTIONS : (first as RaycasterOptions);
    knownOptions("Raycaster", options, ["scene", "camera", "autoUpdate"]);
    this.scene = options.scene ? object3D("Raycaster: scene", options.scene) : null;
    this.camera = options.camera ? object3D("Raycaster: camera", options.camera) : null;
    this.autoUpdate = autoUpdateOption("Raycaster: autoUpdate", options.autoUpdate ?? true);
    this.near = near;
    this.far = far;
    // Three.js's keeps the vectors themselves, so that a game may go on changing them.
    if (direction) Object.assign(this.ray, { origin: first, direction });
  }

  /** As in three.js, only layer 0 at first. */
  get layers(): Layers {
    const { Layers } = three();
    if (!Layers) throw new Error("Raycaster: layers needs the Layers class among those given to useThree");
    return (this.#layers ??= new Layers());
  }
  set layers(value: Layers) {
    this.#layers = value;
  }

  /** The direction may have any length but zero. */
  set(origin: Vector3Like, direction: Vector3Like): this {
    writeVector("set: origin", origin, io(), RAY.origin);
    writeVector("set: direction", direction, io(), RAY.direction);
    return this.#readRay();
  }

  /** `pointer` runs from -1 to 1 across the view, and upwards. */
  setFromCamera(pointer: Vector2Like, camera: Camera): this {
    if (camera?.isCamera !== true) throw wrongType("setFromCamera: camera", camera, "a Camera");
    camera.updateWorldMatrix(true, false);
    camera.matrixWorld.toArray(io(), CAMERA.transform);
    camera.projectionMatrix.toArray(io(), CAMERA.projection);
    check(
      native.rayFromCamera(
        number("setFromCamera: pointer.x", pointer?.x),
        number("setFromCamera: pointer.y", pointer.y),
      ),
    );
    this.camera = camera;
    return this.#readRay();
  }

  /** Sets the ray along the -Z of a controller, or of any object. */
  setFromXRController(controller: Object3D): this {
    object3D("setFromXRController: controller", controller).updateWorldMatrix(true, false);
    this.ray.origin.setFromMatrixPosition(controller.matrixWorld);
    this.ray.direction.set(0, 0, -1).transformDirection(controller.matrixWorld);
    return this;
  }

  closestIntersection(options: IntersectOptions = NO_OPTIONS): MeshIntersection | null {
    return this.#cast(CAST_MODE.closest, options)[0] ?? null;
  }

  /** The first hit that is found, which is quicker than finding the closest. */
  anyIntersection(options: IntersectOptions = NO_OPTIONS): MeshIntersection | null {
    return this.#cast(CAST_MODE.any, options)[0] ?? null;
  }

  /** Every hit along the ray, nearest first. */
  intersections(options: IntersectOptions = NO_OPTIONS): MeshIntersection[] {
    return this.#cast(CAST_MODE.all, options);
  }

  /** `intersectObjects` for one object. */
  intersectObject(object: Object3D, recursive = true, intersects: MeshIntersection[] = []): MeshIntersection[] {
    return this.intersectObjects([object3D("intersectObject: object", object)], recursive, intersects);
  }

  /**
   * The hits on meshes that three.js's own Raycaster gives, by its rules: layers count, hidden objects are hit, and
   * each material's `side` holds. They are added to `intersects`, which is returned, nearest first.
   */
  intersectObjects(
    objects: readonly Object3D[],
    recursive = true,
    intersects: MeshIntersection[] = [],
  ): MeshIntersection[] {
    const hits = this.#cast(CAST_MODE.all, { objects: list("objects", objects), hidden: true, layers: true });
    const listed = recursive || new Set(objects.map((object) => firstLevelOf(object) ?? object));
    for (const hit of hits)
      if ((listed === true || listed.has(hit.object)) && isHitInThree(hit, this.ray.direction)) intersects.push(hit);
    return intersects.sort((a, b) => a.distance - b.distance);
  }

  /** Fills in the closest hit of each ray in a batch, as far as `far`. */
  castRays(batch: RayBatch<Mesh>, options: IntersectOptions = NO_OPTIONS): void {
    if (!(batch instanceof RayBatch)) throw wrongType("castRays: batch", batch, "a RayBatch");
    this.#begin(options);
    batch.cast(number("Raycaster: far", this.far), meshOfSlot);
  }

  /** Scans an object and its descendants for changes now. */
  update(object: Object3D): void {
    sharedMirror().beginPass();
    sharedMirror().syncSubtree(object3D("update: object", object));
    native.sceneAgeTrees(sharedMirror().scene);
  }

  #readRay(): this {
    this.ray.origin.fromArray(io(), RAY.origin);
    this.ray.direction.fromArray(io(), RAY.direction).normalize();
    return this;
  }

  #rootsOf({ objects, entireScene }: IntersectOptions): readonly Object3D[] {
    if (objects && !entireScene) return list("objects", objects);
    if (entireScene === false) return [];
    const given = entireScene === true || entireScene === undefined ? null : object3D("entireScene", entireScene);
    const within = this.camera?.parent ?? objects?.[0];
    const scene = given ?? this.scene ?? (within && rootOf(within));
    if (!scene)
      throw new TypeError("Raycaster: it has no scene; give it one, or pass objects, or the scene as entireScene");
    return [scene];
  }

  #writeFrustum(): number {
    const { camera } = this;
    if (!camera) throw new TypeError("Raycaster: frustumCull needs a camera; set one, or use setFromCamera");
    camera.updateWorldMatrix(true, false);
    camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse).toArray(io());
    return QUERY_FLAG.frustum;
  }

  #begin(options: IntersectOptions): void {
    knownOptions("Raycaster", options, OPTIONS);
    const mirror = sharedMirror();
    const roots = this.#rootsOf(options);
    const address = reserveSlotList(roots.length);
    mirror.beginPass();
    for (let i = 0; i < roots.length; i++)
      setListedSlot(i, mirror.syncIfDue(object3D("objects: an item", roots[i]), this.autoUpdate).slot);
    mirror.reportWarnings();
    mirror.ageTreesOnce();

    const layers = this.#layersOf(options);
    const flags =
      (flag("onlyColliders", options.onlyColliders ?? false) ? QUERY_FLAG.onlyColliders : 0) |
      (flag("hidden", options.hidden ?? false) ? QUERY_FLAG.hidden : 0) |
      (layers === null ? 0 : QUERY_FLAG.layers) |
      (flag("frustumCull", options.frustumCull ?? false) ? this.#writeFrustum() : 0);
    const skipped = TAG.pruned | (flag("text", options.text ?? true) ? 0 : TAG.text);
    const groups = mask("groups", options.groups ?? -1);
    native.queryBegin(mirror.scene, 0, address, roots.length, groups, skipped, layers ?? 0, flags);
  }

  /** The mask of the layers that count, or null if none is asked for. */
  #layersOf({ layers }: IntersectOptions): number | null {
    const own = this.#layers?.mask ?? FIRST_LAYER;
    if (layers === false || (layers === undefined && own === FIRST_LAYER)) return null;
    return mask("layers: mask", layers === true || layers === undefined ? own : layers?.mask);
  }

  #cast(mode: ValueOf<typeof CAST_MODE>, options: IntersectOptions): MeshIntersection[] {
    this.#begin(options);
    const { origin, direction } = this.ray;
    const near = number("Raycaster: near", this.near);
    const lead = near === 0 ? 0 : near / (direction.length() || 1);
    const numbers = io();
    for (let axis = 0; axis < 3; axis++)
      numbers[RAY.origin + axis] = origin.getComponent(axis) + (lead && lead * direction.getComponent(axis));
    direction.toArray(numbers, RAY.direction);
    numbers[RAY.maxDistance] = Math.max(number("Raycaster: far", this.far) - near, 0);
    return readHits(checkCount(native.queryCast(mode)), (all, at) => readIntersection(all, at, near, direction));
  }
}
