// The package as users get it: installed into an empty project, and run in each kind of place.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { after, test } from "node:test";

import { build, createServer } from "vite";

import { commitCheckout } from "../../checkout.mjs";
import { host, visit } from "./support.mjs";

const folder = mkdtempSync(join(tmpdir(), "kinemesh-"));
after(() => rmSync(folder, { recursive: true }));

const call = (cwd, program, ...words) =>
  execFileSync(program, words, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] }).trim();

const DROP = `
  const world = new K.World();
  const scene = new THREE.Scene();
  for (const mass of [0, 1]) {
    const box = new THREE.Mesh(new THREE.BoxGeometry());
    box.position.y = 3 * mass;
    box.userData.physics = { mass };
    scene.add(box);
  }
  world.use(new K.ScenePhysics()).addScene(scene);
  for (let i = 0; i < 120; i++) world.update(1 / 60);
  const hit = new K.Raycaster({ scene }).set(new THREE.Vector3(0, 9, 0.1), new THREE.Vector3(0, -1, 0)).closestIntersection();
  const answer = (hit?.point.y ?? 0).toFixed(2);
  world.dispose();`;
const IMPORTS = 'import * as K from "kinemesh"; import * as THREE from "three";';
const SHOW = (worker) => `${IMPORTS} ${DROP}
  new Worker(new URL("./${worker}", import.meta.url), { type: "module" }).onmessage = ({ data }) => (document.title = answer + " " + data);`;
const PAGE = '<!doctype html><link rel="icon" href="data:,">';

const FILES = {
  "package.json": '{"type": "module"}',
  "node.js": `${IMPORTS} ${DROP} console.log(answer);`,
  "typed.ts": `${IMPORTS} ${DROP} console.log(answer);
    export * as core from "kinemesh/core"; export * as query from "kinemesh/query";
    export * as level from "kinemesh/level"; export * as littlejs from "kinemesh/littlejs";`,
  "index.html": `${PAGE}<script type="module" src="/main.js"></script>`,
  "main.js": SHOW("worker.js"),
  "worker.js": `${IMPORTS} ${DROP} postMessage(answer);`,
  "plain.html": `${PAGE}<script type="importmap">{"imports": {"three": "/node_modules/three/build/three.module.js",
    "kinemesh": "/node_modules/kinemesh/dist/index.js"}}</script><script type="module" src="/plain.js"></script>`,
  "plain.js": SHOW("plain-worker.js"),
  "plain-worker.js": `import * as K from "/node_modules/kinemesh/dist/core.js";
    import * as THREE from "/node_modules/three/build/three.module.js"; K.useThree(THREE); ${DROP} postMessage(answer);`,
};

function install(name, ...packages) {
  const project = join(folder, name);
  mkdirSync(project);
  for (const [file, text] of Object.entries(FILES)) writeFileSync(join(project, file), text);
  call(project, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", ...packages);
  assert.equal(call(project, "node", "node.js"), "1.50");
  return project;
}

async function shows(t, origin, path) {
  const page = await visit(t, origin, path);
  await page.waitForFunction(() => document.title);
  assert.equal(await page.title(), "1.50 1.50");
}

test("the tarball runs with the oldest three: in Node, a plain page, a worker and Vite", async (t) => {
  const tarball = call(".", "npm", "pack", "--ignore-scripts", "--pack-destination", folder).split("\n").at(-1);
  const root = install("tarball", join(folder, tarball), "three@0.166.0", "@types/three@0.166.0");
  call(
    root,
    "node",
    resolve("node_modules/typescript/bin/tsc"),
    "--noEmit",
    "--strict",
    "--module",
    "nodenext",
    "typed.ts",
  );
  await t.test("no link in its pages is dead", () => {
    const installed = join(root, "node_modules/kinemesh");
    for (const page of readdirSync(installed, { recursive: true }).filter((name) => name.endsWith(".md")))
      for (const [, path] of readFileSync(join(installed, page), "utf8").matchAll(/\]\((?!http)([^)#]+)/g))
        assert.ok(existsSync(join(installed, dirname(page), path)), `${page}: ${path}`);
  });
  await t.test("with an import map", async (each) => shows(each, await host(each, { "/": root }), "/plain.html"));
  await t.test("built by Vite", async (each) => {
    await build({ root, logLevel: "error" });
    await shows(each, await host(each, { "/": join(root, "dist") }), "/");
  });
  await t.test("served by Vite", async (each) => {
    const server = await (
      await createServer({ root, logLevel: "error", server: { host: "127.0.0.1", port: 0 } })
    ).listen();
    try {
      await shows(each, server.resolvedUrls.local[0].slice(0, -1), "/");
    } finally {
      each.after(() => server.close());
    }
  });
});

const slow = { skip: !process.env.KINEMESH_SLOW && "`make git-url` runs it" };

test("a git URL builds it and runs, with no compiler, sudo or package manager on the PATH", slow, (t) => {
  const url = `git+file://${commitCheckout(join(folder, "repository"))}`;
  const [programs, path] = [join(folder, "bin"), process.env.PATH];
  mkdirSync(programs);
  for (const name of ["node", "npm", "git", "sh", "sed", "basename", "uname"])
    symlinkSync(call(".", "sh", "-c", `command -v ${name}`), join(programs, name));
  process.env.PATH = programs;
  t.after(() => (process.env.PATH = path));
  install("git", url);
});
