// The viewer under Xvfb, driven by xdotool. Screenshots go to build/screenshots.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync } from "node:fs";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { isBlue, isGreen, isRed, readPng } from "../cli/png.mjs";
import { folder, near, save } from "../cli/support.mjs";

const program = process.env.KINEMESH ?? "build/kinemesh";
const server = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "640x400x24", "-nolisten", "tcp", "-noreset"], {
  stdio: ["ignore", "pipe", "ignore"],
});
const env = { ...process.env, DISPLAY: `:${String(await once(server.stdout, "data")).trim()}`, SDL_VIDEODRIVER: "x11" };
after(() => server.kill());

const send = (words) => execFileSync("xdotool", words.split(" "), { env });
const box = (pos, scale, properties) => ({ type: "Box", pos, scale, properties });
const floor = box([0, -0.5, 0], [40, 1, 40], { color: "#cccccc" });
const crate = (color) => box([0, 1, 0], [2, 2, 2], { color, physics: { mass: 5 } });

async function open(t, objects) {
  const [file, shot] = [save({ littlejs3D: 1, objects }, "level.json"), `${folder}/shot.png`];
  const child = spawn(program, ["view", file, "--size", "640x400", "--from", "0,5,10", "--to", "0,1,0", "-o", shot], {
    env,
  });
  t.after(() => child.kill("SIGKILL"));
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  const hear = async (pattern) => {
    for (let waited = 0; !pattern.test(output); waited += 20) {
      assert.ok(waited < 60000 && child.exitCode === null, `${pattern} is not in: ${output}`);
      await sleep(20);
    }
    const match = pattern.exec(output);
    output = output.slice(match.index + match[0].length);
    return match;
  };
  const look = async (name) => {
    send("key F12");
    const [, eye, step] = await hear(/Saved .*, from (\S+) at step (\d+)\./);
    mkdirSync("build/screenshots", { recursive: true });
    if (name) copyFileSync(shot, `build/screenshots/view-${name}.png`);
    return { ...readPng(shot), eye: eye.split(",").map(Number), step: Number(step) };
  };
  const until = async (holds, name) => {
    for (let tries = 0; tries < 300; tries++) {
      const seen = await look(name);
      if (holds(seen)) return seen;
    }
    assert.fail(`it never came to ${holds}`);
  };
  await hear(/Bodies: 2/);
  send("search --sync --name Kinemesh windowfocus --sync mousemove 600 380");
  return { child, hear, look, until };
}

test("with no display it says so, and points to render", () => {
  const done = spawnSync(program, ["view", "examples/playground.gltf"], {
    env: { PATH: process.env.PATH },
    encoding: "utf8",
  });
  assert.equal(done.status, 1);
  assert.match(done.stderr, /no display.*kinemesh render/);
});

test("it pauses, steps, explains, toggles, throws and resets", async (t) => {
  const { child, hear, look, until } = await open(t, [floor, crate("#ff0000")]);
  const asleep = await until((seen) => seen.count(isBlue) > 100, "asleep");
  assert.ok(isRed(...asleep.at(320, 210)));
  send("key p");
  const { step } = await look();
  send("key n key n key c");
  const plain = await look();
  assert.deepEqual([plain.step, plain.count(isBlue)], [step + 2, 0]);
  send("key k");
  assert.ok((await look()).count(isRed) > plain.count(isRed));

  send("key k key c key p mousemove 320 210 mousedown 1");
  await hear(/Box\[1\]: dynamic, box\. The mesh is a box\./);
  send("mousemove 200 130");
  const held = await until((seen) => isRed(...seen.at(200, 130)) && !isRed(...seen.at(330, 230)), "held");
  assert.ok(held.count(isGreen) > 100);
  send("mouseup 1");
  await until((seen) => !isRed(...seen.at(200, 110)) && seen.step > held.step + 60);

  send("key p key r");
  const reset = await look();
  assert.ok(reset.step === 0 && isRed(...reset.at(320, 210)));
  send("key Escape");
  assert.deepEqual(await once(child, "exit"), [0, null]);
});

test("it orbits and zooms, and walks and jumps as the player", async (t) => {
  const { look, until } = await open(t, [floor, box([0, 2, -8], [40, 4, 1], { color: "#ff0000" })]);
  const reach = ({ eye: [x, y, z] }) => Math.hypot(x, y - 1, z);
  send("mousemove 500 350 mousedown 1 sleep 0.1 mousemove 460 350 sleep 0.1 mouseup 1");
  const turned = await look();
  near([reach(turned), Math.atan2(turned.eye[0], turned.eye[2])], [Math.hypot(4, 10), 0.2], 0.01);
  send("click 4");
  near([reach(await look())], [0.85 * Math.hypot(4, 10)], 0.01);

  send("key Tab keydown w");
  await until(({ eye }) => Math.abs(eye[2] + 7.2) < 0.01 && Math.abs(eye[1] - 1.65) < 0.01, "walking");
  send("keyup w");
  await until(({ eye }) => (send("key space"), eye[1] > 2));
  send("key Tab");
  near([reach(await look())], [0.85 * Math.hypot(4, 10)], 0.01);
});

test("it reloads a file that changes, and keeps the scene if the new one is broken", async (t) => {
  const { hear, look } = await open(t, [floor, crate("#ff0000")]);
  save('{"littlejs3D": 1, "objects": [', "level.json");
  await hear(/error.*truncated/);
  assert.ok(isRed(...(await look("broken")).at(320, 210)));
  save({ littlejs3D: 1, objects: [floor, crate("#00ff00"), box([5, 1, 0], [1, 1, 1])] }, "level.json");
  await hear(/Reloaded. Bodies: 3/);
  assert.ok(isGreen(...(await look()).at(320, 210)));
});
