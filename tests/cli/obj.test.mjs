// The OBJ reader, through the command line: indices, polygons and bad files.
import assert from "node:assert/strict";
import { test } from "node:test";

import { ask, drawn, folder, near, refused, save } from "./support.mjs";

const text = `# an L-shaped floor, starting where a fan would roof over its hollow
mtllib missing.mtl
o Größe eins
v 2 0 1
v 1 0 1
v 1 0 2
v 0 0 2
v 0 0 0
v 2.0E0 0 0 0.5 0.5 0.5
g part
f 1/1/1 2//1 3/1 \\
  4 5 6
o wall
f -1 -2 7
v 0 3 0
`;

test("objects, polygons and every way of writing an index", () => {
  near(drawn(save(text)), [5, 0, 0, 0, 2, 3, 2]);
  assert.deepEqual(
    ask("inspect", save(text), "--scenery").bodies.map((b) => b.name),
    ["Größe eins", "wall"],
  );
});

test("a concave polygon keeps its hollow", () => {
  for (const {
    position: [x, , z],
  } of ask("run", save(text), "--scenery", "--drop", 60, "--seconds", 0).bodies)
    assert.ok(x < 1 || z < 1, `there is floor at ${x}, ${z}`);
});

test("ordinary variants read the same", () => {
  const variants = [
    `\ufeff${text}`,
    text.replaceAll("\n", "\r\n"),
    text.replaceAll("\n", "\r"),
    text.trimEnd(),
    text.replace(/^v /gm, "V\t"),
    Buffer.from(text, "latin1"),
    Buffer.from(`\ufeff${text}`, "utf16le"),
  ];
  for (const variant of variants)
    assert.deepEqual(ask("inspect", save(variant, "ROOM.OBJ"), "--scenery"), ask("inspect", save(text), "--scenery"));
});

const corners = "v 0 0 0\nv 1 0 0\nv 0 0 1\n";

test("what exporters write beside their triangles is passed over", () => {
  for (const rest of [
    "f 1 2\\\n3\n",
    "f\\ \t\r\n1/1\\\r2 3",
    "f 1 2 3# the floor\n",
    "f 1 2\nf 1\nf\nl 1 2 3\np 1\nf 1 2 3\n",
    "# C:\\models\\\nmtllib C:\\models\\\no a\\\nf 1 2 3\n",
    "v nan NaN -inf\nv -nan(ind) 1.#QNAN0 -1.#IND00\nv 1e39 0 Infinity\nv 1 0 0 255 0 0\nf 1 7 3\nf 4 5\n",
  ])
    assert.deepEqual(drawn(save(corners + rest)), [1, 0, 0, 0, 1, 0, 1], rest);
  assert.deepEqual(drawn(save("v 0 0\nv 2 0\nv 0 3\nf 1 2 3\n")), [1, 0, 0, 0, 2, 3, 0]);
});

test("groups that share one long list of vertices each take only their own", () => {
  const groups = Array.from({ length: 30000 }, (_, i) => `g ${i}\nf 1 2 -1\n`).join("");
  const path = save(`${corners}${"v 9 9 9\n".repeat(100000)}v 0 0 1\n${groups}`);
  assert.deepEqual(drawn(path), [30000, 0, 0, 0, 1, 0, 1]);
});

test("a georeferenced object keeps its shape and place, also when baked or exported", () => {
  const [x, y, z] = [500000.1, 100.1, 5400000.1];
  const moved = text.replace(/^v (\S+) (\S+) (\S+)/gm, (_, a, b, c) => `v ${x + +a} ${y + +b} ${z + +c}`);
  const path = save(moved);
  const out = `${folder}/survey.glb`;
  const expected = [5, x, y, z, x + 2, y + 3, z + 2];
  near(drawn(path), expected, 1e-6);
  const heightAt = (dx, dz) =>
    ask("ray", path, "--from", `${x + dx},200,${z + dz}`, "--dir", "0,-1,0").hits[0]?.point[1];
  near([heightAt(0.99, 1.5)], [y]);
  assert.equal(heightAt(1.01, 1.5), undefined);
  for (const verb of ["run", "export"]) {
    ask(verb, path, "--scenery", "-o", out);
    near(drawn(out), expected, 1e-6);
  }
});

test("only an object that is far off for its size is translated", () => {
  const object = (x, size) => `o ${x}\nv ${x} 0 0\nv 0 0 0\nv ${x + size} 0 0\nv ${x} 0 1\nf -4 -2 -1\n`;
  const { bodies } = ask("inspect", save(object(8000, 1) + object(9000, 2) + object(1e4, 1e5)), "--scenery");
  assert.deepEqual(
    bodies.map((body) => body.position[0]),
    [0, 9001, 0],
  );
  near([bodies[1].bounds.min[0], bodies[1].bounds.max[0]], [9000, 9002], 0.01);
});

test("faults name their line", () => {
  refused(save("v 0 0 0\nv 1,5 0 0\n"), /line 2: "1,5" is not a number; OBJ has points for decimals/);
  refused(save(`${corners}v 0 nan 0\nf 1 2 -1\n`), /line 5: the face uses vertex 4, which is not a number/);
  refused(save(`${corners}v 0 0\n`), /line 4: a vertex needs three numbers/);
  refused(save(`${corners}f 1 2`), /line 4: .*truncated/);
  refused(save("v 0 0 0\n\nf 1 1 2\n"), /line 3: vertex index 2 is out of range/);
  refused(save("v 0 0 0\nv 1 0"), /line 2: .*truncated/);
  refused(save(Buffer.from(text, "utf16le")), /zero bytes.*UTF-16/);
  refused(save("a shopping list"), /not a glTF file, a level, or an OBJ/);
});
