// Example: simulates any model that is dropped on the page, and says why each body got its colliders.
import { Pointers } from "kinemesh";

import { compatibleClips } from "./playground-animation.js";
import { listBodies, pickBody } from "./playground-bodies.js";
import { follow, frame, track } from "./playground-camera.js";
import { readDroppedFiles, takeChosenFiles } from "./playground-files.js";
import { Refusal, disposeAssets, loadModel } from "./playground-load.js";
import { report, reportRefusal, reportStopped } from "./playground-report.js";
import { Run } from "./playground-run.js";
import { animate, camera, renderer, scene } from "./view.js";

const element = (id) => document.getElementById(id);
const pointers = new Pointers({ camera, domElement: renderer.domElement, entireScene: scene });

/** @type {Run | null} */
export let shown = null;
let clipChoices = [];
let openings = 0;

function replaceRun(run) {
  shown?.dispose();
  if (shown && shown.model !== run.model) disposeAssets(shown.model.root);
  shown = run;
}

function offerClips(clips, playing) {
  clipChoices = [
    ...(playing.length > 1 ? [{ label: `${playing.length} animations together`, clips: playing }] : []),
    ...clips.map((clip) => ({ label: clip.name, clips: [clip] })),
    { label: "No animation", clips: [] },
  ];
  element("clip").replaceChildren(...clipChoices.map(({ label }) => new Option(label)));
  element("clip").hidden = clips.length === 0;
}

// The new run is made before the old one goes, so a model that fails leaves the page as it was.
function show(model) {
  const playing = compatibleClips(model.clips);
  replaceRun(new Run(model, playing, { check: true }));
  offerClips(model.clips, playing);
  report(shown);
  listBodies(shown.bodies);
  frame(shown);
  element("controls").disabled = false;
}

function restart() {
  replaceRun(new Run(shown.model, clipChoices[element("clip").selectedIndex].clips));
  listBodies(shown.bodies, { keepSearch: true });
  track(shown);
}

// Of two openings that overlap, the later one counts.
async function open(files) {
  const opening = ++openings;
  let [model, refusal] = [null, ""];
  document.body.ariaBusy = "true";
  try {
    model = await loadModel(await files);
    if (opening === openings) show(model);
  } catch (error) {
    console.warn(error.cause ?? error);
    refusal = error instanceof Refusal ? error.message : `${model?.name ?? "That"} cannot be opened: ${error.message}`;
  }
  if (opening !== openings) return;
  reportRefusal(refusal);
  document.body.ariaBusy = "false";
}

async function fetchSample() {
  const file = new File([await (await fetch("/samples/playground.gltf")).blob()], "playground.gltf");
  return [{ path: file.name, file }];
}

/**
 * Moves the model and the camera on by one frame.
 * @param {number} seconds
 */
export function advance(seconds) {
  if (!shown) return;
  shown.update(seconds);
  follow(seconds);
  reportStopped(shown.pen.stopped);
  shown.lines.visible = element("lines").checked;
  if (shown.lines.visible) shown.lines.update();
}

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  if (event.dataTransfer.types.includes("Files")) open(readDroppedFiles(event.dataTransfer));
});
for (const [button, input] of [
  [element("choose-files"), element("file")],
  [element("choose-folder"), element("folder")],
]) {
  button.addEventListener("click", () => input.click());
  input.addEventListener("change", () => open(takeChosenFiles(input)));
}
element("again").addEventListener("click", restart);
element("clip").addEventListener("change", restart);
element("drop").addEventListener("click", () => shown.dropBalls());
element("fit").addEventListener("click", () => frame(shown));
renderer.domElement.addEventListener("click", () => {
  pointers.update();
  pickBody(pointers.pointer);
});

animate(advance);
await open(fetchSample());
