// The `run` command: baking, dropping bodies, traces, warnings and wrong usage.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from "node:fs";
import { test } from "node:test";

import validator from "gltf-validator";

import { ask, call, Document, drawn, folder, near, oneCube, onWindows, refused, save } from "./support.mjs";

const sample = "examples/playground.gltf";

async function bake(path, ...flags) {
  const baked = `${folder}/baked.glb`;
  const report = ask("run", path, "--seconds", 1, "-o", baked, ...flags);
  const bytes = readFileSync(baked);
  const { issues } = await validator.validateBytes(new Uint8Array(bytes));
  assert.deepEqual(
    issues.messages.filter((m) => m.severity === 0),
    [],
  );

  const binaryStart = 28 + bytes.readUInt32LE(12);
  const json = JSON.parse(bytes.subarray(20, binaryStart - 8));
  const lastKeys = (json.animations?.[0].channels ?? []).map(({ sampler }) => {
    const view = json.bufferViews[json.accessors[json.animations[0].samplers[sampler].output].bufferView];
    const end = binaryStart + view.byteOffset + view.byteLength,
      width = sampler % 2 ? 4 : 3;
    return Array.from({ length: width }, (_, i) => bytes.readFloatLE(end - 4 * (width - i)));
  });
  near(
    lastKeys.flat(),
    report.bodies.flatMap((b) => [...b.position, ...b.quaternion]),
  );
  return { baked, json, report };
}

test("threads leave the hash alone, and --profile adds up", () => {
  const [one, two] = [1, 2].map((n) => ask("run", sample, "--seconds", 1, "--drop", 150, "--threads", n, "--profile"));
  assert.equal(one.hash, two.hash);
  const { stageMs, counts } = one.profile;
  assert.deepEqual(Object.keys(stageMs), ["pairs", "contacts", "solver", "motion", "continuous", "other"]);
  assert.ok(counts.bodies > 150 && counts.contacts > 0 && counts.pairs >= counts.activePairs && counts.bytes > 0);
  assert.match(call("run", sample, "--seconds", 0.1, "--profile").stdout, /solver +\d/);
});

test("a scene cannot have files outside its folder read, unless that is allowed", () => {
  const document = new Document();
  document.add("nodes", { mesh: document.cube() });
  mkdirSync(`${folder}/inner/deep`, { recursive: true });
  const secret = save(document.data, "secret.bin");
  save(document.data, "inner/own.bin");
  for (const uri of [
    "../secret.bin",
    secret,
    "deep/../../secret.bin",
    "%2e%2e%2Fsecret.bin",
    "..\\secret.bin",
    "./../secret.bin",
  ]) {
    const path = save(document.finish(uri), "inner/scene.gltf");
    refused(path, /outside the scene's folder.*--allow-outside-files/);
    assert.equal(ask("inspect", path, "--allow-outside-files").triangles, 12);
  }
  refused(save(document.finish("./C:/secret.bin"), "inner/scene.gltf"), /outside the scene's folder/);
  assert.equal(ask("inspect", save(document.finish("deep/.././own.bin"), "inner/scene.gltf")).triangles, 12);

  save(Buffer.from("\x89PNG a private picture", "latin1"), "private.png");
  const path = save({ ...document.finish(), images: [{ uri: "../private.png" }] }, "inner/scene.gltf");
  const baked = `${folder}/inner/out.glb`;
  for (const verb of ["run", "export"]) {
    assert.match(ask(verb, path, "--scenery", "-o", baked).warnings[0], /private.png.*--allow-outside-files/);
    assert.ok(!readFileSync(baked).includes("a private picture"));
  }
  ask("run", path, "--scenery", "-o", baked, "--allow-outside-files");
  assert.ok(readFileSync(baked).includes("a private picture"));
});

test("a baked file is valid, keeps its materials, and ends where the run did", async () => {
  const { json, report } = await bake(sample, "--drop", 23);
  assert.equal(json.materials[0].name, "floor");
  assert.deepEqual(
    report.bodies.filter((b) => b.name === "drop").map((b) => b.instance),
    [...Array(23).keys()],
  );
});

test("baking keeps sheared, mirrored, instanced and nested bodies where they are drawn", async () => {
  const doc = new Document();
  const mesh = doc.cube({ material: doc.add("materials", { emissiveTexture: { index: 0 } }) });
  doc.json.meshes[0].primitives[0].attributes.TEXCOORD_0 = doc.accessor(new Float32Array(16), 2);
  const extensions = {
    EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: doc.accessor(Float32Array.of(0, 0, 5, 0, 0, 9), 3) } },
  };
  const children = [
    doc.add("nodes", { name: "post", mesh, translation: [0, 0, -9], extras: { physics: {} } }),
    doc.add("nodes", { name: "crates", mesh, extensions, extras: { physics: { mass: 1 } } }),
  ];
  const sheared = doc.add("nodes", { mesh, children, rotation: [0, 0, 0.6, 0.8], extras: { physics: { mass: 1 } } });
  doc.add("nodes", { children: [sheared], matrix: [-3, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1] });
  const missingTexture = {
    extensionsUsed: ["EXT_mesh_gpu_instancing", "EXT_texture_webp"],
    textures: [{ extensions: { EXT_texture_webp: { source: 0 } } }],
    images: [{ uri: "gone.webp" }],
  };
  const path = save({ ...doc.finish(), ...missingTexture });

  const { baked, json } = await bake(path);
  near(drawn(baked), drawn(path));
  const corners = (file) => ask("inspect", file).bodies.flatMap((b) => [...b.bounds.min, ...b.bounds.max]);
  near(corners(baked), corners(path));
  assert.equal(json.scenes[0].nodes.length, 5);
});

