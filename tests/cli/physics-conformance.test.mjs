// The finer rules of the KHR and OMI physics extensions, their older drafts, and what an export keeps of them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import validator from "gltf-validator";

import { Document, ask, folder, near, save } from "./support.mjs";

const [KHR, OMI, GRAVITY] = ["KHR_physics_rigid_bodies", "OMI_physics_body", "OMI_physics_gravity"];
const shapes = [
  { type: "box", box: { size: [200, 1, 200] } },
  { type: "sphere", sphere: { radius: 0.5 } },
  { type: "box", box: { size: [1, 1, 1] } },
  { type: "sphere", sphere: { radius: 100 } },
  { type: "cylinder", cylinder: { radiusTop: 2, radiusBottom: 2, height: 2 } },
  { type: "capsule", capsule: { radiusTop: 1, radiusBottom: 1, height: 2 } },
  { type: "convex", convex: { mesh: 0 } },
];
const [FLOOR, BALL, BOX, SPACE, DRUM, PILL, HULL] = shapes.keys();
const on = (extension) => (name, translation, fields, more) => ({
  name,
  translation,
  extensions: { [extension]: fields },
  ...more,
});
const [khr, omi] = [on(KHR), on(OMI)];
const solid = (shape, more) => ({ collider: { geometry: { shape }, ...more } });
const marked = (name, translation, physics, more) => ({ name, translation, mesh: 0, extras: { physics }, ...more });
const ORIGIN = [0, 0, 0];

function scene(nodes, extensions = {}, edit = () => {}) {
  const doc = new Document();
  doc.cube();
  Object.assign(doc.json, {
    nodes,
    extensions: { KHR_implicit_shapes: { shapes }, OMI_physics_shape: { shapes }, ...extensions },
  });
  edit(doc);
  return doc.save();
}

const after = (seconds, path, ...flags) =>
  Object.fromEntries(ask("run", path, "--seconds", String(seconds), ...flags).bodies.map((body) => [body.name, body]));
const warningsOf = (path) => ask("inspect", path).warnings.join("\n");
const motions = (bodies) =>
  Object.values(bodies).flatMap((body) => [...body.position, ...body.velocity, ...body.angularVelocity]);

// Exports a scene, and checks that the result is valid and moves as the scene does.
async function exported(path, ...flags) {
  const out = join(folder, "exported.glb");
  const { warnings } = ask("export", path, "-o", out, ...flags);
  const bytes = readFileSync(out);
  const { issues } = await validator.validateBytes(new Uint8Array(bytes));
  assert.deepEqual(
    issues.messages.filter((message) => message.severity === 0),
    [],
  );
  near(motions(after(1, out, "--strict")), motions(after(1, path, ...flags)), 2e-3);
  return { warnings, ...JSON.parse(bytes.subarray(20, 20 + bytes.readUInt32LE(12)).toString()).extensions };
}

test("filters need one system in common, and no systems means all", () => {
  const lands = (ground, ball) => {
    const nodes = [
      khr("floor", [0, -0.5, 0], solid(FLOOR, ground && { collisionFilter: 1 })),
      khr("ball", [0, 1, 0], { motion: {}, ...solid(BALL, { collisionFilter: 0 }) }),
    ];
    return (
      after(1, scene(nodes, { [KHR]: { collisionFilters: [ball, ground ?? {}] } }), "--strict").ball.position[1] > 0
    );
  };
  const within = (...collisionSystems) => ({ collisionSystems });
  const [only, not] = [{ collideWithSystems: ["a"] }, { notCollideWithSystems: ["a", "a"] }];
  const grounds = [within("a", "b"), within("a"), within("b"), undefined, {}, only];
  assert.deepEqual(
    grounds.map((ground) => lands(ground, only)),
    [true, true, false, true, true, true],
  );
  assert.deepEqual(
    grounds.map((ground) => lands(ground, not)),
    [true, false, true, true, true, true],
  );
});

function slider(make, joint) {
  const limits = [
    { linearAxes: [1, 2], min: 0, max: 0 },
    { angularAxes: [0, 1, 2], min: 0, max: 0 },
  ];
  const lists = { physicsJoints: [{ ...joint, limits: [...limits, ...(joint.limits ?? [])] }] };
  const link = { connectedNode: 1, joint: 0 };
  return make === khr
    ? scene([khr("rail", ORIGIN, { joint: link }), khr("it", ORIGIN, { motion: { mass: 1 }, ...solid(BALL) })], {
        [KHR]: lists,
      })
    : scene([on("OMI_physics_joint")("rail", ORIGIN, link), omi("it", ORIGIN, { motion: { type: "dynamic" } })], {
        OMI_physics_joint: lists,
      });
}

