// The React example in Chromium: as it is built, and under Vite's server with hot reloading.
import assert from "node:assert/strict";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";

import react from "@vitejs/plugin-react";
import { build, createServer } from "vite";

import { EXAMPLES, REACT_EXAMPLE } from "../../../js/examples/serve.mjs";
import { host, screenshot, visit } from "./support.mjs";

const says = (page, text) => page.getByRole("status").filter({ hasText: text }).waitFor();

test("crates land as they are mounted, and the player walks to the wall", async (t) => {
  await build(REACT_EXAMPLE);
  const page = await visit(t, await host(t, EXAMPLES), "/react/");
  await says(page, "Landings: 3.");
  await page.getByText("Add a crate").click();
  await says(page, "Landings: 4.");
  await screenshot(page, "react");
  await page.keyboard.down("KeyA");
  await says(page, /x = -[67]/);
});

test("a hot reload keeps the world and the player's place, and doubles no listener", async (t) => {
  const root = resolve("build/react-hot/react");
  rmSync(root, { recursive: true, force: true });
  cpSync(REACT_EXAMPLE.root, root, { recursive: true });
  cpSync("js/examples/style.css", `${root}/../style.css`);
  // A build in this process has left it as "production", in which an edit reloads the whole page.
  process.env.NODE_ENV = "development";
  const options = { ...REACT_EXAMPLE, root, plugins: [react()], server: { host: "127.0.0.1", port: 0 } };
  const server = await (await createServer(options)).listen();
  t.after(() => server.close());
  const page = await visit(t, server.resolvedUrls.local[0].slice(0, -1), "/");
  await says(page, "Landings: 3.");
  await page.keyboard.down("KeyA");
  await says(page, /x = -[67]/);
  await page.keyboard.up("KeyA");

  writeFileSync(`${root}/app.tsx`, readFileSync(`${root}/app.tsx`, "utf8").replace("Landings:", "Arrivals:"));
  await says(page, "Arrivals: 3.");
  await page.getByText("Add a crate").click();
  await says(page, "Arrivals: 4.");
  assert.match(await page.getByRole("status").textContent(), /x = -[67]/);
});
