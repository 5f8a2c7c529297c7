// GLTFPhysics, the GLTFLoader plug-in that turns the KHR and OMI physics extensions into markup. C reads the
// extensions.
import { BufferAttribute, BufferGeometry, Matrix4, Mesh, Object3D, Vector3 } from "three";
import type { GLTF, GLTFLoader, GLTFLoaderPlugin, GLTFParser } from "three/addons/loaders/GLTFLoader.js";

import { type Triangles, joinTriangles, readNativeTriangles, readTriangles } from "../mirror/geometry.js";
import { stripPhysics } from "../mirror/markup.js";
import { Arena } from "../runtime/arena.js";
import { GEOMETRY, JOINT_DEF, type Pointer, RIG_NODE, RIG_PART } from "../runtime/binding.js";
import { checkAddress } from "../runtime/errors.js";
import { io, native } from "../runtime/native.js";
import { type JsonValue, readValue, writeValue } from "../runtime/values.js";
import { type WarningHandler, readWarnings, warnOnConsole } from "../runtime/warnings.js";
import type { JointMarkup } from "./scene-joints.js";

const EXTENSIONS = [
  "KHR_physics_rigid_bodies",
  "KHR_implicit_shapes",
  "OMI_physics_body",
  "OMI_physics_shape",
  "OMI_physics_joint",
  "OMI_physics_gravity",
  "KHR_rigid_bodies",
  "KHR_collision_shapes",
];

// Matches every extension that C reads or warns of. It may match more.
const PHYSICS = /^(KHR|OMI|MSFT)_(physics|rigid|vehicle|collider)/i;

const hasPhysics = ({ extensions }: { extensions?: unknown }): boolean =>
  Object.keys(extensions ?? {}).some((name) => PHYSICS.test(name));

interface Json {
  asset?: JsonValue;
  nodes?: { extensions?: object }[];
  meshes?: unknown[];
  animations?: { channels?: JsonValue }[];
  extensions?: JsonValue;
}

function geometryOf({ positions, indices }: Triangles): BufferGeometry {
  const geometry = new BufferGeometry().setAttribute("position", new BufferAttribute(positions, 3));
  return geometry.setIndex(indices && new BufferAttribute(indices, 1));
}

/**
 * Reads the KHR and OMI physics extensions into markup, for ScenePhysics to make:
 * `GLTFPhysics.addTo(loader)`. Each shape becomes a hidden mesh. If the file sets the world's gravity, that is
 * a Vector3 in `gltf.userData.gravity`.
 */
export class GLTFPhysics implements GLTFLoaderPlugin {
  readonly name = EXTENSIONS[0];
  readonly #parser: GLTFParser;
  readonly #warn: WarningHandler;
  readonly #models = new Map<number, BufferGeometry>();

  constructor(parser: GLTFParser, options: { onWarning?: WarningHandler } = {}) {
    this.#parser = parser;
    this.#warn = options.onWarning ?? warnOnConsole;
  }

  /** Registers the plug-in with a loader, and returns the loader. */
  static addTo(loader: GLTFLoader, options: { onWarning?: WarningHandler } = {}): GLTFLoader {
    // The loader warns of a required extension unless a plug-in has its name, so the other names get empty plug-ins.
    for (const name of EXTENSIONS.slice(1)) loader.register(() => ({ name }));
    return loader.register((parser) => new GLTFPhysics(parser, options));
  }

  async afterRoot({ scenes, userData }: GLTF): Promise<void> {
    const { asset = null, nodes = [], meshes = [], animations = [], extensions = null } = this.#parser.json as Json;
    if (!nodes.some(hasPhysics) && !hasPhysics({ extensions })) return;
    const document = {
      asset,
      nodes: nodes as JsonValue,
      extensions,
      meshes: meshes.map(() => null),
      animations: animations.map(({ channels = null }) => ({ channels })),
    };
    const rig = checkAddress(Arena.use((arena) => native.rigRead(writeValue(arena, document))));
    try {
      for (const { message, code } of readWarnings((i) => native.rigWarning(rig, i))) this.#warn(message, code);
      if (native.rigGravity(rig)) userData.gravity = new Vector3().fromArray(io());
      const objects = await this.#objectsOf(scenes, nodes.length);
      for (const [index, object] of objects) {
        await this.#markBody(rig, index, object);
        this.#markJoint(rig, index, object, objects);
      }
    } finally {
      native.rigDestroy(rig);
    }
  }

