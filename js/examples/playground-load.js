// Reads a glTF or OBJ model for the playground from the files that were given.
import { GLTFPhysics } from "kinemesh";
import * as THREE from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { MTLLoader } from "three/addons/loaders/MTLLoader.js";
import { OBJLoader } from "three/addons/loaders/OBJLoader.js";

import { findSideFile, unescaped } from "./playground-files.js";
import { TextureReader, removeEmptyTextures } from "./playground-textures.js";

/** @typedef {{ name: string, root: THREE.Object3D, clips: THREE.AnimationClip[], warnings: Set<string> }} Model */

/** An error whose message is written for the person who gave the files. */
export class Refusal extends Error {}

const draco = new DRACOLoader().setDecoderPath("/three/examples/jsm/libs/draco/gltf/");
const isObj = ({ path }) => /\.obj$/i.test(path);

async function readGltf(source, files, warn) {
  const find = (uri) => findSideFile(files, source, uri);
  const isEmbedded = (uri) => /^data:/i.test(uri);
  const urls = [];
  const manager = new THREE.LoadingManager().setURLModifier((uri) => {
    if (isEmbedded(uri)) return uri;
    urls.push(URL.createObjectURL(find(uri).file));
    return urls.at(-1);
  });
  const textures = new TextureReader(find, warn);
  const loader = GLTFPhysics.addTo(new GLTFLoader(manager), { onWarning: warn })
    .setMeshoptDecoder(MeshoptDecoder)
    .setDRACOLoader(draco);
  loader.register((parser) => ({
    name: "side files",
    async beforeRoot() {
      parser.textureLoader = textures;
      // The reader turns a KTX2 texture into a warning, where the loader would refuse the whole file.
      if (parser.json.extensionsRequired?.includes("KHR_texture_basisu")) parser.options.ktx2Loader = textures;
      const missing = (parser.json.buffers ?? [])
        .filter(({ extensions = {} }) => !Object.values(extensions).some(({ fallback }) => fallback))
        .filter(({ uri }) => uri && !isEmbedded(uri) && !find(uri))
        .map(({ uri }) => unescaped(uri));
      if (missing.length > 0)
        throw new Refusal(`${source.file.name} needs ${missing.join(" and ")}. Choose or drop the files together.`);
    },
  }));
  try {
    const { scene, animations } = await loader.parseAsync(await source.file.arrayBuffer(), "");
    return { root: scene ?? new THREE.Group(), clips: animations };
  } finally {
    for (const url of urls) URL.revokeObjectURL(url);
  }
}

async function readObj(source, files, warn) {
  const text = await source.file.text();
  if (!/^\s*v\s/m.test(text)) return { root: new THREE.Group(), clips: [] };
  const libraries = [];
  for (const [, uri] of text.matchAll(/^[ \t]*mtllib[ \t]+(.*\S)/gm)) {
    const library = findSideFile(files, source, uri);
    if (library) libraries.push(library);
    else warn(`The material file ${uri} is missing, so it is left out.`);
  }
  const findTexture = (uri) => libraries.map((library) => findSideFile(files, library, uri)).find(Boolean);
  const textures = new TextureReader(findTexture, warn);
  const manager = new THREE.LoadingManager().addHandler(/./, textures);
  const definitions = await Promise.all(libraries.map(({ file }) => file.text()));
  const root = new OBJLoader().setMaterials(new MTLLoader(manager).parse(definitions.join("\n"), "")).parse(text);
  await textures.finish();
  return { root, clips: [] };
}

/** The models among some files: the shallowest first, and glTF before OBJ. */
function modelsAmong(files) {
  const depth = ({ path }) => path.split("/").length;
  return files
    .filter(({ file }) => /^(?!\._).*\.(glb|gltf|obj)$/i.test(file.name))
    .sort((a, b) => depth(a) - depth(b) || isObj(a) - isObj(b) || a.path.localeCompare(b.path));
}

/**
 * Reads the first model among some files, with its side files.
 * @param {import("./playground-files.js").GivenFile[]} files
 * @returns {Promise<Model>} It rejects with a Refusal.
 */
export async function loadModel(files) {
  const [source, ...others] = modelsAmong(files);
  if (!source) {
    const fault = files.length === 1 ? `${files[0].file.name} is not a model` : "There is no model among those files";
    throw new Refusal(`${fault}. The playground opens .glb, .gltf and .obj files.`);
  }
  const { name } = source.file;
  const warnings = new Set();
  if (others.length > 0) warnings.add(`Of the ${others.length + 1} models given, only ${source.path} is shown.`);
  const read = isObj(source) ? readObj : readGltf;
  const { root, clips } = await read(source, files, (message) => warnings.add(message)).catch((cause) => {
    if (cause instanceof Refusal) throw cause;
    const format = isObj(source) ? "an OBJ" : "a glTF 2.0";
    throw new Refusal(`${name} cannot be read. It is damaged, or is not ${format} model.`, { cause });
  });
  removeEmptyTextures(root);
  return { name, root, clips, warnings };
}

/**
 * Frees the geometry, materials and textures under an object.
 * @param {THREE.Object3D} root
 */
export function disposeAssets(root) {
  root.traverse(({ geometry, material = [] }) => {
    geometry?.dispose();
    for (const each of [material].flat()) {
      for (const value of Object.values(each)) if (value?.isTexture) value.dispose();
      each.dispose();
    }
  });
}
