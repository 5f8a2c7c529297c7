// The library as another language sees it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";

import { samplesIn } from "./samples.mjs";

test("the Python example prints what the manual shows", () => {
  const [command, output] = samplesIn("text", "docs/other-languages.md")[0].code.trim().split("\n");
  const [, program, ...words] = command.split(" ");
  assert.equal(execFileSync(program, words, { encoding: "utf8" }).trim(), output);
});

test("every inline function has an exported equivalent", () => {
  const headers = readdirSync("include/kinemesh")
    .map((name) => readFileSync(`include/kinemesh/${name}`, "utf8"))
    .join("");
  const inlined = headers.match(/(?<=^static inline [^(]*)\bkm_\w+(?=\()/gm);
  assert.ok(inlined.includes("km_body_def_default"));
  for (const name of inlined) {
    const exported = name === "km_event_at" ? "km_event_get" : name.replace(/(_default)?$/, "_init");
    assert.ok(headers.includes(`KM_API km_status ${exported}(`), name);
  }
});
