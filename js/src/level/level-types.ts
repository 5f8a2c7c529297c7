// LevelTypes, the registry of object types and prefabs, which also loads levels and spawns single objects.
import {
  Box3,
  type BufferGeometry,
  Color,
  type ColorRepresentation,
  Euler,
  MathUtils,
  type Object3D,
  Vector3,
  type Vector3Like,
} from "three";

import { positionOf } from "../mirror/geometry.js";
import { Arena } from "../runtime/arena.js";
import { NO_OPTIONS, ZERO, knownOptions, object3D, record, writeVector, wrongType } from "../runtime/arguments.js";
import { BOUNDS, type Pointer, TYPE_DEF, type TypeKind } from "../runtime/binding.js";
import { check, checkAddress } from "../runtime/errors.js";
import { io, native, readText } from "../runtime/native.js";
import { type JsonValue, writeValue } from "../runtime/values.js";
import { type WarningHandler, warnOnConsole } from "../runtime/warnings.js";
import type { ScenePhysics } from "../scene/scene-physics.js";
import { type BlockStyle, blockTable, sheetSize } from "./block-style.js";
import { SharedAssets } from "./built-in-objects.js";
import { download, parseLevel } from "./documents.js";
import { Level, type LevelOptions } from "./level.js";
import { TYPE_KINDS } from "./placement.js";
import { type Properties, readProperties, toLevelValue, writeDefaults } from "./properties.js";

type MakerArguments<P> = [position: Vector3, rotation: Euler, scale: Vector3, properties: P & Properties];

/**
 * Makes the object of a type: a class is constructed, and any other function is called. It may return nothing. An
 * Object3D that it returns is then placed, has its scale multiplied by the level's, and is given the declared
 * properties.
 */
export type Maker<P = Properties> =
  ((...given: MakerArguments<P>) => unknown) | (new (...given: MakerArguments<P>) => unknown);

export interface TypeOptions {
  /** Anything that an editor wants to show for the type. */
  icon?: unknown;
  /** The box that the type's object fills in an attached prefab; by default a 1 m cube, or a mesh type's bounds. */
  box?: Box3;
}

export interface TypeInfo {
  name: string;
  kind: TypeKind;
  defaults: Properties;
  icon: unknown;
}

export interface SpawnOptions {
  position?: Vector3Like;
  /** Pitch, yaw and roll in radians, or an Euler in any order. */
  rotation?: Vector3Like;
  scale?: Vector3Like;
  properties?: Properties;
  scene?: Object3D;
  physics?: ScenePhysics;
}

/** @internal */
export interface RegisteredType {
  make?: unknown;
  geometry?: BufferGeometry;
  defaults: Properties;
  icon?: unknown;
}

const finalizer = new FinalizationRegistry<number>((types) => native.typesDestroy(types));

function text(name: string, value: string): string {
  if (typeof value !== "string") throw wrongType(name, value, "a string");
  return value;
}

function finiteVector(name: string, value: Vector3Like): number[] {
  const numbers = [0, 0, 0];
  writeVector(name, value, numbers, 0);
  if (!numbers.every(Number.isFinite)) throw new RangeError(`${name} is (${numbers.join(", ")}); it must be finite`);
  return numbers;
}

/** The types and prefabs that levels are made of. Box, Sphere, Cylinder and Light are built in. */
export class LevelTypes {
  /** @internal */
  readonly registered = new Map<string, RegisteredType>();
  /** @internal */
  readonly style: BlockStyle;
  /** @internal */
  readonly assets: SharedAssets;
  /** @internal */
  readonly onWarning: WarningHandler;
  readonly #address: Pointer<"km_types">;

  /** Warnings go to the console by default. */
  constructor(options: BlockStyle & { onWarning?: WarningHandler } = NO_OPTIONS) {
    knownOptions("LevelTypes", options, ["tileSheet", "blockType", "onWarning"]);
    this.#address = Arena.use((arena) =>
      checkAddress(native.typesCreate(...sheetSize(options), arena.copy(blockTable(options)))),
    );
    finalizer.register(this, this.#address);
    this.style = { tileSheet: options.tileSheet };
    this.assets = new SharedAssets(options.tileSheet);
    this.onWarning = options.onWarning ?? warnOnConsole;
  }

  /**
   * Registers a type. A level's value is decoded as its default says: a Color from "#rrggbb", a Vector2 or Vector3 from
   * a list.
   */
  add<P extends Properties>(
    name: string,
    make: Maker<P> | null = null,
    defaults?: P,
    options: TypeOptions = NO_OPTIONS,
  ): this {
    if (make !== null && typeof make !== "function") throw wrongType("add: make", make, "a function, a class or null");
    return this.#register(name, { make, defaults: { ...record("add: defaults", defaults ?? {}) } }, options);
  }

