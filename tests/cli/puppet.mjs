// A small glTF that moves in every way: a keyframed lift, and a skinned arm with a morph target.
import { cube, Document } from "./support.mjs";

const floats = (...numbers) => Float32Array.from(numbers.flat());
const aboutZ = (degrees) => [0, 0, Math.sin((degrees * Math.PI) / 360), Math.cos((degrees * Math.PI) / 360)];

export function addAnimation(doc, name, ...channels) {
  doc.add("animations", {
    name,
    samplers: channels.map(({ path, times, values, interpolation }) => ({
      input: doc.accessor(floats(times), 1),
      output: doc.accessor(floats(...values), { rotation: 4, weights: 1 }[path] ?? 3),
      interpolation,
    })),
    channels: channels.map(({ node, path }, sampler) => ({ sampler, target: { node, path } })),
  });
}

// The arm stands from y = 0 to 2, as two boxes 0.2 m thick with the elbow between them. Its morph doubles its depth.
// `edit` may change the arrays before they are stored.
export function puppet(physics, edit = () => undefined) {
  const doc = new Document();
  const box = (y) => [...cube.positions].map((x, i) => (i % 3 === 1 ? y + 0.98 * x : 0.2 * x));
  const positions = floats(box(0.5), box(1.5));
  const data = {
    joints: Uint8Array.from({ length: 64 }, (_, i) => (i % 4 === 0 && i >= 32 ? 1 : 0)),
    weights: Float32Array.from({ length: 64 }, (_, i) => (i % 4 === 0 ? 1 : 0)),
    binds: floats(...[0, -1].map((y) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, y, 0, 1])),
    times: [0, 1, 2],
  };
  edit(data);
  const bulge = positions.map((x, i) => (i % 3 === 2 ? x : 0));
  const mesh = doc.mesh({
    attributes: {
      POSITION: doc.accessor(positions, 3),
      JOINTS_0: doc.accessor(data.joints, 4),
      WEIGHTS_0: doc.accessor(data.weights, 4),
    },
    indices: doc.accessor(Uint16Array.of(...cube.indices, ...cube.indices.map((i) => i + 8)), 1),
    targets: [{ POSITION: doc.accessor(bulge, 3) }],
  });
  const elbow = doc.add("nodes", { name: "elbow", translation: [0, 1, 0] });
  const shoulder = doc.add("nodes", { name: "shoulder", children: [elbow] });
  const inverseBindMatrices = doc.accessor(data.binds, 16, { type: "MAT4", min: undefined, max: undefined });
  const skin = doc.add("skins", { joints: [shoulder, elbow], inverseBindMatrices });
  const arm = doc.add("nodes", { name: "arm", mesh, skin });
  doc.add("nodes", { name: "rig", children: [shoulder, arm], extras: physics && { physics } });

  const block = doc.cube();
  const add = (name, translation, physics, scale) =>
    doc.add("nodes", { name, mesh: block, translation, scale, extras: { physics } });
  add("floor", [0, -0.5, 0], {}, [20, 1, 20]);
  const lift = add("lift", [5, 0.5, 0], { type: "kinematic" });
  add("crate", [5, 1.25, 0], { mass: 1 }, [0.5, 0.5, 0.5]);
  addAnimation(
    doc,
    "wave",
    { node: elbow, path: "rotation", times: data.times, values: [0, 90, 0].map(aboutZ) },
    { node: arm, path: "weights", times: [0, 1, 2], values: [0, 1, 0], interpolation: "STEP" },
  );
  const [still, low, high] = [
    [0, 0, 0],
    [5, 0.5, 0],
    [5, 2.5, 0],
  ];
  const values = [still, low, still, still, high, still];
  addAnimation(doc, "rise", { node: lift, path: "translation", times: [0, 2], values, interpolation: "CUBICSPLINE" });
  return doc;
}
