// The `ray` and `walk` commands.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Document, ask, call, folder, near, oneCube, save } from "./support.mjs";

function level(...nodes) {
  const doc = new Document();
  const mesh = doc.cube();
  doc.add("nodes", { name: "floor", mesh, translation: [0, -0.5, 0], scale: [40, 1, 40] });
  for (const node of nodes) doc.add("nodes", { mesh, ...node });
  return doc.save();
}

const wall = (x, more) => ({ name: "wall", translation: [x + 0.5, 2, 0], scale: [1, 4, 9], ...more });
const down = (path, x, ...flags) => ask("ray", path, "--from", `${x},9,0.2`, "--dir", "0,-1e-60,0", ...flags).hits[0];
const walk = (path, ...flags) =>
  ask("walk", path, "--from", "0,0,0", "--velocity", "3,0,0", "--seconds", "2", ...flags);

test("a ray names what it hits, and a sphere stops short by its radius", () => {
  const path = oneCube().save();
  const hit = down(path, -0.4);
  assert.deepEqual([hit.name, hit.instance, hit.triangle], ["crate", 0, 6]);
  near([hit.distance, ...hit.point, ...hit.normal, ...hit.barycentric], [8.5, -0.4, 0.5, 0.2, 0, 1, 0, 0.2, 0.7, 0.1]);
  near([down(path, 0.8, "--radius", "0.5").distance], [8.1]);
  assert.equal(down(path, 0, "--max-distance", "8"), null);
  assert.match(call("ray", path, "--from", "-9, 0, 0", "--dir", "1,0,0").stdout, /crate +\d+ +8\.500/);
});

test("the markup beside physics says what rays and the player meet", () => {
  const hidden = { extensions: { KHR_node_visibility: { visible: false } } };
  const path = level(
    wall(1, { extras: { Collider: "false" } }),
    wall(3, { extras: { physics: { sensor: 1 } } }),
    wall(5, hidden),
  );
  near(
    [1.5, 3.5, 5.5].map((x) => down(path, x).point[1]),
    [4, 4, 0],
  );
  near(
    [1.5, 3.5].map((x) => down(path, x, "--only-colliders").point[1]),
    [0, 0],
  );
  near(walk(path).position, [4.7, 0, 0]);
  assert.equal(down(oneCube({ extras: { raycastBoundsOnly: true } }).save(), 0).triangle, null);
  const { warnings } = ask("inspect", oneCube({ extras: { raycastBoundsOnly: 1, collider: "box" } }).save());
  assert.match(warnings.join("\n"), /"crate": raycastBoundsOnly is 1[^]*"crate": collider is "box"/);
});