  // Maps node indices to objects. The loader's `associations` confuse nodes that share a mesh, so each node is
  // requested instead.
  async #objectsOf(scenes: readonly Object3D[], count: number): Promise<Map<number, Object3D>> {
    const shown = new Set<Object3D>();
    for (const scene of scenes) scene.traverse((object) => shown.add(object));
    const all = await Promise.all(
      Array.from({ length: count }, (_, i) => this.#parser.getDependency("node", i) as Promise<Object3D>),
    );
    return new Map([...all.entries()].filter(([, object]) => shown.has(object)));
  }

  async #markBody(rig: Pointer<"km_rig">, index: number, object: Object3D): Promise<void> {
    native.rigNode(rig, index);
    const [physics, partCount] = [io()[RIG_NODE.physics], io()[RIG_NODE.partCount]];
    if (!physics) return;
    stripPhysics(object);
    for (const child of object.children)
      if (this.#parser.associations.get(child)?.nodes === undefined && !("name" in child.userData)) stripPhysics(child);
    object.userData.physics = readValue(physics);
    for (let i = 0, group = object; i < partCount; i++) {
      native.rigPart(rig, index, i);
      const record = io().slice(0, RIG_PART.SIZE);
      const own = record[RIG_PART.physics];
      const geometry = await this.#geometryFor(record);
      const part = geometry ? Object.assign(new Mesh(geometry), { visible: false }) : new Object3D();
      part.name = object.name;
      part.userData = { name: object.name, collisionOnly: true, ...(own ? { physics: readValue(own) } : {}) };
      part.applyMatrix4(new Matrix4().fromArray(record, RIG_PART.transform));
      (own ? object : group).add(part);
      group = own ? part : group;
    }
  }

  #markJoint(rig: Pointer<"km_rig">, index: number, object: Object3D, objects: Map<number, Object3D>): void {
    native.rigNode(rig, index);
    const connected = io()[RIG_NODE.connectedNode];
    if (connected < 0) return;
    native.rigJoint(rig, index);
    const markup: JointMarkup = { anchor: `node ${connected}`, values: [...io().subarray(0, JOINT_DEF.SIZE)] };
    const other = objects.get(connected);
    object.userData.physicsJoint = markup;
    if (other) other.userData.jointAnchor = markup.anchor;
  }

  /** The geometry of a RIG_PART, if it has any. Parts that use the same shape or mesh share one geometry. */
  async #geometryFor(part: Float64Array): Promise<BufferGeometry | undefined> {
    const [mesh, positions] = [part[RIG_PART.mesh], part[RIG_PART.model + GEOMETRY.positions]];
    const key = positions || -1 - mesh;
    if (positions && !this.#models.has(key)) {
      this.#models.set(key, geometryOf(readNativeTriangles(part, RIG_PART.model)));
    } else if (mesh >= 0 && !this.#models.has(key)) {
      // The mesh is loaded afresh, since the object that the loader gave a node may have that node's children by now.
      const loaded = await this.#parser.loadMesh(mesh);
      const primitives = (loaded.children.length > 0 ? loaded.children : [loaded]) as Mesh[];
      const joined = joinTriangles(
        primitives
          .filter(({ isMesh }) => isMesh)
          .map((part) => readTriangles(`mesh ${mesh}`, part.geometry, part.morphTargetInfluences)),
      );
      this.#models.set(key, geometryOf(joined));
    }
    return this.#models.get(key);
  }
}
