// Serves the example pages to this machine alone: node js/examples/serve.mjs [PORT]
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".json": "application/json",
  ".wasm": "application/wasm",
};
const here = (path) => fileURLToPath(new URL(path, import.meta.url));

export const EXAMPLES = {
  "/kinemesh/": here("../../dist"),
  "/three/": here("../../node_modules/three"),
  "/react/": here("../../build/react-example"),
  "/samples/": here("../../examples"),
  "/": here("."),
};

/** React is published only for bundlers, so its page has to be built. */
export const REACT_EXAMPLE = {
  root: here("react"),
  base: "./",
  logLevel: "error",
  cacheDir: here("../../build/vite"),
  resolve: { alias: { "kinemesh/react": here("../../dist/react/index.js") } },
  build: { outDir: EXAMPLES["/react/"], emptyOutDir: true },
};

/** `folders` maps URL prefixes to folders. Resolves to the server once it is listening. */
export function serve(folders, port = 0) {
  const server = createServer(async (request, response) => {
    try {
      // URL parsing removes every "..", and the path is not decoded afterwards, so it cannot leave the folder.
      const path = new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html");
      const start = Object.keys(folders).find((key) => path.startsWith(key));
      const content = await readFile(join(folders[start], path.slice(start.length)));
      response.writeHead(200, { "Content-Type": TYPES[extname(path)] ?? "application/octet-stream" }).end(content);
    } catch {
      response.writeHead(404).end("Not found");
    }
  });
  return new Promise((resolve, reject) =>
    server.once("error", reject).listen(port, "127.0.0.1", () => resolve(server)),
  );
}

if (process.argv[1] === here("serve.mjs")) {
  await (await import("vite")).build(REACT_EXAMPLE);
  const server = await serve(EXAMPLES, Number(process.argv[2] ?? 8080)).catch(() => serve(EXAMPLES));
  console.log(`Open http://127.0.0.1:${server.address().port}/`);
}
