// The example pages in Chromium. Screenshots go to build/screenshots.
import assert from "node:assert/strict";
import { test } from "node:test";

import { EXAMPLES } from "../../../js/examples/serve.mjs";
import { near } from "../support.mjs";
import { host, screenshot, visit } from "./support.mjs";

// The page's exports become the global `example`.
async function open(t, name) {
  const page = await visit(t, await host(t, EXAMPLES), `/${name}.html`);
  await page.evaluate(async (path) => void (globalThis.example = await import(path)), `/${name}.js`);
  await page.evaluate(
    () =>
      (globalThis.skip = (world, steps) =>
        Array.from({ length: steps }, () => world.step()) && new Promise(requestAnimationFrame)),
  );
  return page;
}

// Throws the player far off its level, and asserts that it comes back to `start` with none of its fall's speed.
async function fallAndReturn(page, start) {
  await page.setViewportSize({ width: 320, height: 200 });
  const [position, speed] = await page.evaluate(async () => {
    const { player } = example;
    player.position.set(500, -20, 0);
    player.momentum.set(9, -60, 0);
    for (let i = 0; i < 60 && player.position.x > 100; i++) await new Promise(requestAnimationFrame);
    return [player.position.toArray(), player.momentum.length()];
  });
  near(position, start, 0.1);
  assert.ok(speed < 1, `${speed} m/s`);
}

test("the index links to every page", async (t) => {
  const page = await visit(t, await host(t, EXAMPLES), "/");
  assert.equal(await page.locator("a").count(), 10);
});

test("instances fall into the tray by themselves, and one is found under the pointer", async (t) => {
  const page = await open(t, "instancing");
  await page.waitForFunction(() => example.physics.world.stepCount > 2);
  await page.evaluate(() => skip(example.physics.world, 240));
  const places = await page.evaluate(() =>
    example.heaps.flatMap(({ instanceMatrix: { array } }) =>
      Array.from({ length: 400 }, (_, i) => [...array.slice(16 * i + 12, 16 * i + 15)]),
    ),
  );
  assert.equal(places.filter(([x, y, z]) => Math.abs(x) < 4.8 && Math.abs(z) < 4.8 && y > 0.14 && y < 2).length, 800);
  await screenshot(page, "instancing");
  await page.mouse.move(400, 250);
  await page.waitForFunction(() => example.pointers.pointer?.instanceId >= 0);
});

test("things roll down the heightfield, stay above it, and gather at the knot", async (t) => {
  const page = await open(t, "terrain");
  await page.evaluate(() => skip(example.world, 900));
  const rollers = await page.evaluate(() =>
    example.rollers.map(({ mesh: { position: p } }) => [
      p.x,
      p.y - example.ground.surfaceHeight(p.x, p.z),
      Math.hypot(p.x - 8, p.z),
    ]),
  );
  assert.deepEqual(
    rollers.filter(([, height]) => height < 0.15 || height > 3),
    [],
  );
  assert.ok(rollers.filter(([, , distance]) => distance < 7).length >= 25);
  await screenshot(page, "terrain");
});

test("holding W walks up the stairs and through the curtain, to the far wall", async (t) => {
  const page = await open(t, "walk");
  await screenshot(page, "walk");
  await page.keyboard.down("w");
  await page.waitForFunction(() => example.player.hitWall && example.player.position.z < -10);
  near(await page.evaluate(() => example.player.position.toArray()), [0, 2, -13.7], 0.01);
  await page.keyboard.up("w");
  await fallAndReturn(page, [0, 0, 8]);
});

test("holding W opens the gate and wins the game", async (t) => {
  const page = await open(t, "game");
  await page.setViewportSize({ width: 320, height: 200 });
  assert.deepEqual(await page.evaluate(() => example.game), { gateOpen: false, won: false });
  await page.keyboard.down("w");
  await page.getByText("You won!").waitFor();
  assert.ok(await page.evaluate(() => example.game.gateOpen));
});

test("the level is walked up its path into the keep, past its coins, a block is dug, and a fall ends", async (t) => {
  const page = await open(t, "level");
  const start = await page.evaluate(() => example.player.position.toArray());
  await screenshot(page, "level");
  await page.evaluate(() => {
    for (let i = 0; i < 200; i++) {
      example.player.move({ x: 0, y: 0, z: -9 }, 1 / 60);
      example.collect();
    }
  });
  near(await page.evaluate(() => example.player.position.toArray()), [0, 0, -10.7], 0.02);
  await page.waitForFunction(
    () => example.level.blocks.getBlock(5, 1, 0) === 1 && document.querySelector("output").value === "7",
  );
  await page.evaluate(() => new Promise(requestAnimationFrame));
  await page.keyboard.press("KeyE");
  assert.equal(await page.evaluate(() => example.level.blocks.getBlock(5, 1, 0)), 0);
  const { x, y, width, height } = await page.locator(".crosshair").boundingBox();
  assert.deepEqual([x + width / 2, y + height / 2], [400, 250]);
  await fallAndReturn(page, start);
});

