// Small model files for the playground's tests.
import draco from "draco3dgltf";
import { MeshoptEncoder } from "meshoptimizer";

import { bytesOf, cube, oneCube } from "../../cli/support.mjs";

export const marked = (physics) => ({ extras: { physics } });

/** A document of unit cubes, one for each node. */
export function cubes(first, ...others) {
  const doc = oneCube(first);
  for (const node of others) doc.add("nodes", { mesh: 0, ...node });
  return doc;
}

export const gltf = (doc, uri) => JSON.stringify(doc.finish(uri));

/** A cube whose colour comes from the image at a URI. */
export function texturedCube(uri) {
  const doc = oneCube();
  const [primitive] = doc.json.meshes[0].primitives;
  primitive.attributes.TEXCOORD_0 = doc.accessor(new Float32Array(16), 2);
  const index = doc.add("textures", { source: doc.add("images", { uri }) });
  primitive.material = doc.add("materials", { pbrMetallicRoughness: { baseColorTexture: { index } } });
  return doc;
}

/** Adds an animation that takes a node from one place to another in a second. */
export function slide(doc, name, node, from, to) {
  const [input, output] = [doc.accessor(Float32Array.of(0, 1), 1), doc.accessor(Float32Array.of(...from, ...to), 3)];
  const channels = [{ sampler: 0, target: { node, path: "translation" } }];
  doc.add("animations", { name, samplers: [{ input, output }], channels });
}

function requiring(doc, extension) {
  doc.json.extensionsUsed = doc.json.extensionsRequired = [extension];
  return doc;
}

export async function dracoCube() {
  const { Mesh, MeshBuilder, DracoInt8Array, Encoder, POSITION } = await draco.createEncoderModule();
  const [mesh, builder, packed] = [new Mesh(), new MeshBuilder(), new DracoInt8Array()];
  builder.AddFacesToMesh(mesh, 12, Uint32Array.from(cube.indices));
  const attributes = { POSITION: builder.AddFloatAttributeToMesh(mesh, POSITION, 8, 3, cube.positions) };
  const length = new Encoder().EncodeMeshToDracoBuffer(mesh, packed);
  const doc = oneCube();
  const bufferView = doc.view(Int8Array.from({ length }, (_, i) => packed.GetValue(i)));
  for (const accessor of doc.json.accessors) delete accessor.bufferView;
  doc.json.meshes[0].primitives[0].extensions = { KHR_draco_mesh_compression: { bufferView, attributes } };
  return requiring(doc, "KHR_draco_mesh_compression");
}

export async function meshoptCube() {
  await MeshoptEncoder.ready;
  const doc = oneCube();
  const fallback = { EXT_meshopt_compression: { fallback: true } };
  doc.json.buffers = [{ byteLength: doc.data.length, uri: "unused.bin", extensions: fallback }];
  const layout = { count: 8, byteStride: 12, mode: "ATTRIBUTES" };
  doc.view(MeshoptEncoder.encodeGltfBuffer(new Uint8Array(bytesOf(cube.positions)), ...Object.values(layout)));
  const extensions = { EXT_meshopt_compression: { ...doc.json.bufferViews.pop(), ...layout } };
  Object.assign(doc.json.bufferViews[0], { buffer: 1, extensions });
  return requiring(doc, "EXT_meshopt_compression");
}
