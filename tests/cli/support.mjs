// Writes small glTF files and runs the command line on them.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const folder = mkdtempSync(join(tmpdir(), "kinemesh-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

let serial = 0;

export function save(content, name = `${serial++}.gltf`) {
  const isBytes = typeof content === "string" || content instanceof Uint8Array;
  writeFileSync(join(folder, name), isBytes ? content : JSON.stringify(content));
  return join(folder, name);
}

const program = process.env.KINEMESH ?? "build/kinemesh";
export const onWindows = program.endsWith(".exe");
// The words that start the command line.
export const command = onWindows ? ["wine", program] : [program];

// Runs the command line, and returns its status and output.
export function call(...words) {
  return spawnSync(command[0], [...command.slice(1), ...words], { encoding: "utf8", maxBuffer: 1 << 28 });
}

// Runs a command that must succeed, and returns its JSON report.
export function ask(...words) {
  const done = call(...words, "--json");
  assert.equal(done.status, 0, done.stderr);
  return JSON.parse(done.stdout);
}

// Asserts that a file is refused, with a message that names the file and matches `cause`.
export function refused(path, cause) {
  const done = call("inspect", path);
  assert.equal(done.status, 1, done.stderr);
  assert.ok(done.stderr.includes(path), done.stderr);
  assert.match(done.stderr, cause);
}

export function near(got, want, within = 1e-4) {
  assert.equal(got.length, want.length);
  assert.ok(
    got.every((x, i) => Math.abs(x - want[i]) <= within),
    `${got} is not ${want}`,
  );
}

// What a file draws: its triangle count, followed by its bounds.
export function drawn(path) {
  const { triangles, bounds } = ask("inspect", path);
  return [triangles, ...bounds.min, ...bounds.max];
}

const componentTypes = {
  Int8Array: 5120,
  Uint8Array: 5121,
  Int16Array: 5122,
  Uint16Array: 5123,
  Uint32Array: 5125,
  Float32Array: 5126,
};

export const bytesOf = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);

export class Document {
  data = Buffer.alloc(0);
  json = { asset: { version: "2.0" }, nodes: [], meshes: [], accessors: [], bufferViews: [] };

  add(list, item) {
    return (this.json[list] ??= []).push(item) - 1;
  }

  view(array, more = {}) {
    const byteOffset = this.data.length;
    this.data = Buffer.concat([this.data, bytesOf(array), Buffer.alloc(-array.byteLength & 3)]);
    return this.add("bufferViews", { buffer: 0, byteOffset, byteLength: array.byteLength, ...more });
  }

  accessor(array, width, more = {}) {
    const column = (k) => array.filter((_, i) => i % width === k);
    const limit = (pick) => Array.from({ length: width }, (_, k) => pick(...column(k)));
    return this.add("accessors", {
      bufferView: this.view(array),
      componentType: componentTypes[array.constructor.name],
      type: width === 1 ? "SCALAR" : `VEC${width}`,
      count: array.length / width,
      min: limit(Math.min),
      max: limit(Math.max),
      ...more,
    });
  }

  mesh(primitive, more = {}) {
    return this.add("meshes", { primitives: [primitive], ...more });
  }

  cube(more = {}) {
    return this.mesh({
      attributes: { POSITION: this.accessor(cube.positions, 3) },
      indices: this.accessor(cube.indices, 1),
      ...more,
    });
  }

  // Returns the glTF JSON. Its scene has every root node, and its buffer is a data URI unless `uri` is given.
  finish(uri = `data:application/octet-stream;base64,${this.data.toString("base64")}`) {
    const children = this.json.nodes.flatMap((node) => node.children ?? []);
    const nodes = [...this.json.nodes.keys()].filter((i) => !children.includes(i));
    const buffers = [{ byteLength: this.data.length, uri }, ...(this.json.buffers ?? [])];
    return { scene: 0, scenes: [{ nodes }], ...this.json, buffers };
  }

  save() {
    return save(this.finish());
  }
}

export const cube = {
  positions: Float32Array.from({ length: 24 }, (_, i) => ((Math.floor(i / 3) >> (i % 3)) & 1) - 0.5),
  indices: Uint16Array.of(
    0,
    2,
    1,
    1,
    2,
    3,
    4,
    5,
    6,
    5,
    7,
    6,
    0,
    1,
    4,
    1,
    5,
    4,
    2,
    6,
    3,
    3,
    6,
    7,
    0,
    4,
    2,
    2,
    4,
    6,
    1,
    3,
    5,
    3,
    7,
    5,
  ),
};

export const unitCube = [12, -0.5, -0.5, -0.5, 0.5, 0.5, 0.5];

export function oneCube(node = {}) {
  const doc = new Document();
  doc.add("nodes", { name: "crate", mesh: doc.cube(), ...node });
  return doc;
}
