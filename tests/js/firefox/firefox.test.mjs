// The package in Firefox, which needs no driver: the page posts its result.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";

import { serveStrictPage } from "../strict-page.mjs";
import { temporaryTree } from "../support.mjs";

test("Firefox gives the same bits as Node, on a strict page", { timeout: 120000 }, async (t) => {
  const { origin, result, expected } = await serveStrictPage(t);
  // A proxy that is no proxy keeps Firefox's own requests on this machine. Loopback addresses bypass it.
  const settings = {
    "network.proxy.type": 1,
    "network.proxy.socks": "127.0.0.1",
    "network.proxy.socks_port": Number(new URL(origin).port),
    "network.proxy.socks_remote_dns": true,
    "network.proxy.failover_direct": false,
  };
  const lines = Object.entries(settings).map(
    (pair) => `user_pref(${pair.map((each) => JSON.stringify(each)).join(", ")});`,
  );
  const profile = temporaryTree(t, { "user.js": lines.join("\n") });
  const words = ["--headless", "--no-remote", "--profile", profile, origin];
  const firefox = spawn(process.env.FIREFOX ?? "firefox-esr", words, {
    stdio: "ignore",
    env: { ...process.env, HOME: profile },
  });
  try {
    assert.equal(await result, expected);
  } finally {
    firefox.kill();
    await once(firefox, "exit");
  }
});
