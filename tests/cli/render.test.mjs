// The `render` command, checked by the pixels that it writes.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";

import draco from "draco3dgltf";

import { isBlue, isGreen, isRed, pngOf, readPng } from "./png.mjs";
import { ask, call, Document, folder, near, save } from "./support.mjs";

const path = `${folder}/picture.png`;

function render(file, ...flags) {
  const report = ask("render", file, "-o", path, "--size", "160x120", ...flags);
  return { ...readPng(path), report };
}

const FROM_ABOVE = ["--from", "0,10,0", "--to", "0,0,0", "--fov", 90];
const box = (pos, scale, properties) => ({ type: "Box", pos, scale, properties });
const floor = box([0, -0.5, 0], [60, 1, 60], { color: "#ffffff" });
const level = (objects, scene) => save({ littlejs3D: 1, objects, scene }, "level.json");

test("things are where the camera says, in their colours, with shadows away from the sun", () => {
  const file = level([floor, box([4, 1, 0], [2, 2, 2], { color: "#ff0000" })], { sunDirection: [0, 1, -1] });
  const { at, count, width, height } = render(file, ...FROM_ABOVE, "--no-colliders");
  assert.deepEqual([width, height], [160, 120]);
  // The box's top is 8 m from the eye, where a metre is 7.5 pixels.
  assert.ok(isRed(...at(110, 60)) && !isRed(...at(119, 60)) && !isRed(...at(50, 60)));
  near([count(isRed)], [15 * 15 + 4.5 * 13.5], 25);
  assert.ok(at(104, 73)[0] < 0.8 * at(104, 47)[0]);
});

test("a level's sky and fog are used", () => {
  const file = level([floor], { sky: ["#0000ff", "#0000ff", "#000000"], fog: [5, 15], fogColor: "#00ff00" });
  const { at } = render(file, "--from", "0,2,0", "--to", "0,2,-1", "--fov", 90, "--no-colliders");
  assert.deepEqual(
    [at(80, 20), at(80, 66)],
    [
      [0, 0, 255],
      [0, 255, 0],
    ],
  );
  assert.ok(!isGreen(...at(80, 115)));
});

test("colliders are green while awake and blue asleep, and are hidden by what is in front", () => {
  const crate = box([0, 1, 0], [4, 2, 4], { physics: { mass: 1 } });
  const lines = (file, ...flags) => [isGreen, isBlue].map((is) => render(file, ...FROM_ABOVE, ...flags).count(is) > 20);
  assert.deepEqual(lines(level([floor, crate])), [true, false]);
  assert.deepEqual(lines(level([floor, crate]), "--at", 2), [false, true]);
  assert.deepEqual(lines(level([floor, crate]), "--no-colliders"), [false, false]);
  assert.deepEqual(lines(level([floor, crate, box([0, 4, 0], [8, 1, 8])])), [false, false]);
});

test("a glTF shows its factors, textures and vertex colours, and a broken texture is left out", () => {
  const document = new Document();
  const POSITION = document.accessor(Float32Array.of(-4, 0, -2, -4, 0, 2, 4, 0, -2, 4, 0, 2), 3);
  const TEXCOORD_0 = document.accessor(Float32Array.of(0, 0, 0, 1, 1, 0, 1, 1), 2);
  const COLOR_0 = document.accessor(Float32Array.of(0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0), 3);
  const textured = (uri, baseColorFactor) => {
    const index = document.add("textures", { source: document.add("images", { uri }) });
    return document.add("materials", { pbrMetallicRoughness: { baseColorTexture: { index }, baseColorFactor } });
  };
  save(
    pngOf([
      [255, 0, 0],
      [0, 0, 255],
    ]),
    "halves.png",
  );
  save(Buffer.of(0xff, 0xd8, 0xff, 1, 2, 3), "broken.jpg");
  [
    { attributes: { POSITION, TEXCOORD_0 }, material: textured("halves.png") },
    { attributes: { POSITION, COLOR_0 } },
    { attributes: { POSITION, TEXCOORD_0 }, material: textured("broken.jpg", [0, 0, 1, 1]) },
  ].forEach((primitive, i) =>
    document.add("nodes", { mesh: document.mesh({ ...primitive, mode: 5 }), translation: [0, 0, 5 * i - 5] }),
  );
  const { at } = render(document.save(), ...FROM_ABOVE);
  assert.ok(isRed(...at(68, 30)) && isBlue(...at(92, 30)) && isGreen(...at(80, 60)) && isBlue(...at(68, 90)));
});

const slab = Float32Array.of(-4, 0, -2, -4, 0, 2, 4, 0, -2, 4, 0, 2);
const slabUvs = Float32Array.of(0, 0, 0, 1, 1, 0, 1, 1);

function texturedMaterial(document, png) {
  const source = document.add("images", { uri: `data:image/png;base64,${png.toString("base64")}` });
  const index = document.add("textures", { source });
  return document.add("materials", { pbrMetallicRoughness: { baseColorTexture: { index } } });
}

