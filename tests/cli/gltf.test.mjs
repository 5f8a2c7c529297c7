// The glTF reader, through the command line: topologies, accessors, transforms, compression and bad files.
import assert from "node:assert/strict";
import { test } from "node:test";

import draco from "draco3dgltf";
import { MeshoptEncoder } from "meshoptimizer";

import { ask, bytesOf, cube, Document, drawn, folder, near, oneCube, refused, save, unitCube } from "./support.mjs";

function drawnPrimitive(make, meshFields = {}, nodeFields = {}) {
  const doc = new Document();
  doc.add("nodes", { mesh: doc.mesh(make(doc), meshFields), ...nodeFields });
  return drawn(doc.save());
}

const square = Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0);

test("strips and fans are triangles, and lines are not", () => {
  for (const mode of [5, 6])
    near(
      drawnPrimitive((doc) => ({ attributes: { POSITION: doc.accessor(square, 3) }, mode })),
      [2, 0, 0, 0, 1, 1, 0],
    );
  const doc = new Document();
  doc.add("nodes", { mesh: doc.cube({ mode: 1 }) });
  assert.deepEqual(ask("inspect", doc.save(), "--scenery"), {
    triangles: 0,
    bounds: null,
    bodies: [],
    warnings: [],
  });
});

test("interleaved and quantised positions", () => {
  const packed = Int16Array.of(9, 9, -32768, 0, 0, 9, 9, 9, 32767, 0, 0, 9, 9, 9, 0, 32767, 0, 9);
  for (const normalized of [true, false]) {
    const got = drawnPrimitive((doc) => {
      const bufferView = doc.view(packed, { byteStride: 12 });
      return {
        attributes: {
          POSITION: doc.add("accessors", {
            bufferView,
            byteOffset: 4,
            componentType: 5122,
            type: "VEC3",
            count: 3,
            normalized,
          }),
        },
      };
    });
    near(got, normalized ? [1, -1, 0, 0, 1, 1, 0] : [1, -32768, 0, 0, 32767, 32767, 0]);
  }
});

test("sparse accessors, with and without a base, and default morph weights", () => {
  const sparse = (doc) => ({
    count: 1,
    indices: { bufferView: doc.view(Uint8Array.of(1)), componentType: 5121 },
    values: { bufferView: doc.view(Float32Array.of(4, 0, 2)) },
  });
  const morphed = (doc) => ({
    attributes: { POSITION: doc.accessor(square, 3, { sparse: sparse(doc) }) },
    targets: [{ POSITION: doc.add("accessors", { componentType: 5126, type: "VEC3", count: 4, sparse: sparse(doc) }) }],
  });
  near(drawnPrimitive(morphed), [1, 0, 0, 0, 4, 1, 2]);
  near(drawnPrimitive(morphed, { weights: [0.5] }), [1, 0, 0, 0, 6, 1, 3]);
  near(drawnPrimitive(morphed, { weights: [0.5] }, { weights: [1] }), [1, 0, 0, 0, 8, 1, 4]);
});

test("matrices, negative scale and instances nest", () => {
  const doc = oneCube({ scale: [-2, 1, 1], extras: { physics: {} } });
  doc.json.nodes[0].extensions = {
    EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: doc.accessor(Float32Array.of(0, 0, 0, 3, 0, 0), 3) } },
  };
  doc.add("nodes", { children: [0], matrix: [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 10, 0, 0, 1] });
  near(drawn(doc.save()), [24, 9.5, -7, -0.5, 10.5, 1, 0.5]);
  near(ask("inspect", doc.save()).bodies[1].position, [10, -6, 0]);
});

test("side files with percent-encoded or plain names", () => {
  const doc = oneCube();
  save(doc.data, "größe 100%.bin");
  for (const uri of [encodeURIComponent("größe 100%.bin"), "größe 100%.bin"])
    near(drawn(save(doc.finish(uri))), unitCube);
});

test("missing textures and extensions for looks do not stop it", () => {
  const more = { images: [{ uri: "gone.png" }], extensionsRequired: ["KHR_materials_unlit", "EXT_texture_webp"] };
  near(drawn(save({ ...oneCube().finish(), ...more })), unitCube);
});

test("a required extension that only carries metadata does not stop it", () => {
  const extensionsRequired = [
    "EXT_structural_metadata",
    "EXT_mesh_features",
    "EXT_instance_features",
    "KHR_xmp_json_ld",
  ];
  near(drawn(save({ ...oneCube().finish(), extensionsRequired })), unitCube);
  refused(save({ ...oneCube().finish(), extensionsRequired: ["EXT_mesh_features_2"] }), /EXT_mesh_features_2/);
});

test("ordinary variants of the text read the same", () => {
  const text = JSON.stringify(oneCube({ name: "Größe", extras: { physics: {} } }).finish(), null, 1);
  const variants = [
    `\ufeff${text}`,
    text.replaceAll("\n", "\r\n"),
    Buffer.from(`\ufeff${text}`, "utf16le"),
    Buffer.from(text, "latin1"),
    text.replace('"count": 8', '"count": 8.0e0').replace("{", '{"big": 99999999999999999999,'),
  ];
  for (const variant of variants)
    assert.deepEqual(ask("inspect", save(variant, "MISNAMED.OBJ")), ask("inspect", save(text)));
});

