// The entry point `kinemesh/littlejs`: the level calls of LittleJS, which share one set of types, over `kinemesh/level`.
import "../index.js";

import {
  type BufferGeometry,
  Color,
  type ColorRepresentation,
  type Material,
  type Mesh,
  type Object3D,
  SRGBColorSpace,
  type Texture,
  type Vector3Like,
} from "three";

import type { BlockMap } from "../level/block-map.js";
import type { TileSheet } from "../level/block-style.js";
import { LevelTypes } from "../level/level-types.js";
import type { LevelOptions } from "../level/level.js";
import type { Properties } from "../level/properties.js";
import { download, parseLevel } from "../level/documents.js";
import { wrongType } from "../runtime/arguments.js";
import { warnOnConsole } from "../runtime/warnings.js";
import { type Level3DMaker, type OwnPlace, adaptMaker } from "./makers.js";

export type { Level3DMaker };

/** A colour as three.js takes it, or as LittleJS has it: sRGB from 0 to 1. */
export type Level3DColor = ColorRepresentation | { r: number; g: number; b: number; a?: number };

interface Registration {
  readonly addTo: (types: LevelTypes) => void;
  /** It is a level's own prefab, which gives way to anything else. */
  readonly isFromLevel?: boolean;
  readonly texture?: Texture;
}

const registrations = new Map<string, Registration>();
const places = new WeakMap<object, OwnPlace>();
let types = new LevelTypes();
const BUILT_IN = new Set(types.list().map(({ name }) => name));
let setUpVoxels: ((map: BlockMap) => void) | undefined;
let lastOptions: LevelOptions = {};

function register(name: string, registration: Registration): void {
  registration.addTo(types);
  registrations.set(name, registration);
}

/**
 * Adds a type, or replaces one of that name. `properties` is `defaults` with the object's values over them, and those
 * that have a default are also set on what is made. That then gets the object's rotation, and its scale times its own.
 */
export function level3DAddType<P extends Properties>(name: string, make: Level3DMaker<P>, defaults?: P): void {
  if (typeof make !== "function") throw wrongType("level3DAddType: make", make, "a function or a class");
  const maker = adaptMaker(make as Level3DMaker, places);
  register(name, { addTo: (each) => each.add(name, maker, defaults as Properties | undefined) });
}

function toColor(color: Level3DColor): ColorRepresentation {
  if (typeof color !== "object" || color instanceof Color) return color;
  return Object.assign(new Color().setRGB(color.r, color.g, color.b, SRGBColorSpace), { alpha: color.a ?? 1 });
}

/** Adds a type whose objects share a mesh. `tileInfo` is a texture, or a tile of `level3DVoxelSetup`'s sheet. */
export function level3DAddMesh(
  name: string,
  mesh: BufferGeometry | Mesh,
  tileInfo?: Texture | number | null,
  color?: Level3DColor | null,
): void {
  const texture = typeof tileInfo === "number" ? undefined : (tileInfo ?? undefined);
  if (texture && !texture.isTexture)
    throw wrongType("level3DAddMesh: tileInfo", texture, "a Texture or a tile's number");
  const geometry = (mesh as Mesh | undefined)?.isMesh ? (mesh as Mesh).geometry : (mesh as BufferGeometry);
  const defaults = { color: toColor(color ?? 0xffffff), ...(typeof tileInfo === "number" && { tile: tileInfo }) };
  register(name, { addTo: (each) => each.addMesh(name, geometry, defaults), texture });
}

/** Adds a prefab from a level or its JSON. */
export function level3DAddPrefab(name: string, prefab: object | string): void {
  const copy = parseLevel("level3DAddPrefab: prefab", prefab);
  register(name, { addTo: (each) => each.addPrefab(name, copy) });
}

export async function level3DLoadPrefab(name: string, url: string | URL): Promise<void> {
  level3DAddPrefab(name, (await download(url)).data);
}

/** Sets the sheet that blocks and tiles are drawn from, and a function that gets each block map that a level makes. */
export function level3DVoxelSetup(tileInfo?: TileSheet | null, setup?: (map: BlockMap) => void): void {
  if (setup !== undefined && typeof setup !== "function")
    throw wrongType("level3DVoxelSetup: setup", setup, "a function");
  types = new LevelTypes({ tileSheet: tileInfo ?? undefined });
  for (const { addTo } of registrations.values()) addTo(types);
  setUpVoxels = setup;
}

function addLevelPrefabs(prefabs: unknown): void {
  if (typeof prefabs !== "object" || !prefabs || Array.isArray(prefabs)) return;
  for (const [name, prefab] of Object.entries(prefabs as Record<string, object>)) {
    if (BUILT_IN.has(name) || (registrations.has(name) && !registrations.get(name)?.isFromLevel)) continue;
    try {
      register(name, { addTo: (each) => each.addPrefab(name, prefab), isFromLevel: true });
    } catch (error) {
      warnOnConsole(`prefab "${name}" is skipped: ${(error as Error).message}`, "OBJECT_SKIPPED");
    }
  }
}

/** Puts each object back where its maker had it, and gives mesh types their textures. */
function finish(root: Object3D): void {
  const all: Object3D[] = [];
  root.traverse((object) => all.push(object));
  for (const object of all) {
    const { parent, position } = places.get(object) ?? {};
    const texture = object.userData.properties ? registrations.get(object.name)?.texture : undefined;
    places.delete(object);
    if (position) object.position.copy(position);
    parent?.attach(object);
    if (texture)
      (object as Mesh).material = Object.assign(((object as Mesh).material as Material).clone(), { map: texture });
  }
}

/**
 * Loads a level, and returns what was made, the block map first. LittleJS has one scene and three.js has many, so
 * `options` may name the scene and the physics for this level and for later spawns. With none, add the objects yourself.
 */
export function level3DLoad(level: object | string, options: LevelOptions = {}): unknown[] {
  const document = parseLevel("level3DLoad: level", level);
  addLevelPrefabs(document.prefabs);
  const loaded = types.load({ ...document, prefabs: {} });
  finish(loaded.root);
  if (loaded.blocks) setUpVoxels?.(loaded.blocks);
  lastOptions = options;
  loaded.addTo(options);
  if (!options.scene) loaded.root.clear();
  return loaded.objects;
}

/** Makes one object or prefab, and returns it; undefined for an unknown type. `rotation` is in radians. */
export function level3DSpawn(
  type: string,
  pos?: Vector3Like,
  rotation?: Vector3Like,
  scale?: Vector3Like,
  properties?: Properties,
): unknown {
  const made = types.spawn(type, { position: pos, rotation, scale, properties }) ?? undefined;
  const object = made as Object3D | undefined;
  if (object?.isObject3D) {
    finish(object);
    if (!object.parent) lastOptions.scene?.add(object);
    lastOptions.physics?.addScene(object);
  }
  return made;
}