test("drives on one axis add up", () => {
  const drive = (more) => ({ type: "linear", mode: "force", axis: 0, ...more });
  const drives = [
    drive({ positionTarget: 1, stiffness: 30 }),
    drive({ positionTarget: 5, stiffness: 10, damping: 12 }),
  ];
  near([after(5, slider(khr, { drives }), "--strict").it.position[0]], [2], 0.005);
  assert.match(warningsOf(slider(khr, { drives: [drives[0], { ...drives[1], mode: "acceleration" }] })), /rail.*mode/);
  assert.match(warningsOf(slider(khr, { drives: [drives[0], { ...drives[1], maxForce: 1 }] })), /rail.*maxForce/);
});

test("a negative stiffness is rigid in OMI, and a fault in KHR", () => {
  const joint = { limits: [{ linearAxes: [0], min: -1, max: 1, stiffness: -1 }] };
  near(after(2, slider(omi, joint), "--strict", "--gravity", "9,0,0").it.position, [1, 0, 0], 0.002);
  assert.match(warningsOf(slider(khr, joint)), /rail.*stiffness is -1/);
});

test("OMI materials are averaged unless they say otherwise", () => {
  const slide = (frictionCombine) => {
    const physicsMaterials = [0.6, 0.2].map((mu) => ({ staticFriction: mu, dynamicFriction: mu, frictionCombine }));
    const puck = {
      motion: { type: "dynamic", linearVelocity: [3, 0, 0] },
      collider: { shape: BOX, physicsMaterial: 1 },
    };
    const nodes = [
      omi("floor", [0, -0.5, 0], { collider: { shape: FLOOR, physicsMaterial: 0 } }),
      omi("puck", [0, 0.5, 0], puck),
    ];
    return after(3, scene(nodes, { [OMI]: { physicsMaterials } }), "--strict").puck.position[0];
  };
  near([slide(), slide("minimum")], [4.5 / (0.4 * 9.81), 4.5 / (0.2 * 9.81)], 0.02);
});

test("a compound trigger takes only the nodes that it lists", () => {
  const trigger = (name) => omi(name, ORIGIN, { trigger: { shape: BOX } });
  const compound = (nodes) =>
    scene([omi("both", ORIGIN, { trigger: { nodes } }, { children: [1, 2, 3] }), ...["a", "b", "apart"].map(trigger)]);
  assert.deepEqual(
    ask("inspect", compound([1, 2]), "--strict").bodies.map(({ name, colliders }) => [name, colliders.length]),
    [
      ["both", 2],
      ["apart", 1],
    ],
  );
  assert.match(warningsOf(compound([1, 9])), /both.*trigger.nodes is 9/);
});

test("a collider with no motion follows its animation", () => {
  const animate = (doc) => {
    const sampler = {
      input: doc.accessor(Float32Array.of(0, 2), 1),
      output: doc.accessor(Float32Array.of(0, 0, 0, 0, 2, 0), 3),
    };
    doc.json.animations = [
      { samplers: [sampler], channels: [{ sampler: 0, target: { node: 0, path: "translation" } }] },
    ];
  };
  const crate = khr("crate", [0, 1, 0], { motion: {}, ...solid(BOX) });
  const lift = scene([{ children: [1] }, khr("lift", ORIGIN, solid(FLOOR)), crate], {}, animate);
  near(after(1.5, lift, "--strict").crate.position, [0, 2.5, 0], 0.02);
  assert.match(warningsOf(scene([crate], {}, animate)), /crate.*animation/);
});