test("meshopt", async () => {
  await MeshoptEncoder.ready;
  const doc = oneCube();
  doc.json.buffers = [{ byteLength: doc.data.length, extensions: { EXT_meshopt_compression: { fallback: true } } }];
  for (const [index, array, byteStride, mode] of [
    [0, cube.positions, 12, "ATTRIBUTES"],
    [1, cube.indices, 2, "TRIANGLES"],
  ]) {
    const count = array.byteLength / byteStride;
    doc.view(MeshoptEncoder.encodeGltfBuffer(new Uint8Array(bytesOf(array)), count, byteStride, mode));
    const extension = { ...doc.json.bufferViews.pop(), count, byteStride, mode };
    Object.assign(doc.json.bufferViews[index], { buffer: 1, extensions: { EXT_meshopt_compression: extension } });
  }
  near(drawn(doc.save()), unitCube);
  ask("run", doc.save(), "--scenery", "--drop", 2, "-o", `${folder}/meshopt.glb`);
  assert.ok(drawn(`${folder}/meshopt.glb`)[0] > 12);
  doc.json.bufferViews[0].extensions.EXT_meshopt_compression.byteLength -= 9;
  refused(doc.save(), /meshopt.*damaged/);
});

test("Draco", async () => {
  const module = await draco.createEncoderModule();
  const [mesh, builder, packed] = [new module.Mesh(), new module.MeshBuilder(), new module.DracoInt8Array()];
  builder.AddFacesToMesh(mesh, 12, Uint32Array.from(cube.indices));
  const POSITION = builder.AddFloatAttributeToMesh(mesh, module.POSITION, 8, 3, cube.positions);
  const length = new module.Encoder().EncodeMeshToDracoBuffer(mesh, packed);
  const doc = oneCube();
  const bufferView = doc.view(Int8Array.from({ length }, (_, i) => packed.GetValue(i)));
  for (const accessor of doc.json.accessors) delete accessor.bufferView;
  doc.json.meshes[0].primitives[0].extensions = {
    KHR_draco_mesh_compression: { bufferView, attributes: { POSITION } },
  };
  doc.json.meshes[0].primitives[0].mode = 5;
  near(drawn(doc.save()), unitCube);
  assert.equal(ask("inspect", doc.save(), "--scenery").bodies[0].colliders[0].shape, "box");
  doc.json.bufferViews[bufferView].byteLength = 20;
  refused(doc.save(), /draco.*damaged/);
});

test("a bad file is refused with its cause", () => {
  const faults = [
    [(json) => (json.accessors[0].count = 9), /accessor 0: its 9 elements run past/],
    [(json) => (json.accessors[0].count = 4), /index \d+ is \d+, but there are only 4 vertices/],
    [(json) => (json.accessors[1].count = 3e9), /limit of 100000000 triangles/],
    [(json) => (json.accessors[0] = { componentType: 5126, type: "VEC3", count: 2e7 }), /no bufferView pass the limit/],
    [(json) => (json.accessors[0].type = "VEC2"), /accessor 0: type is VEC2/],
    [(json) => (json.accessors[1].componentType = 5126), /not one for indices/],
    [(json) => (json.bufferViews[1].byteOffset = 1e6), /bufferView 1: it runs past/],
    [(json) => (json.buffers[0].byteLength += 1), /buffer 0: .*truncated/],
    [(json) => (json.buffers[0].uri = "absent.bin"), /absent\.bin.*not found/],
    [(json) => (json.buffers[0].uri = "unknown-scheme://a.bin"), /is a URL/],
    [(json) => (json.buffers[0].uri = "data:;base64,*"), /base64/],
    [(json) => (json.nodes[0].children = [0]), /cycle/],
    [(json) => (json.nodes[0].mesh = 7), /node 0 "crate": mesh: index 7/],
    [(json) => (json.nodes[0].scale = [1, 1]), /scale is not a list of 3/],
    [(json) => (json.extensionsRequired = ["VENDOR_shapes"]), /VENDOR_shapes/],
    [(json) => (json.asset.version = "1.0"), /version 1\.0/],
  ];
  for (const [edit, cause] of faults) {
    const json = oneCube().finish();
    edit(json);
    refused(save(json), cause);
  }
  refused(save(""), /empty/);
  refused(save('{\n"asset": ]'), /line 2/);
  refused(save('// exported\n{"asset": {}}'), /line 1, .*comments/);
  refused(save('{"asset": {'), /truncated/);
  refused(save(`{"extras":${"[".repeat(9999)}`), /nested deeper/);
  refused(save("version https://git-lfs.github.com/spec/v1\n"), /Git LFS/);
  refused(folder, /folder/);
});
