// Times the package beside its peers: main.mjs [NAME...] runs the named rows, or all of them.
import { appendFileSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

import * as THREE from "three";
import { MeshBVH, acceleratedRaycast } from "three-mesh-bvh";

import { bundledSize, crowdedFrame, preparingTimes } from "./application.mjs";
import * as jolt from "./jolt.mjs";
import * as kinemesh from "./kinemesh.mjs";
import * as rapier from "./rapier.mjs";
import { dynamics, groundHeight, levels, localAnchor, seeded } from "./scenes.mjs";
import { crowd } from "./skins.mjs";

const RUNS = 3;
const TIE = 1.15;
const wanted = (name) => process.argv.length === 2 || process.argv.includes(name);
const print = (name, ...cells) =>
  console.log(name.padEnd(46) + cells.map((cell) => (cell.toFixed?.(cell < 10 ? 3 : 1) ?? cell).padStart(11)).join(""));
const ratio = (value) => `${value.toFixed(value < 100 ? 2 : 0)} x`;

// Returns the last cells of a row, and records the row for the chart.
function verdict(name, peer, speed, target) {
  const path = process.env.KINEMESH_BENCH_RESULTS;
  if (path) appendFileSync(path, `${["WebAssembly", name, peer, speed, target].join("\t")}\n`);
  return [ratio(speed), `${target} x`, speed < target ? "(short)" : ""];
}

function cpuMs(work) {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

// The engines take turns, so that a noisy spell does not fall on just one. A trial is repeated unless `isSettled` says that
// its time cannot decide the row.
function bestOf(trials, isSettled = () => false) {
  const best = trials.map(() => ({ ms: Infinity }));
  for (let run = 0; run < RUNS; run++)
    for (const [i, trial] of trials.entries()) {
      const result = run > 0 && isSettled(i, best) ? best[i] : trial();
      if (result.ms < best[i].ms) best[i] = result;
    }
  return best;
}

function widestJoint({ bodies, joints = [] }, position, rotation) {
  const end = (joint, i) =>
    new THREE.Vector3().copy(localAnchor(joint, bodies[i])).applyQuaternion(rotation(i)).add(position(i));
  return Math.max(0, ...joints.map((joint) => end(joint, joint.a).distanceTo(end(joint, joint.b))));
}

function simulate(engine, scene) {
  const { step, position, rotation, free } = engine.simulate(scene);
  const fates = new Map();
  let [ms, widest] = [0, 0];
  for (let done = 0; done < scene.steps; done += 10) {
    ms += cpuMs(() => Array.from({ length: 10 }, step)) / scene.steps;
    widest = Math.max(widest, widestJoint(scene, position, rotation));
    for (let i = 0; scene.ground && i < scene.bodies.length; i++) {
      const { x, y, z } = position(i);
      const off = Math.max(Math.abs(x), Math.abs(z)) > 64;
      if (!fates.has(i) && (off || y < groundHeight(x, z) - 0.5)) fates.set(i, !off);
    }
  }
  const [from, to] = [scene.bodies.at(-1), position(scene.bodies.length - 1)];
  const moved = `${(100 * Math.hypot(to.x - from.x, to.z - from.z)).toFixed(1)}, ${(100 * (from.y - to.y)).toFixed(1)}`;
  free();
  const lost = String([...fates.values()].filter(Boolean).length);
  return { ms, quality: scene.joints ? `${lost}, ${(1000 * widest).toFixed(1)}` : scene.ground ? lost : moved };
}

function compareDynamics(name, scene) {
  const isSlowerPeer = (i, best) => i > 0 && best[i].ms > TIE * best[3 - i].ms;
  const results = bestOf(
    [kinemesh, rapier, jolt].map((engine) => () => simulate(engine, scene)),
    isSlowerPeer,
  );
  print(
    `${name}, ms a step`,
    ...results.map(({ ms }) => ms),
    ...verdict(
      name,
      results[1].ms < results[2].ms ? "Rapier" : "Jolt",
      Math.min(results[1].ms, results[2].ms) / results[0].ms,
      2.2,
    ),
  );
  const measure = scene.joints
    ? "fell through, widest joint (mm)"
    : scene.ground
      ? "fell through"
      : "top box aside, down (cm)";
  print(`  ${measure}`, ...results.map(({ quality }) => quality));
}

function wander(mover, level) {
  const random = seeded(5);
  const result = { ms: 0, metres: 0 };
  for (let walks = 0; walks < 20;) {
    const [x, z] = [random(-0.7, 0.7) * level.half, random(-0.7, 0.7) * level.half];
    if (level.objects.slice(1).some(({ at }) => Math.hypot(at[0] - x, at[2] - z) < 3.5)) continue;
    walks++;
    let heading = random(0, 2 * Math.PI);
    const velocities = Array.from({ length: 600 }, () => ({
      x: 5 * Math.cos((heading += random(-0.2, 0.2))),
      y: 0,
      z: 5 * Math.sin(heading),
    }));
    mover.place({ x, y: level.height(x, z) + 0.3, z });
    result.ms += cpuMs(() => velocities.forEach(mover.move)) / 12000;
    result.metres += Math.hypot(mover.position().x - x, mover.position().z - z) / 20;
  }
  return result;
}

function comparePlayers(name, level, scene) {
  const movers = [kinemesh.mover(scene, false), jolt.mover(level), kinemesh.mover(scene, true)];
  const [ours, theirs, autoUpdating] = bestOf(
    movers.map((mover) => () => wander(mover, level)),
    (i) => i === 2,
  );
  print(
    `player on ${name}, µs`,
    1000 * ours.ms,
    "",
    1000 * theirs.ms,
    ...verdict(`player on ${name}`, "Jolt", theirs.ms / ours.ms, 2),
  );
  print("  with autoUpdate", 1000 * autoUpdating.ms, "", "", ratio(theirs.ms / autoUpdating.ms));
  print("  metres from the start", ours.metres, "", theirs.metres);
  for (const mover of movers) mover.free();
}

function compareRays(name, level, scene) {
  const [count, random] = [1e6, seeded(3)];
  const rays = { count, origins: new Float32Array(3 * count), directions: new Float32Array(3 * count) };
  for (let i = 0; i < count; i++) {
    const [x, z, up, round] = [
      random(-1, 1) * level.half,
      random(-1, 1) * level.half,
      random(-1, 1),
      random(0, 2 * Math.PI),
    ];
    rays.origins.set([x, level.height(x, z) + random(2, 20), z], 3 * i);
    rays.directions.set(
      [Math.sqrt(1 - up * up) * Math.cos(round), up, Math.sqrt(1 - up * up) * Math.sin(round)],
      3 * i,
    );
  }
  const castOurs = kinemesh.tracer(scene, rays);
  const distances = castOurs();
  const raycaster = Object.assign(new THREE.Raycaster(), { firstHitOnly: true });
  // The peers are slower, so they cast only the first `few` rays.
  const castTheirs = (few) => () => {
    let differing = 0;
    const ms = cpuMs(() => {
      for (let i = 0; i < few; i++) {
        raycaster.ray.origin.fromArray(rays.origins, 3 * i);
        raycaster.ray.direction.fromArray(rays.directions, 3 * i);
        differing += Math.abs((raycaster.intersectObject(scene)[0]?.distance ?? Infinity) - distances[i]) > 0.01;
      }
    });
    return { ms: ms / few, differing };
  };
  const [plain] = bestOf([castTheirs(name === "terrain" ? 20 : 500)]);

  // One tree over all of the triangles is three-mesh-bvh at its fastest.
  const merged = kinemesh.sceneOf({ objects: [merge(level.objects)] }).children[0];
  merged.geometry.boundsTree = new MeshBVH(merged.geometry);
  scene = Object.assign(merged, { raycast: acceleratedRaycast });
  const [ours, theirs] = bestOf([() => ({ ms: cpuMs(castOurs) / count }), castTheirs(100000)]);
  print(
    `rays on ${name}, millions a second`,
    1e-3 / ours.ms,
    1e-3 / theirs.ms,
    (1e-3 / plain.ms).toPrecision(2),
    ...verdict(`rays on ${name}`, "three-mesh-bvh", theirs.ms / ours.ms, 3),
  );
  print(
    "  rays that differ from ours; speed over three's",
    "",
    String(theirs.differing),
    String(plain.differing),
    ratio(plain.ms / ours.ms),
    name === "terrain" ? "1000 x" : "",
  );
}

function compareSkins() {
  const { scene, frame } = crowd();
  const raycaster = new THREE.Raycaster();
  const castTheirs = (rays) =>
    rays.map((ray) => Object.assign(raycaster, { ray }).intersectObject(scene)[0]?.distance ?? Infinity);
  // Three.js is slower, so it casts only the last `few` frames.
  const trial = (cast, few) => () => {
    const result = { ms: 0 };
    for (let number = 30 - few; number < 30; number++) {
      const rays = frame(number);
      result.ms += cpuMs(() => (result.distances = cast(rays))) / few;
    }
    return result;
  };
  const [ours, theirs] = bestOf([trial(kinemesh.frameTracer(scene), 30), trial(castTheirs, 2)]);
  print("", "", "", "three");
  print(
    "rays on skins, ms a frame",
    ours.ms,
    "",
    theirs.ms,
    ...verdict("rays on skins", "three.js", theirs.ms / ours.ms, 20),
  );
  const differing = theirs.distances.filter((distance, i) => Math.abs(distance - ours.distances[i]) > 0.01);
  print("  rays that differ from ours", "", "", String(differing.length));
}

function merge(objects) {
  const total = (key) => objects.reduce((sum, object) => sum + object[key].length, 0);
  const [positions, indices] = [new Float32Array(total("positions")), new Uint32Array(total("indices"))];
  let [numbers, corners] = [0, 0];
  for (const object of objects) {
    for (const index of object.indices) indices[corners++] = index + numbers / 3;
    for (let i = 0; i < object.positions.length; i++) positions[numbers++] = object.positions[i] + object.at[i % 3];
  }
  return { positions, indices, at: [0, 0, 0] };
}

async function printSizes() {
  const peers = ["@dimforge/rapier3d-simd-compat", "jolt-physics/wasm-compat-multithread"].map(
    (name) => gzipSync(readFileSync(new URL(import.meta.resolve(name))), { level: 9 }).length / 1000,
  );
  const row = (name, size, target, ...others) =>
    print(name, size, ...others, "", String(target), size > target ? "(short)" : "");
  row("kinemesh, bundled and gzipped (KB)", await bundledSize("index.js"), 320, ...peers);
  row("  with its levels", await bundledSize("index.js", "level/index.js", "littlejs/index.js"), 320, "", "");
  row("  kinemesh/query", await bundledSize("query/index.js"), 110, "", "");
}

function timeCrowdedFrames() {
  const timeFrames = (autoUpdate, count) => {
    const frame = crowdedFrame(autoUpdate);
    const trial = () => ({ ms: cpuMs(() => Array.from({ length: count }, (_, i) => frame(i))) / count });
    return bestOf([trial])[0].ms;
  };
  const ms = timeFrames("frame", 600);
  print("11 players and rays, ms a frame", ms, "", "", "", "2", ms > 2 ? "(short)" : "");
  print("  with a scan for each", timeFrames(true, 60));
}

function timePreparing() {
  const [whole, sliced] = [{}, { milliseconds: 4 }].map(preparingTimes);
  print("preparing 2 million triangles, ms", whole.calls[0]);
  print("  copying them first", whole.copying);
  print("  in slices of 4 ms: calls, longest", String(sliced.calls.length), Math.max(...sliced.calls));
}

print("\nWebAssembly, in Node", " Kinemesh", "Rapier", "Jolt", "speed", "target");
for (const [name, make] of Object.entries(dynamics)) if (wanted(name)) compareDynamics(name, make());
if (wanted("size")) await printSizes();
if (wanted("frame")) timeCrowdedFrames();
if (wanted("slices")) timePreparing();
for (const [name, make] of Object.entries(wanted("player") || wanted("rays") ? levels : {})) {
  const level = make();
  const scene = kinemesh.sceneOf(level);
  if (wanted("player")) comparePlayers(name, level, scene);
  if (wanted("rays")) print("", "", "mesh-bvh", "three");
  if (wanted("rays")) compareRays(name, level, scene);
}
if (wanted("skins")) compareSkins();
process.exit();
