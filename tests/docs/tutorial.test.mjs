// The tutorial: its level is sound, and holding the up arrow wins each of its games.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";

import { createServer } from "vite";

import { ask, folder, save } from "../cli/support.mjs";
import { screenshot, visit } from "../js/browser/support.mjs";
import { samplesIn } from "./samples.mjs";
import { tutorialLevel } from "./tutorial-level.mjs";

const sampleIn = (language) => samplesIn(language, "docs/tutorial.md")[0].code;
const level = save(tutorialLevel(), "level.glb");

test("the level has six boxes and no problem, and its door is in the way", () => {
  const shapes = ask("inspect", level, "--strict").bodies.map(({ colliders }) => colliders[0].shape);
  assert.deepEqual(shapes, Array(6).fill("box"));
  assert.deepEqual(ask("check", level).problems, []);
  assert.ok(ask("walk", level, "--from", "0,0,0", "--velocity", "0,0,-4").position[2] > -6);
});

test("the game in C can be won", () => {
  save(sampleIn("c"), "game.c");
  save(
    "#include <SDL.h>\nconst Uint8 *held(int *n) { static Uint8 keys[512] = {[SDL_SCANCODE_UP] = 1}; return keys; }",
    "keys.c",
  );
  const [include, build] = [resolve("include"), resolve("build")];
  const flags = `-I${include} -L${build} -L${build}/src/io -lkinemesh-io -lkinemesh $(pkg-config --cflags --libs sdl2)`;
  const output = execFileSync("sh", ["-c", `cc game.c keys.c -o game -DSDL_GetKeyboardState=held ${flags} && ./game`], {
    cwd: folder,
    env: { ...process.env, SDL_VIDEODRIVER: "dummy", LD_LIBRARY_PATH: `${build}:${build}/src/io` },
    encoding: "utf8",
    timeout: 120000,
  });
  assert.equal(output, "You made it!\n");
});

test("the game in three.js can be won", async (t) => {
  save(sampleIn("html"), "index.html");
  save(sampleIn("js"), "main.js");
  symlinkSync(resolve("node_modules"), join(folder, "node_modules"));
  const server = await createServer({
    root: folder,
    cacheDir: join(folder, "cache"),
    logLevel: "error",
    resolve: { alias: { kinemesh: resolve("dist/index.js") } },
    server: { host: "127.0.0.1", port: 0, fs: { allow: [folder, resolve(".")] } },
  });
  await server.listen();
  try {
    const page = await visit(t, server.resolvedUrls.local[0].slice(0, -1), "/");
    await page.waitForSelector("canvas");
    await screenshot(page, "tutorial");
    await page.keyboard.down("ArrowUp");
    await page.waitForFunction(() => document.title === "You made it!");
  } finally {
    t.after(() => server.close());
  }
});
