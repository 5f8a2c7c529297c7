// The package on pages that are not like the examples: a strict one, and one that is touched.
import assert from "node:assert/strict";
import { test } from "node:test";

import { EXAMPLES } from "../../../js/examples/serve.mjs";
import { serveStrictPage } from "../strict-page.mjs";
import { host, visit } from "./support.mjs";

test("it loads with no declared charset, under a strict Content-Security-Policy", { timeout: 120000 }, async (t) => {
  const { origin, result, expected } = await serveStrictPage(t);
  await visit(t, origin, "/");
  assert.match(expected, / 1\.50 1\.50 /);
  assert.equal(await result, expected);
});

test("Pointers sees a tap between two updates, and follows only the first finger", async (t) => {
  const page = await visit(t, await host(t, EXAMPLES), "/");
  await page.setContent(`<script type="importmap">{"imports": {"three": "/three/build/three.module.js"}}</script>
    <div style="position: fixed; inset: 0; touch-action: none"></div>`);
  await page.evaluate(async () => {
    const [{ Pointers }, THREE] = await Promise.all([import("/kinemesh/query/index.js"), import("three")]);
    const camera = new THREE.OrthographicCamera(0, 800, 500, 0).translateZ(9);
    const entireScene = new THREE.Mesh(new THREE.PlaneGeometry(2000, 2000));
    const pointers = new Pointers({ camera, entireScene, domElement: document.querySelector("div") });
    globalThis.example = () => (pointers.update(), pointers.pointer && Math.round(pointers.pointer.point.x));
  });
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...xs) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints: xs.map((x, id) => ({ x, y: 100, id })) });
  const seen = () => page.evaluate(() => example());
  await touch("touchStart", 100);
  await touch("touchEnd");
  assert.deepEqual([await seen(), await seen()], [100, null]);
  await touch("touchStart", 200);
  await touch("touchStart", 200, 600);
  assert.equal(await seen(), 200);
  await touch("touchCancel");
  assert.equal(await seen(), null);
});