test("older drafts are read", () => {
  const part = (name) => on("OMI_physics_shape")(name, ORIGIN, { shape: Number(name) });
  const flat = [
    { type: "box", size: [2, 4, 6] },
    { type: "capsule", height: 3 },
    { type: "hull", mesh: 0 },
  ];
  const nodes = ["rigid", "character", "trigger"].flatMap((type, i) => [
    omi(type, ORIGIN, { type }, { children: [2 * i + 1] }),
    part(String(i)),
  ]);
  const { bodies } = ask("inspect", scene(nodes, { OMI_physics_shape: { shapes: flat } }), "--strict");
  assert.deepEqual(
    bodies.map(({ type }) => type),
    ["dynamic", "kinematic", "static"],
  );
  near(
    bodies.flatMap(({ bounds }) => bounds.max),
    [1, 2, 3, 0.5, 1.5, 0.5, 0.5, 0.5, 0.5],
  );

  const old = on("KHR_rigid_bodies");
  const pinned = scene(
    [old("it", ORIGIN, { motion: {}, collider: { shape: HULL }, joint: { connectedNode: 1, jointLimits: 0 } }), {}],
    {
      KHR_collision_shapes: { shapes },
      KHR_rigid_bodies: { physicsJointLimits: [{ limits: [{ linearAxes: [1], min: 0, max: 2 }] }] },
    },
  );
  near(after(2, pinned, "--strict").it.position, [0, -2, 0], 0.002);
});

test("what is not read is named", () => {
  const names = ["OMI_vehicle_wheel", "OMI_collider", "MSFT_rigid_bodies", GRAVITY];
  const warnings = warningsOf(
    scene([
      ...names.map((name) => on(name)("n", ORIGIN, {})),
      on("OMI_physics_joint")("pin", ORIGIN, { nodeA: 0, nodeB: 1, constraints: [0] }),
      khr("odd", ORIGIN, { motion: { inverseMass: 1 } }),
    ]),
  );
  for (const name of [...names, "pin.*nodeA", "odd.*motion.inverseMass"]) assert.match(warnings, new RegExp(name));
});

const volume = (gravity, more, trigger = { shape: SPACE }) => ({
  name: "field",
  extensions: { [OMI]: { trigger }, [GRAVITY]: gravity },
  ...more,
});
const probe = (at, linearVelocity) =>
  omi("probe", at, { motion: { type: "dynamic", linearVelocity }, collider: { shape: BALL } });
const WEIGHTLESS = { [GRAVITY]: { gravity: 0 } };
const pull = (nodes, at, world = WEIGHTLESS) =>
  after(1 / 60, scene([...nodes, probe(at)], world), "--strict").probe.velocity.map((v) => v * 60);

test("the document's gravity holds unless the command line gives one, and is exported", async () => {
  const path = scene([probe(ORIGIN)], { [GRAVITY]: { gravity: 5, direction: [0.6, 0, 0.8] } });
  near([...after(1, path).probe.velocity, ...after(1, path, "--gravity", "0,1,0").probe.velocity], [3, 0, 4, 0, 1, 0]);
  near([(await exported(path))[GRAVITY].gravity], [5]);
  assert.equal((await exported(scene([probe(ORIGIN)])))[GRAVITY], undefined);
  assert.match(warningsOf(scene([], { [GRAVITY]: { gravity: "much" } })), /document.*gravity/);
});

test("each type of volume pulls towards its source, and is exported", async () => {
  const cases = [
    ["directional", { direction: [1, 0, 0] }, [9, 9, 9], [5, 0, 0]],
    ["point", {}, [3, 4, 0], [-3, -4, 0]],
    ["point", { unitDistance: 5 }, [0, 0, 10], [0, 0, -1.25]],
    ["disc", { radius: 4 }, [1, 3, 2], [0, -5, 0]],
    ["disc", {}, [4, 4, 0], [-3, -4, 0]],
    ["torus", { radius: 4 }, [1, 4, 0], [3, -4, 0]],
    ["line", { points: [0, 0, 0, 9, 0, 0, 9, 9, 0] }, [6, 7, 4], [3, 0, -4]],
    ["shaped", { shape: BOX }, [3.5, 4.5, 0.2], [-3, -4, 0]],
    ["shaped", { shape: DRUM }, [0, 5, 5], [0, -4, -3]],
    ["shaped", { shape: PILL, unitDistance: 2 }, [3, 5, 0], [-0.75, -1, 0]],
  ];
  for (const [type, options, at, wanted] of cases) {
    const field = { type, gravity: 5, [type]: options };
    near(pull([volume(field)], at), wanted);
    await exported(
      scene([volume(field, { rotation: [0.2, 0.4, 0.4, 0.8], scale: [-1, 1, 1] }), probe(at)], WEIGHTLESS),
    );
  }
  const ring = { type: "torus", gravity: 5 };
  near(pull([volume(ring, { translation: [0, 1, 0], scale: [4, -4, 4] })], [1, 5, 0]), [3, -4, 0]);
  const rough = [
    volume(ring, { scale: [1, 1, 2] }),
    volume({ type: "shaped", gravity: 1, shaped: { shape: HULL } }),
    volume({ type: "line", gravity: 1, line: { points: [...Array(60).keys()] } }),
  ];
  for (const fault of [/distort/, /towards its origin/, /20 points/]) assert.match(warningsOf(scene(rough)), fault);
});

