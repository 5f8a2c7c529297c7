// A page that is hard on the package: it declares no charset, allows only `wasm-unsafe-eval`, and uses a classic script.
// It loads kinemesh/query and then the whole package, and posts what it finds.
import { createServer } from "node:http";
import { resolve } from "node:path";

import { build } from "vite";

const SOURCE = `
  import { Player } from ${JSON.stringify(resolve("dist/query/index.js"))};
  import { Raycaster, ScenePhysics, World } from ${JSON.stringify(resolve("dist/index.js"))};
  import { BoxGeometry, Mesh, Scene } from "three";
  const [scene, world] = [new Scene(), new World()];
  for (const mass of [0, 1]) scene.add(Object.assign(new Mesh(new BoxGeometry()), { userData: { physics: { mass } } }).translateY(3 * mass));
  world.use(new ScenePhysics()).addScene(scene);
  for (let i = 0; i < 120; i++) world.step();
  const player = new Player({ scene, position: { x: 0, y: 2, z: 0 } });
  for (let i = 0; i < 60; i++) player.move({ x: 0, y: 0, z: 0 }, 1 / 60);
  const hit = new Raycaster({ scene }).set({ x: 0, y: 9, z: 0.1 }, { x: 0, y: -1, z: 0 }).closestIntersection();
  globalThis.result = [hit.point.y.toFixed(2), player.position.y.toFixed(2), world.hash].join(" ");
  globalThis.document && fetch("/result", { method: "POST", body: document.characterSet + " " + result });`;

/** Serves the page until the test ends. `result` is what it posts, and `expected` what the same script gives in Node. */
export async function serveStrictPage(t) {
  const entry = {
    name: "entry",
    resolveId: (id) => (id === "entry" ? id : null),
    load: (id) => (id === "entry" ? SOURCE : null),
  };
  const { output } = await build({
    configFile: false,
    logLevel: "error",
    plugins: [entry],
    build: { write: false, rollupOptions: { input: "entry", output: { format: "iife" } } },
  });
  const [{ code }] = output;
  (0, eval)(code);

  let report;
  const result = new Promise((done) => (report = done));
  const server = createServer(async (request, response) => {
    const isScript = request.url === "/main.js";
    if (request.method === "POST") report((await request.toArray()).join(""));
    response.writeHead(200, {
      "Content-Type": isScript ? "text/javascript" : "text/html",
      "Content-Security-Policy": "default-src 'self'; img-src data:; script-src 'self' 'wasm-unsafe-eval'",
    });
    response.end(isScript ? code : '<!doctype html><link rel="icon" href="data:,"><script src="/main.js"></script>');
  });
  await new Promise((done) => server.listen(0, "127.0.0.1", done));
  t.after(() => server.close().closeAllConnections());
  return { origin: `http://127.0.0.1:${server.address().port}`, result, expected: `windows-1252 ${globalThis.result}` };
}