test("a level's sky box comes after the level does, and one that is no image is a warning", async (t) => {
  const page = await open(t, "level");
  const outcome = await page.evaluate(async () => {
    const [{ LevelTypes }, { Scene }] = await Promise.all([import("kinemesh/level"), import("three")]);
    const scene = new Scene();
    const [skyBox, environment] = [document.createElement("canvas").toDataURL(), "data:,"].map((url) =>
      Array(6).fill(url),
    );
    const level = new LevelTypes({ onWarning() {} }).load({ scene: { skyBox, environment } }, { scene });
    const before = scene.background;
    await level.ready;
    return [before, scene.background.isCubeTexture, scene.environment, level.warnings.length];
  });
  assert.deepEqual(outcome, [null, true, null, 1]);
});

test("holding W drives the car through the gates and scatters the chairs", async (t) => {
  const page = await open(t, "drive");
  await page.evaluate(() => skip(example.world, 60));
  await page.keyboard.down("w");
  await page.waitForFunction(() => skip(example.world, 10) && example.car.position.z < -12, null, { timeout: 60000 });
  await screenshot(page, "drive");
  const { height, fallen } = await page.evaluate(() => ({
    height: example.car.position.y,
    fallen: example.chairs.filter((chair) => Math.abs(chair.quaternion.w) < 0.95).length,
  }));
  assert.ok(height > 0.3 && height < 2 && fallen >= 3, `${height} m high, ${fallen} fallen`);
  await page.keyboard.up("w");
  await page.setViewportSize({ width: 320, height: 200 });

  await t.test("R puts it back with no motion left", async () => {
    const state = await page.evaluate(() => {
      const { body, wheels } = example.vehicle;
      body.angularVelocity.set(3, 9, 3);
      wheels[0].steering = 0.5;
      dispatchEvent(new KeyboardEvent("keydown", { code: "KeyR" }));
      const turning = wheels.flatMap(({ spin, steering }) => [spin, steering]);
      return [...body.position, body.velocity.length(), body.angularVelocity.length(), Math.hypot(...turning)];
    });
    near(state, [0, 0.8, 14, 0, 0, 0]);
  });

  await t.test("it comes back after falling off the edge, and stands on its wheels", async () => {
    await page.evaluate(async () => {
      example.vehicle.body.position.set(160, 0, 0);
      await skip(example.world, 150);
      await skip(example.world, 0);
      await skip(example.world, 120);
    });
    near(await page.evaluate(() => example.car.position.toArray()), [0, 0.6, 14], 0.2);
    assert.ok(await page.evaluate(() => example.vehicle.wheels.every(({ load }) => load > 0)));
  });
});

test("the harbour's belt tips its crates into the water, where they float beside the boat", async (t) => {
  const page = await open(t, "harbour");
  await page.evaluate(() => skip(example.world, 1200));
  await screenshot(page, "harbour");
  const afloat = await page.evaluate(() => [example.boat, ...example.crates].map(({ position }) => position.toArray()));
  for (const [, y, z] of afloat) assert.ok(y > -0.5 && y < 0 && z < 0, `one is at y = ${y}, z = ${z}`);
  await fallAndReturn(page, [0, 0, 9]);
});

test("the walker staggers when shot, falls when shot again, and gets up, even from over the edge", async (t) => {
  const page = await open(t, "ragdoll");
  const story = await page.evaluate(async () => {
    const [{ Raycaster }, { Vector3 }, { renderer, scene }] = await Promise.all(
      ["kinemesh", "three", "/view.js"].map((path) => import(path)),
    );
    const place = (name) => example.character.getObjectByName(name).getWorldPosition(new Vector3());
    const wait = (seconds) => {
      for (let i = 0; i < 60 * seconds; i++) example.frame(1 / 60);
      return [example.state, place("head").y > 1.2];
    };
    const shoot = () => {
      const direction = new Vector3(0, 0, -1);
      const from = place("chest").add(new Vector3(0, 0.05, 3));
      example.shoot(new Raycaster({ scene }).set(from, direction).closestIntersection(), direction);
    };
    renderer.setAnimationLoop(null);
    const seen = [wait(1)];
    shoot();
    seen.push(wait(0.3), wait(1.5));
    shoot();
    shoot();
    seen.push(wait(2.5), wait(3));
    shoot();
    shoot();
    for (const limb of example.ragdoll.bodies) limb.position.x += 30;
    seen.push([...wait(6), place("head").x < 20]);
    return seen;
  });
  assert.deepEqual(story, [
    ["walking", true],
    ["staggering", true],
    ["walking", true],
    ["down", false],
    ["walking", true],
    ["walking", true, true],
  ]);
});