  /**
   * Registers a type whose objects share a geometry. `solid` collides as its box, and `meshCollision` as its triangles.
   */
  addMesh(
    name: string,
    geometry: BufferGeometry,
    defaults: {
      color?: ColorRepresentation;
      tile?: number;
      solid?: boolean;
      meshCollision?: boolean;
    } & Properties = NO_OPTIONS,
    options: TypeOptions = NO_OPTIONS,
  ): this {
    if (!geometry?.isBufferGeometry) throw wrongType("addMesh: geometry", geometry, "a BufferGeometry");
    if (!positionOf(geometry)) throw new RangeError("addMesh: geometry has no position attribute");
    geometry.computeBoundingBox();
    const { color = 0xffffff } = record("addMesh: defaults", defaults);
    const own = { ...defaults, color: color instanceof Color ? color : new Color(color) };
    return this.#register(name, { geometry, defaults: own }, { box: geometry.boundingBox ?? undefined, ...options });
  }

  /** Registers a prefab from a level or its JSON, of which `objects` and `attached` are copied. */
  addPrefab(name: string, data: object | string, options: { icon?: unknown } = NO_OPTIONS): this {
    knownOptions("addPrefab", options, ["icon"]);
    const prefab = parseLevel("addPrefab: data", data);
    Arena.use((arena) =>
      check(native.typesAddPrefab(this.#address, arena.text(text("addPrefab: name", name)), writeValue(arena, prefab))),
    );
    this.registered.set(name, { defaults: {}, icon: options.icon });
    return this;
  }

  async loadPrefab(name: string, url: string | URL, options: { icon?: unknown } = NO_OPTIONS): Promise<this> {
    return this.addPrefab(name, (await download(url)).data, options);
  }

  /** Every type and prefab, in the order that they were first added. */
  list(): TypeInfo[] {
    const all: TypeInfo[] = [];
    while (native.typesGet(this.#address, all.length)) {
      const def = io().slice(0, TYPE_DEF.SIZE);
      const name = readText(def[TYPE_DEF.name]);
      const own = this.registered.get(name);
      all.push({
        name,
        kind: TYPE_KINDS[def[TYPE_DEF.kind]],
        defaults: Object.fromEntries(
          readProperties(def[TYPE_DEF.defaults], def[TYPE_DEF.defaultCount], 0, own?.defaults ?? {}),
        ),
        icon: own?.icon,
      });
    }
    return all;
  }

  /** Loads a level from an object or its JSON. */
  load(data: object | string, options: LevelOptions = NO_OPTIONS): Level {
    knownOptions("load", options, ["scene", "physics", "renderer", "baseUrl"]);
    if (options.scene !== undefined) object3D("load: scene", options.scene);
    const level = this.#read(parseLevel("load: data", data));
    level.addTo(options);
    return level;
  }

  async loadUrl(url: string | URL, options: LevelOptions = NO_OPTIONS): Promise<Level> {
    const { data, baseUrl } = await download(url);
    return this.load(data, { baseUrl, ...options });
  }

  /** Makes one object or prefab, and returns it. An unknown name makes nothing, and gives null and a warning. */
  spawn(type: string, options: SpawnOptions = NO_OPTIONS): unknown {
    return this.spawnWith({}, type, options);
  }

  /** @internal */
  spawnWith(prefabs: JsonValue, type: string, options: SpawnOptions): unknown {
    knownOptions("spawn", options, ["position", "rotation", "scale", "properties", "scene", "physics"]);
    const { rotation = ZERO, properties = {}, scene, physics } = options;
    if (scene !== undefined) object3D("spawn: scene", scene);
    const object = {
      type: text("spawn: type", type),
      pos: finiteVector("spawn: position", options.position ?? ZERO),
      rotation: finiteVector(
        "spawn: rotation",
        rotation instanceof Euler ? rotation.clone().reorder("YXZ") : rotation,
      ).map(MathUtils.radToDeg),
      scale: finiteVector("spawn: scale", options.scale ?? { x: 1, y: 1, z: 1 }),
      properties: toLevelValue({ ...record("spawn: properties", properties) }),
    };
    const { objects, root } = this.#read({ prefabs, objects: [object] }, properties);
    for (const made of [...root.children]) {
      made.removeFromParent();
      scene?.add(made);
      physics?.addScene(made);
    }
    return objects[0] ?? null;
  }

  #read(document: Record<string, JsonValue>, given?: Properties): Level {
    const address = Arena.use((arena) => checkAddress(native.levelRead(this.#address, writeValue(arena, document))));
    try {
      const { prefabs } = document;
      return new Level(
        this,
        address,
        typeof prefabs === "object" && prefabs && !Array.isArray(prefabs) ? prefabs : {},
        given,
      );
    } finally {
      native.levelDestroy(address);
    }
  }

  #register(name: string, own: RegisteredType, options: TypeOptions): this {
    knownOptions("add", options, ["icon", "box"]);
    const { min, max } = options.box ?? new Box3(new Vector3(-0.5, -0.5, -0.5), new Vector3(0.5, 0.5, 0.5));
    Arena.use((arena) => {
      const nameAddress = arena.text(text("add: name", name));
      const defaults = writeDefaults(arena, own.defaults);
      io().set(finiteVector("add: box.min", min), BOUNDS.min);
      io().set(finiteVector("add: box.max", max), BOUNDS.max);
      const count = Object.keys(own.defaults).length;
      check(native.typesAdd(this.#address, nameAddress, defaults, count, own.geometry !== undefined));
    });
    this.registered.set(name, { ...own, icon: options.icon });
    return this;
  }
}
