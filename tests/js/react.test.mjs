// kinemesh/react, under React Three Fiber's test renderer and StrictMode.
import assert from "node:assert/strict";
import { test } from "node:test";

import { useFrame } from "@react-three/fiber";
import testRenderer from "@react-three/test-renderer";
import { memorySize } from "kinemesh";
import * as R from "kinemesh/react";
import { StrictMode, Suspense, createElement as h, use, useRef } from "react";

import { near, v } from "./support.mjs";

globalThis.IS_REACT_ACT_ENVIRONMENT = true;
const { act, create } = testRenderer;

const box = (props, size = [1, 1, 1]) => h("mesh", props, h("boxGeometry", { args: size }));
const floor = () => box({ position: [0, -0.5, 0], userData: { physics: {} } }, [50, 1, 50]);
const app = (props, ...children) => h(StrictMode, null, h(R.Physics, props, floor(), ...children));
const frames = (renderer, count) => act(() => renderer.advanceFrames(count, 1 / 60));

function Crate({ seen, mass = 2, scale = 1 }) {
  const ref = useRef(null);
  Object.assign(seen, { ref, world: R.useWorld(), physics: R.useScenePhysics(), body: R.useBody(ref) });
  R.usePhysicsEvent("contactbegin", () => seen.contacts++, ref);
  R.useStep(() => seen.steps++);
  return box({ ref, scale, position: [0, 2, 0], userData: { physics: { mass } } });
}

test("children get bodies while they are mounted, and each hook runs once under StrictMode", async () => {
  const seen = { contacts: 0, steps: 0 };
  const other = box({ position: [9, 1, 0], userData: { physics: { mass: 1 } } });
  const renderer = await create(app({}, other, h(Crate, { seen })));
  const { world, body } = seen;
  assert.deepEqual([world.bodies.size, body.mass], [3, 2]);
  await frames(renderer, 90);
  near([seen.ref.current.position.y, seen.contacts, seen.steps], [0.5, 1, 90], 0.005);

  await renderer.update(app({}, other, h(Crate, { seen, scale: 2 })));
  await frames(renderer, 120);
  assert.ok(seen.body === body && seen.ref.current.userData.physics.body === body);
  near(seen.ref.current.position.y, 1, 0.01);
  await renderer.update(app({ gravity: [0, 1, 0], paused: true }, other, h(Crate, { seen, scale: 2, mass: 7 })));
  await frames(renderer, 5);
  near([seen.body.mass, seen.steps, world.gravity.y], [7, 210, 1]);

  await renderer.update(app({}, other));
  await frames(renderer, 1);
  assert.deepEqual([world.bodies.size, seen.steps], [2, 210]);
  await renderer.unmount();
  assert.throws(() => world.step(), /disposed/);
});

test("a player walks with its avatar, and one with other options goes on from where it stood", async () => {
  const seen = {};
  function Hero({ radius }) {
    const object = (seen.avatar = useRef(null));
    const player = (seen.player = R.usePlayer({ object, radius, position: [0, 0, 3], pushes: true }));
    seen.world = R.useWorld();
    useFrame((_, seconds) => player?.move(v(1, 0, 0), seconds));
    return box({ ref: object });
  }
  const renderer = await create(app({}, h(Hero, { radius: 0.3 })));
  await frames(renderer, 60);
  const first = seen.player;
  await renderer.update(app({}, h(Hero, { radius: 0.4 })));
  await frames(renderer, 60);
  near(seen.avatar.current.position, [2, 0, 3], 0.01);
  assert.ok(seen.player !== first && seen.world.bodies.size === 2);
  await renderer.unmount();
});

test("the world outlasts a child that suspends", async () => {
  const seen = { contacts: 0, steps: 0 };
  let finish;
  const loading = new Promise((resolve) => (finish = resolve));
  const Late = () => use(loading);
  const tree = (late) => h(Suspense, null, app({}, h(Crate, { seen }), late));
  const renderer = await create(tree(null));
  const { world, body } = seen;
  await renderer.update(tree(h(Late)));
  await act(async () => finish(box({ position: [5, 0, 0], userData: { physics: {} } })));
  await frames(renderer, 1);
  assert.ok(seen.world === world && seen.body === body && world.bodies.size === 3);
  await renderer.unmount();
});

test("mounting again and again leaves memory flat, and a hook outside Physics says so", async (t) => {
  const sizes = [];
  for (let i = 0; i < 30; i++) {
    const crates = Array.from({ length: 30 }, () => h(Crate, { seen: {} }));
    const renderer = await create(app({}, ...crates));
    await frames(renderer, 1);
    await renderer.unmount();
    sizes.push(memorySize());
  }
  assert.equal(sizes[29], sizes[5]);
  t.mock.method(console, "error", () => {});
  await assert.rejects(create(h(Crate, { seen: {} })), /useWorld: call it from a component inside <Physics>/);
});