test("a file of rays reads the same however it was saved", () => {
  const path = oneCube().save();
  const plain = "0.1 9 0.2 0 -1 0\n5 5 5 1 0 0\n";
  const variants = [
    `\ufeff# rays\r\n\r\n${plain.replaceAll("\n", "\r\n")}`,
    plain.replaceAll(" ", ", ").trim(),
    plain.replaceAll(" ", "\t"),
    plain.replaceAll(" ", ";"),
    "0.1,9,0.2 0,-1,0\n5,5,5 1,0,0 # away",
    Buffer.from(`\ufeff${plain.replaceAll("\n", "\r\n")}`, "utf16le"),
    Buffer.from(`\ufeff# čáry 上\r${plain}`, "utf16le").swap16(),
    plain.replaceAll("\n", "\r"),
    '"# from above, then away",,,,,\n"0.1","9","0.2","0","-1","0"\n,,,,,\n"","",""\n5,5,5,1,0,0,,\n',
    '"0.1,9,0.2","0,-1,0"\n"5 5 5 1 0 0"',
    '0,1;9;"0,2";0;-1;0\n;;;;;\n5;5;5;1,0E+00;0;0;;# away',
    `#x,y,z,dx,dy,dz\n#X #Y #Z #DX #DY #DZ\n### ### ### ### ### ### ###\n#1,5,0,0,-1,0\n#OLD 1 5 0 0 -1 0\n######\n#NOTE!\n#N/A means none\n${plain}`,
  ];
  const { hits } = ask("ray", path, "--rays", save(plain));
  assert.deepEqual(
    hits.map((hit) => hit?.distance),
    [8.5, undefined],
  );
  for (const text of variants) assert.deepEqual(ask("ray", path, "--rays", save(text)).hits, hits);
  assert.deepEqual(ask("ray", path, "--rays", save("")).hits, []);

  const faults = [
    ["1 2 3 4 5", /six numbers/],
    ["1,5 2 3 4 5", /six numbers/],
    ['"1,5","2","3","4","5"', /points for decimals/],
    ["0,1\t9\t0,2\t0\t-1\t0", /decimal commas and semicolons/],
    ["1.000,5;2;3;4;5;6", /points for decimals/],
    ["1,2,,4,5,6", /cell 3 is empty/],
    ["1 2 3 4 5 6 7", /more cells/],
    ["#DIV/0!,5,0,0,-1,0", /"#DIV\/0!" is not a number/],
    ['"#N/A"', /"#N\/A" is not a number/],
    ["#WERT!;5,5;0;0;#NV;0", /"#WERT!" is not a number/],
    ["#####\t5\t0\t0\t-1\t0", /"#####" is not a number/],
    ["0,5,0,0,-1,#REF!", /"#REF!" is not a number/],
    ["1 2 3 0 0 0", /zero/],
    ["1 2 3 nan 0 1", /not a number/],
  ];
  for (const [line, cause] of faults) {
    const done = call("ray", path, "--rays", save(plain + line, "rays.txt"));
    assert.equal(done.status, 1);
    assert.match(done.stderr, /rays\.txt: line 3/);
    assert.match(done.stderr, cause);
  }
  assert.match(
    call("ray", path, "--rays", save("\r\r\nx,y,z,dx,dy,dz")).stderr,
    /line 3: "x" .* heading must start with #/,
  );
  assert.match(call("ray", path, "--rays", join(folder, "none")).stderr, /none: not found/);
});

test("a walk takes its shape from the flags, rides the world, and leaves a trace", () => {
  const path = level({ name: "step", translation: [7, 0, 0], scale: [10, 1.2, 9] });
  near(walk(path, "--radius", "0.5").position, [1.5, 0, 0], 1e-3);
  near(walk(path, "--step", "0.6").position, [6, 0.6, 0], 1e-3);

  const trace = join(folder, "walk.jsonl");
  const lift = oneCube({
    translation: [0, -0.5, 0],
    scale: [20, 1, 20],
    extras: { physics: { type: "kinematic", velocity: [0, 9, 1] } },
  });
  const end = walk(lift.save(), "--rate", "10", "--trace", trace);
  const lines = readFileSync(trace, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  near(end.position, [6, 18, 2], 1e-3);
  assert.deepEqual([lines.length, lines.at(-1)], [20, { time: 2, position: end.position, grounded: true }]);

  const crate = level(
    { name: "crate", translation: [2, 0.5, 0], extras: { physics: { mass: 5 } } },
    { translation: [0, -0.5, 0], scale: [40, 1, 40], extras: { physics: {} } },
  );
  assert.ok(walk(crate).position[0] < 1.21 && walk(crate, "--push").position[0] > 4);
});

test("wrong usage of ray and walk is status 2", () => {
  const path = oneCube().save();
  const uses = [
    [["ray", "--from", "0,0,0"], /--from and --dir, or --rays/],
    [["ray", "--from", "0,0,0", "--dir", "0,0,0"], /direction is zero/],
    [["ray", "--from", "0,0,0", "--dir", "nan,0,1"], /--dir/],
    [["ray", "--from", "0,0", "--dir", "1,0,0"], /--from: "0,0" is not three numbers/],
    [["walk", "--from", "0,0,0"], /--velocity/],
    [["walk", "--from", "0,0,0", "--velocity", "1,0,0", "--height", "0.5"], /twice the radius/],
  ];
  for (const [[verb, ...flags], cause] of uses) {
    const done = call(verb, path, ...flags);
    assert.equal(done.status, 2);
    assert.match(done.stderr, cause);
  }
});