test("an OBJ and a scene with nothing moving bake too", async () => {
  await bake(save("v -9 0 -9\nv -9 0 9\nv 9 0 0\nf 1 2 3\n"), "--scenery", "--drop", 4);
  assert.equal((await bake(oneCube().save(), "--scenery")).json.animations, undefined);
});

test("dropped bodies are of mixed shapes, apart, just above the scene, and the same each time", () => {
  const path = oneCube({ scale: [9, 1, 9] }).save();
  const dropped = (seconds) => ask("run", path, "--scenery", "--drop", 150, "--seconds", seconds);
  const starts = dropped(0).bodies.map((b) => b.position);
  const gaps = starts.flatMap((a, i) => starts.slice(0, i).map((b) => Math.hypot(a[0] - b[0], a[2] - b[2])));
  assert.ok(Math.min(...gaps) > 0.4 && starts.every((p) => p[1] > 0.7 && p[1] < 1.5));
  assert.equal(dropped(1).hash, dropped(1).hash);
  ask("run", path, "--scenery", "--drop", 5, "-o", `${folder}/five.glb`);
  const shapes = ask("inspect", `${folder}/five.glb`, "--scenery")
    .bodies.slice(1)
    .map((b) => b.colliders[0].shape);
  assert.deepEqual(shapes, ["box", "sphere", "convex", "cylinder", "capsule"]);
});