test("volumes add up by priority, and may replace or stop", () => {
  const along = (direction, more) => volume({ type: "directional", gravity: 1, directional: { direction }, ...more });
  const sum = (middle) =>
    pull([along([0, 0, 1], { priority: -1 }), along([1, 0, 0], { priority: 2 }), along([0, 1, 0], middle)], ORIGIN, {});
  near(sum({}), [1, -8.81, 1]);
  near(sum({ replace: true }), [0, -8.81, 1]);
  near(sum({ stop: true }), [1, 1, 0]);
  near(sum({ replace: true, stop: true }), [0, 1, 0]);
  near(pull([along([1, 0, 0], { stop: true })], [0, 200, 0], {}), [0, -9.81, 0]);
});

test("a compound volume acts once, from its own origin", async () => {
  const piece = (x) => omi("piece", [x, 0, 0], { trigger: { shape: SPACE } }, { rotation: [0.2, 0.4, 0.4, 0.8] });
  const nodes = [volume({ type: "point", gravity: 5 }, { children: [1, 2] }, { nodes: [1, 2] }), piece(-20), piece(30)];
  near(pull(nodes, [3, 4, 0]), [-3, -4, 0]);
  await exported(scene([...nodes, probe([3, 4, 0])]));
});

test("markup makes a gravity volume, however it is typed", () => {
  const field = (extras) => ({ name: "field", mesh: 0, scale: [50, 50, 50], extras });
  near(pull([field({ "physics.gravity.Type": "point", "physics.gravity.strength": "5" })], [3, 4, 0]), [-3, -4, 0]);
  near(pull([field({ physics: { gravity: "{direction: [1, 0, 0]}" } })], ORIGIN), [9.81, 0, 0]);
  const warnings = warningsOf(
    scene([field({ physics: { gravity: { type: "line", points: [1], size: 3, pull: 1 } } })]),
  );
  for (const key of ["points", "size", "pull"]) assert.match(warnings, new RegExp(`field.*physics.gravity.${key}`));
});

test("a mirror reverses velocities and the axes of inertia, in reading and in export", async () => {
  const motion = {
    mass: 1,
    gravityFactor: 0,
    linearVelocity: [1, 2, 3],
    angularVelocity: [1, 2, 0.5],
    inertiaDiagonal: [2, 3, 4],
    inertiaOrientation: [0.2, 0.4, 0.4, 0.8],
  };
  const body = (more) => scene([khr("it", ORIGIN, { motion, ...solid(BOX) }, more)]);
  const [plain, mirrored] = [{}, { scale: [-1, 1, 1] }].map((more) => motions(after(1, body(more))));
  near(
    mirrored,
    plain.map((x, i) => x * [-1, 1, 1, -1, 1, 1, 1, -1, -1][i]),
    1e-3,
  );
  await exported(body({ scale: [2, -1, 3], rotation: [0.4, 0.2, 0.8, 0.4] }));
});

test("an export says how restitution combines, and keeps the default's rank", async () => {
  const nodes = [
    marked("floor", ORIGIN, { restitution: 0.5, restitutionCombine: "multiply" }),
    marked("ball", [0, 2, 0], { mass: 1, restitution: 0.9, collider: "sphere" }),
  ];
  const { physicsMaterials } = (await exported(scene(nodes)))[KHR];
  assert.deepEqual(
    physicsMaterials.map((material) => material.restitutionCombine),
    ["multiply", "maximum"],
  );
});

