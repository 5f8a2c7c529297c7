// The playground in Chromium. The tests share one page, and move it on by hand so that it draws only when asked to.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { EXAMPLES } from "../../../js/examples/serve.mjs";
import { folder } from "../../cli/support.mjs";
import { near } from "../support.mjs";
import { cubes, dracoCube, gltf, marked, meshoptCube, slide, texturedCube } from "./playground-models.mjs";
import { host, screenshot, visit } from "./support.mjs";

// It runs in the page, and makes the global `example`.
async function takeOver() {
  const [playground, view, THREE] = await Promise.all(
    ["/playground.js", "/view.js", "three"].map((path) => import(path)),
  );
  view.renderer.setAnimationLoop(null);
  const urls = new Set();
  const { createObjectURL, revokeObjectURL } = URL;
  URL.createObjectURL = (blob) => [...urls.add(createObjectURL(blob))].at(-1);
  URL.revokeObjectURL = (url) => (urls.delete(url), revokeObjectURL(url));
  const draw = () => view.renderer.render(view.scene, view.camera);
  globalThis.example = { playground, view, THREE, urls, draw };
}

// It runs in the page, and gives the pixels that the model's meshes span, and whether the camera's depth holds them.
function projectModel() {
  const { playground, view, THREE } = example;
  const box = new THREE.Box3();
  view.camera.updateMatrixWorld();
  playground.shown.copy.updateMatrixWorld(true);
  playground.shown.copy.traverse((mesh) => {
    for (let i = 0; i < (mesh.geometry?.attributes.position.count ?? 0); i++)
      box.expandByPoint(mesh.localToWorld(mesh.getVertexPosition(i, new THREE.Vector3())).project(view.camera));
  });
  const [left, right] = [box.min.x, box.max.x].map((x) => ((1 + x) * innerWidth) / 2);
  const [top, bottom] = [box.max.y, box.min.y].map((y) => ((1 - y) * innerHeight) / 2);
  return { left, right, top, bottom, inDepth: box.min.z > -1 && box.max.z < 1 };
}

/** Writes files, given by their paths, into a folder, and returns their full paths. */
function write(name, files) {
  return Object.entries(files).map(([relative, content]) => {
    const path = join(folder, name, relative);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  });
}