test("a 16-bit texture has the colours of its 8-bit copy, interlaced or not", () => {
  const colorsOf = (png) => {
    const document = new Document();
    const attributes = { POSITION: document.accessor(slab, 3), TEXCOORD_0: document.accessor(slabUvs, 2) };
    document.add("nodes", { mesh: document.mesh({ attributes, mode: 5, material: texturedMaterial(document, png) }) });
    const { at } = render(document.save(), ...FROM_ABOVE);
    return [...at(68, 60), ...at(92, 60)];
  };
  const pixels = [
    [192, 64, 16],
    [16, 128, 64],
  ];
  const deep = pixels.map((rgb) => rgb.map((sample) => sample * 257));
  const expected = colorsOf(pngOf(pixels));
  for (const interlaced of [false, true]) assert.deepEqual(colorsOf(pngOf(deep, 16, interlaced)), expected);
  assert.deepEqual(colorsOf(pngOf(deep, 16).subarray(0, 45)), colorsOf(pngOf([[255, 255, 255]])));
});

test("Draco primitives show their textures and vertex colours, beside lines and plain ones", async () => {
  const module = await draco.createEncoderModule();
  const document = new Document();
  const slabAt = (z) => slab.map((value, i) => (i % 3 === 2 ? value + z : value));
  const compressed = (z, name, kind, values) => {
    const [mesh, builder, packed] = [new module.Mesh(), new module.MeshBuilder(), new module.DracoInt8Array()];
    const width = values.length / 4;
    builder.AddFacesToMesh(mesh, 2, Uint32Array.of(0, 1, 2, 2, 1, 3));
    const attributes = {
      POSITION: builder.AddFloatAttributeToMesh(mesh, module.POSITION, 4, 3, slabAt(z)),
      [name]: builder.AddFloatAttributeToMesh(mesh, kind, 4, width, values),
    };
    const length = new module.Encoder().EncodeMeshToDracoBuffer(mesh, packed);
    const bufferView = document.view(Int8Array.from({ length }, (_, i) => packed.GetValue(i)));
    const unstored = (type) => document.add("accessors", { componentType: 5126, type, count: 4 });
    return {
      attributes: { POSITION: unstored("VEC3"), [name]: unstored(`VEC${width}`) },
      extensions: { KHR_draco_mesh_compression: { bufferView, attributes } },
    };
  };
  const plain = { POSITION: document.accessor(slabAt(5), 3) };
  const green = Float32Array.of(0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0);
  const material = texturedMaterial(
    document,
    pngOf([
      [255, 0, 0],
      [0, 0, 255],
    ]),
  );
  const blue = document.add("materials", { pbrMetallicRoughness: { baseColorFactor: [0, 0, 1, 1] } });
  const primitives = [
    { attributes: plain, mode: 1 },
    { ...compressed(-5, "TEXCOORD_0", module.TEX_COORD, slabUvs), material },
    compressed(0, "COLOR_0", module.COLOR, green),
    { attributes: plain, mode: 5, material: blue },
  ];
  document.add("nodes", { mesh: document.add("meshes", { primitives }) });
  const { at } = render(document.save(), ...FROM_ABOVE);
  for (const y of [22, 38]) assert.ok(isRed(...at(68, y)) && isBlue(...at(92, y)));
  for (const x of [60, 100]) assert.ok(isGreen(...at(x, 60)) && isBlue(...at(x, 90)));
});

test("it frames the whole scene, says from where, and does not depend on threads", () => {
  const file = level([box([500, 0, 0], [9, 3, 2], { color: "#ff0000" })]);
  const { count, at, report } = render(file, "--threads", 1);
  const bytes = readFileSync(path);
  assert.ok(count(isRed) > 160 * 120 * 0.25);
  for (let i = 0; i < 120; i++)
    assert.ok(![at(0, i), at(159, i), at(i + 20, 0), at(i + 20, 119)].some((rgb) => isRed(...rgb)));
  render(file, "--threads", 3);
  assert.deepEqual(readFileSync(path), bytes);
  near([render(file, "--from", report.from, "--to", report.to).count(isRed)], [count(isRed)], 5);
});

test("an empty scene is a sky, and wrong flags write nothing", () => {
  assert.equal(render(level([])).width, 160);
  const out = `${folder}/never.png`;
  for (const flags of [
    ["--size", "10"],
    ["--size", "0x5"],
    ["--fov", "180"],
    ["--from", "1,1,1", "--to", "1,1,1"],
  ])
    assert.equal(call("render", level([]), "-o", out, ...flags).status, 2);
  assert.match(call("render", level([])).stderr, /needs -o FILE/);
  assert.equal(call("render", level([]), "-o", `${folder}/none/picture.png`).status, 1);
  assert.ok(!existsSync(out));
});