test("an export keeps marked joints, empties, conventions and scale", async () => {
  const nodes = [
    marked(
      "door",
      [3, 0, 0],
      { mass: 2, joint: { type: "hinge", axis: [0, 1, 0], min: -0.2, max: 0.5 }, angularVelocity: [0, 1, 0] },
      { scale: [-1, 2, 1] },
    ),
    marked("a", [9, 0, 0], { mass: 1, velocity: [-1, 0, 0] }),
    marked("b", [12, 0, 0], { mass: 1, joint: { type: "spring", to: "a" } }),
    { name: "pad", translation: [0, -3, 0], extras: { physics: { collider: "box" } } },
    { name: "crate-rigid", mesh: 0 },
    { name: "ledge-colonly", mesh: 0, translation: [0, -1.5, 0] },
  ];
  for (const flags of [[], ["--conventions"], ["--conventions", "--scale", "0.5"]])
    assert.deepEqual((await exported(scene(nodes), ...flags)).warnings, []);
});

test("an export keeps distance and swing motors, and says what other engines lose", async () => {
  const driven = (axes, drive) => {
    const limits = [{ ...axes, extras: { drive } }];
    const turned = { rotation: [0, 0, Math.sin(0.1), Math.cos(0.1)] };
    return scene(
      [
        khr("hook", ORIGIN, { joint: { connectedNode: 1, joint: 0 } }),
        khr("it", [1, 0, 0], { motion: { mass: 1, gravityFactor: 0 }, ...solid(BALL) }, turned),
      ],
      { [KHR]: { physicsJoints: [{ limits }] } },
    );
  };
  const spring = { positionTarget: 0.5, stiffness: 100, damping: 20 };
  near(after(3, driven({ linearAxes: [0, 1, 2] }, spring)).it.position, [0.5, 0, 0], 0.002);
  near(after(3, driven({ angularAxes: [1, 2] }, spring)).it.quaternion, [0, 0, Math.sin(0.25), Math.cos(0.25)], 0.002);
  for (const axes of [{ linearAxes: [0, 1, 2] }, { angularAxes: [1, 2] }]) {
    const held = await exported(driven(axes, spring));
    const [{ min, max, stiffness }] = held[KHR].physicsJoints[0].limits;
    assert.deepEqual([min, max, stiffness, held.warnings], [0.5, 0.5, 100, []]);
    assert.match(
      (await exported(driven(axes, { velocityTarget: 1, damping: 50 }))).warnings.join(),
      /"it".*other engines/,
    );
  }
});

test("a mirror reverses a joint's axes, and a scale leaves its limits", async () => {
  const limits = [
    { linearAxes: [0], min: 0, max: 1 },
    { linearAxes: [1, 2], max: 0 },
    { angularAxes: [0, 1], max: 0 },
  ];
  const drive = { mode: "acceleration", velocityTarget: 1, damping: 50 };
  const drives = [
    { ...drive, type: "linear", axis: 0 },
    { ...drive, type: "angular", axis: 2 },
  ];
  for (const [scale, x, spin] of [
    [[-1, 1, 1], -1, -1],
    [[1, -1, 1], 1, -1],
    [[2, 2, -2], 1, 1],
  ]) {
    const rail = khr("rail", ORIGIN, { joint: { connectedNode: 2, joint: 0 } });
    const nodes = [{ scale, children: [1, 2] }, rail, khr("it", ORIGIN, { motion: { mass: 1 }, ...solid(BALL) })];
    const path = scene(nodes, { [KHR]: { physicsJoints: [{ limits, drives }] } });
    const { position, angularVelocity } = after(2, path).it;
    near([...position, ...angularVelocity], [x, 0, 0, 0, 0, spin], 0.005);
    await exported(path);
  }
});

test("a limit's stiffness is in N/m, but for the softness that Godot writes there", () => {
  const weight = omi("it", ORIGIN, { motion: { type: "dynamic", mass: 0.01 }, collider: { shape: BALL } });
  const hook = { name: "hook", extensions: { OMI_physics_joint: { connectedNode: 0, joint: 0 } } };
  const limits = [{ linearAxes: [0, 1, 2], min: 0, max: 0, stiffness: 0.3, damping: 0.1 }];
  const doc = JSON.parse(readFileSync(scene([weight, hook], { OMI_physics_joint: { physicsJoints: [{ limits }] } })));
  for (const [generator, sag] of [
    ["by hand", 0.327],
    ["Godot Engine v4.4", 0],
  ])
    near(after(4, save({ ...doc, asset: { version: "2.0", generator } })).it.position, [0, -sag, 0], 0.005);
});