test("the playground", async (t) => {
  const page = await visit(t, await host(t, EXAMPLES), "/playground.html");
  page.setDefaultTimeout(30000);
  await page.evaluate(takeOver);
  const session = await page.context().newCDPSession(page);
  const png = await page.screenshot({ clip: { x: 0, y: 0, width: 4, height: 4 } });

  const text = (selector) => page.locator(selector).textContent();
  const items = (id) => page.locator(`#${id} li`).allTextContents();
  const run = (seconds) =>
    page.evaluate((frames) => {
      for (let i = 0; i < frames; i++) example.playground.advance(1 / 30);
    }, 30 * seconds);
  const placeOf = (name) =>
    page.evaluate(
      (wanted) => example.playground.shown.bodies.find(({ object }) => object.name === wanted).position.toArray(),
      name,
    );
  const textureWidth = () => page.evaluate(() => example.playground.shown.copy.children[0].material.map?.image.width);

  async function opening(give) {
    await page.evaluate(() => (document.body.ariaBusy = null));
    await give();
    await page.waitForFunction(() => document.body.ariaBusy === "false", null, { polling: 5 });
  }
  const choose = (files) => opening(() => page.setInputFiles("#file", write("chosen", files)));
  const drop = (files) =>
    opening(async () => {
      const data = { items: [], files, dragOperationsMask: 1 };
      for (const type of ["dragEnter", "dragOver", "drop"])
        await session.send("Input.dispatchDragEvent", { type, x: 500, y: 200, data });
    });

  async function assertInView() {
    const seen = await page.evaluate(projectModel);
    const [panel, { width, height }] = [await page.locator("aside").boundingBox(), page.viewportSize()];
    const isClear = seen.left > panel.x + panel.width || seen.bottom < panel.y;
    const isInside = seen.inDepth && seen.left > 0 && seen.right < width && seen.top > 0 && seen.bottom < height;
    assert.ok(isClear && isInside && seen.right - seen.left > 30, JSON.stringify(seen));
    assert.equal(await text("#refusal"), "");
  }

  await t.test("runs its sample, with its paddle turning and balls dropped on it", async () => {
    await page.click("#drop");
    await run(2);
    await assertInView();
    const spin = await page.evaluate(() => example.playground.shown.bodies.at(-1).angularVelocity.toArray());
    near(spin, [0, 1.5, 0]);
    assert.equal(await text("#problems summary"), "Check found no problems in 5 s");
    await page.evaluate(() => example.draw());
    await screenshot(page, "playground");
  });

  await t.test("keeps a model with no floor in view, at any size and place, marked or not", async () => {
    for (const [size, away] of [
      [1, 0],
      [0.001, 0],
      [0.001, 5000],
      [2, -1e7],
      [20000, 1e6],
    ])
      for (const markup of [{}, marked({ type: "dynamic" })]) {
        await choose({
          "a.gltf": gltf(cubes({ scale: [size, size, size], translation: [away, away, 0], ...markup })),
        });
        await assertInView();
        await run(2);
        await assertInView();
        assert.equal(await text("#stopped"), "");
        await page.dispatchEvent("#drop", "click");
      }
  });

  await t.test("stops bodies that no floor holds, in view, and says so", async () => {
    for (const physics of [
      { mass: 1, collidesWith: 0 },
      { mass: 1, gravityScale: -1 },
      { mass: 1, velocity: [300, 0, 0] },
      { type: "kinematic", velocity: [0, 0, 3] },
    ]) {
      await choose({ "a.gltf": gltf(cubes(marked(physics))) });
      await run(3);
      await assertInView();
      assert.match(await text("#stopped"), /^Stopped 1 body/);
    }
  });

  await t.test("lets a pendulum swing below where it starts", async () => {
    const joint = { type: "hinge", anchor: [-3, 0, 0], axis: [0, 0, 1] };
    await choose({
      "a.gltf": gltf(cubes({ translation: [3, 0, 0], ...marked({ mass: 1, joint }) }, { translation: [0, 0, -2] })),
    });
    await run(1);
    assert.ok((await placeOf("crate"))[1] < -2.5);
  });

  await t.test("finds side files that are chosen, dropped, or in a folder", async () => {
    const doc = texturedCube("my%20maps/wood%20%231.png");
    const files = { "my box.gltf": gltf(doc, "data/100%.bin"), "data/100%.bin": doc.data, "my maps/wood #1.png": png };
    const paths = write("a folder", files);
    write("a folder", { "backup/wood #1.png": "another file of the same name" });
    for (const give of [
      () => choose(files),
      () => drop(paths),
      () => drop([join(folder, "a folder")]),
      () => opening(() => page.setInputFiles("#folder", join(folder, "a folder"))),
    ]) {
      await give();
      assert.deepEqual([await text("#refusal"), await text("#status")], ["", "my box.gltf: 1 body"]);
      assert.deepEqual([await items("warnings"), await textureWidth()], [[], 4]);
    }
  });

  await t.test("names missing side files, and does without a texture", async () => {
    await choose({ "lone.gltf": gltf(cubes({}), "my%20data.bin") });
    assert.match(await text("#refusal"), /^lone\.gltf needs my data\.bin\./);
    for (const [uri, warning] of [
      ["old%20wood.png", /texture old wood\.png is missing/],
      [new URL("wood.png", page.url()).href, /wood\.png is missing/],
      ["junk.png", /junk\.png is no image/],
    ]) {
      await choose({ "bare.gltf": gltf(texturedCube(uri)), "junk.png": "junk" });
      assert.deepEqual([await text("#status"), await textureWidth()], ["bare.gltf: 1 body", undefined]);
      assert.match((await items("warnings")).join(), warning);
    }
  });

  await t.test("opens Draco, meshopt and OBJ files", async () => {
    for (const [name, doc] of Object.entries({ "draco.gltf": await dracoCube(), "opt.gltf": await meshoptCube() })) {
      await choose({ [name]: gltf(doc) });
      assert.equal(await text("#status"), `${name}: 1 body`);
      assert.match((await items("bodies"))[0], /^crate, static: box/);
    }
    const obj = "mtllib my sail.mtl\no sail\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl cloth\nf 1/1 2/1 3/1\n";
    await choose({ "sail.obj": obj, "my sail.mtl": "newmtl cloth\nmap_Kd C:\\maps\\Cloth.PNG\n", "cloth.png": png });
    assert.deepEqual([await text("#status"), await textureWidth()], ["sail.obj: 1 body", 4]);
    await assertInView();
    await choose({ "sail.obj": obj });
    assert.match((await items("warnings")).join(), /my sail\.mtl is missing/);
  });

  await t.test("refuses what is no model in plain words, and goes on with its scene", async () => {
    const crate = { translation: [0, 3, 0], ...marked({ mass: 1 }) };
    await choose({ "mine.gltf": gltf(cubes(crate, { scale: [9, 1, 9] })) });
    const asset = { version: "2.0" };
    for (const [name, content, message] of [
      ["notes.txt", "hello", "is not a model."],
      ["junk.glb", "junk", "cannot be read. It is damaged"],
      ["nothing.glb", "", "cannot be read. It is damaged"],
      ["list.gltf", "[]", "cannot be read. It is damaged"],
      ["short.gltf", gltf(cubes({}), "data:application/octet-stream;base64,AAAA"), "cannot be read. It is damaged"],
      ["empty.gltf", JSON.stringify({ asset }), "has nothing to show"],
      ["nodes.gltf", JSON.stringify({ asset, scenes: [{ nodes: [0] }], nodes: [{}] }), "has nothing to show"],
      ["junk.obj", "junk", "has nothing to show"],
    ]) {
      await choose({ [name]: content });
      assert.ok((await text("#refusal")).startsWith(`${name} ${message}`), await text("#refusal"));
    }
    assert.equal(await text("#status"), "mine.gltf: 2 bodies");
    await run(2);
    near(await placeOf("crate"), [0, 1, 0], 0.01);
  });

  await t.test("reloads a file that is chosen again", async () => {
    await choose({ "same.gltf": gltf(cubes({})) });
    assert.equal(await page.inputValue("#file"), "");
    await choose({ "same.gltf": gltf(cubes({}, {})) });
    assert.equal(await text("#status"), "same.gltf: 2 bodies");
  });

  await t.test("finds each of 450 bodies by search, by paging and by a click", async () => {
    const nodes = Array.from({ length: 450 }, (_, i) => ({ name: `box ${i}`, translation: [i % 25, 0, i / 25] }));
    Object.assign(nodes[449], { translation: [12, 9, 9], scale: [20, 20, 20] });
    await choose({ "many.gltf": gltf(cubes(...nodes)) });
    assert.equal(await text("#count"), "100 of 450");
    await page.evaluate(() => example.view.camera.updateMatrixWorld());
    await page.mouse.click(560, 250);
    assert.match(await text(".picked"), /^box 449,/);
    await page.fill("#search", "BOX 448");
    assert.equal(await text("#count"), "1 of 1 found, among 450");
    assert.match((await items("bodies"))[0], /^box 448,/);
    await page.fill("#search", "");
    for (let i = 0; i < 4; i++) await page.dispatchEvent("#more", "click");
    assert.deepEqual([(await items("bodies")).length, await page.isVisible("#more")], [450, false]);
  });

  await t.test("plays animations, which move kinematic bodies and leave dynamic ones to the physics", async () => {
    const lift = { name: "lift", scale: [3, 1, 3], ...marked({ type: "kinematic" }) };
    const load = (name, translation) => ({ name, translation, ...marked({ mass: 1 }) });
    const doc = cubes(lift, load("load0", [0, 1, 0]), load("load1", [9, 0, 0]));
    slide(doc, "rise", 0, [0, 0, 0], [0, 2, 0]);
    slide(doc, "sink", 0, [0, 0, 0], [0, -20, 0]);
    slide(doc, "pull", 1, [0, 5, 0], [9, 5, 0]);
    slide(doc, "carry", doc.add("nodes", { children: [2] }), [0, 0, 0], [0, 0, 9]);
    await choose({ "lift.gltf": gltf(doc) });
    await run(2);
    near([...(await placeOf("lift")), ...(await placeOf("load0"))], [0, 2, 0, 0, 3, 0], 0.05);
    near(await placeOf("load1"), [9, 0, 0], 0.1);
    await page.selectOption("#clip", "sink");
    await run(2);
    near(await placeOf("lift"), [0, -20, 0], 0.01);
    await assertInView();
    await page.click("#again");
    near(await placeOf("lift"), [0, 0, 0], 0.01);
  });

  await t.test("shows what check finds and the warnings, with every name as text", async () => {
    await choose({ "<i>a.gltf": gltf(cubes({ name: "<i>crate", ...marked({ mass: 1, bounce: 1 }) })) });
    assert.equal(await text("#status"), "<i>a.gltf: 1 body");
    assert.match((await items("problems")).join(), /^<i>crate: It falls/);
    assert.match((await items("warnings")).join(), /<i>crate.*bounce/);
    assert.match((await items("bodies")).join(), /^<i>crate, dynamic: box\. \w+/);
    assert.equal(await page.locator("aside i").count(), 0);
    assert.ok(await page.isVisible("#warnings li"));
  });

  await t.test("frees each model's world, geometry, textures and object URLs", async () => {
    const doc = texturedCube("wood.png");
    const counts = [];
    for (let i = 0; i < 3; i++) {
      const world = await page.evaluateHandle(() => example.playground.shown.world);
      await choose({ "a.gltf": gltf(doc, "a.bin"), "a.bin": doc.data, "wood.png": png });
      await choose({ "cut.gltf": gltf(doc, "a.bin"), "a.bin": "cut", "wood.png": png });
      await assert.rejects(
        world.evaluate((old) => old.step()),
        /disposed of/,
      );
      counts.push(
        await page.evaluate(() => {
          const { playground, view, urls, draw } = example;
          playground.shown.dropBalls();
          playground.advance(0);
          draw();
          return { ...view.renderer.info.memory, objects: view.scene.children.length, urls: urls.size };
        }),
      );
    }
    assert.deepEqual(counts.slice(1), [counts[0], counts[0]]);
    // The Draco decoder keeps one URL, for its workers.
    assert.ok(counts[0].urls <= 1);
  });

  await t.test("keeps the model clear of the panel in a tall window", async () => {
    await choose({ "a.gltf": gltf(cubes({ scale: [9, 1, 1] })) });
    await page.setViewportSize({ width: 320, height: 560 });
    await page.evaluate(() => new Promise(requestAnimationFrame));
    await run(2);
    await assertInView();
  });
});