test("a trace has a line for each step", () => {
  const report = ask(
    "run",
    sample,
    "--seconds",
    0.5,
    "--rate",
    30,
    "--threads",
    2,
    "--no-sleep",
    "--trace",
    `${folder}/trace`,
  );
  const lines = readFileSync(`${folder}/trace`, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  assert.equal(lines.length, 15);
  assert.deepEqual(lines.at(-1), { time: 0.5, bodies: report.bodies });
});

test("output is written whole or not at all, and never over the input", () => {
  mkdirSync(`${folder}/out`);
  const old = save("old", "out/old.glb");
  assert.equal(call("run", sample, "-o", old, "--trace", `${folder}/missing/trace`).status, 1);
  assert.equal(call("run", save("{"), "-o", old).status, 1);
  assert.deepEqual([readdirSync(`${folder}/out`), readFileSync(old, "utf8")], [["old.glb"], "old"]);
  const path = oneCube().save();
  assert.match(call("run", path, "-o", path).stderr, /overwritten/);
});

const linksSeen = { skip: onWindows && "wine shows a symbolic link as a plain file" };

test("output goes through symbolic links, even to a file that is not there yet", linksSeen, () => {
  mkdirSync(`${folder}/links/real`, { recursive: true });
  const [first, second, target] = ["first", "real/second", "real/target"].map((name) => `${folder}/links/${name}`);
  symlinkSync(second, first);
  symlinkSync("target", second);
  const fail = () => call("run", sample, "-o", first, "--trace", `${folder}/missing/trace`).status;
  assert.deepEqual([fail(), readdirSync(`${folder}/links/real`)], [1, ["second"]]);
  ask("run", sample, "--seconds", 0, "-o", first);
  assert.equal(readFileSync(target, "latin1").slice(0, 4), "glTF");
  save("old", "links/real/target");
  assert.deepEqual([fail(), readFileSync(target, "latin1")], [1, "old"]);
  ask("run", sample, "--seconds", 0, "-o", first);
  assert.equal(readFileSync(target, "latin1").slice(0, 4), "glTF");
  assert.deepEqual([readlinkSync(first), readlinkSync(second)], [second, "target"]);

  symlinkSync("loop", `${folder}/links/loop`);
  assert.match(call("run", sample, "-o", `${folder}/links/loop`).stderr, /loop: cannot be written: .*symbolic links/);
});

test("integers of any size are baked and exported as they were written", async () => {
  const ids = String.raw`[18446744073709551615,-9223372036854775809,9007199254740993,7,2.0,"\\","\" 18446744073709551615"]`;
  const json = JSON.stringify(oneCube({ extras: { ids: "IDS", physics: { mass: 1 } } }).finish());
  const { baked } = await bake(save(json.replace('"IDS"', ids)));
  const exported = `${folder}/exported.glb`;
  ask("export", baked, "-o", exported);
  for (const text of [baked, exported].map((path) => readFileSync(path, "latin1"))) {
    assert.ok(text.includes(`"ids":${ids}`));
    assert.match(text, /"mesh":0[,}]/);
  }
});

test("warnings go to both streams, and --strict refuses them", () => {
  const path = oneCube().save();
  assert.match(ask("run", path).warnings[0], /Custom Properties.*--scenery/);
  assert.match(call("run", path).stderr, /warning: .*Custom Properties/);
  assert.equal(call("run", path, "--strict").status, 1);
});

test("names stay text", () => {
  const name = 'a"\n%s\u001b[31m\u009b\u202e';
  const path = oneCube({ name, extras: { physics: { mass: 1, [name]: 1 } } }).save();
  assert.equal(ask("inspect", path).bodies[0].name, name);
  for (const verb of ["inspect", "run"]) {
    const { stdout, stderr } = call(verb, path);
    assert.ok(
      [stdout, stderr].every((text) => text.includes('a"\\x0a%s\\x1b[31m\\u009b\\u202e')),
      stdout + stderr,
    );
  }
});

test("wrong usage is status 2 and says what was wrong", () => {
  const uses = [
    [[], /needs a verb/],
    [["fly", sample], /fly/],
    [["run"], /needs a file/],
    [["run", sample, "--rate", "0"], /--rate/],
    [["run", sample, "--drop", "1.5"], /whole number/],
    [["inspect", sample, "--drop", "1"], /`inspect` does not take/],
    [["run", "--what"], /--what/],
  ];
  for (const [words, message] of uses) {
    const done = call(...words);
    assert.equal(done.status, 2);
    assert.match(done.stderr, message);
  }
  assert.match(call("--help").stdout, /--scenery/);
  assert.match(call("--version").stdout, /^kinemesh \d+\.\d+\.\d+/);
});

test("a trace does not replace a bake whose path is spelt another way", () => {
  const { status, stderr } = call(
    "run",
    sample,
    "--seconds",
    0.05,
    "-o",
    `${folder}/one.glb`,
    "--trace",
    `${folder}/./one.glb`,
  );
  assert.deepEqual([status, readFileSync(`${folder}/one.glb`).toString("latin1", 0, 4)], [1, "glTF"]);
  assert.match(stderr, /name the same file/);
});
