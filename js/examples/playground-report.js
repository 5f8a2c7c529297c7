// What the playground's panel says about a model: its status, its problems and its warnings. All of it is set as text.
import { nameOf } from "./playground-bodies.js";

const element = (id) => document.getElementById(id);
const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

function fillSection(id, title, messages) {
  const items = document.createDocumentFragment();
  for (const textContent of messages) items.append(Object.assign(document.createElement("li"), { textContent }));
  element(id).querySelector("summary").textContent = title;
  element(id).querySelector("ul").replaceChildren(items);
}

/**
 * Says what a model has, and what is wrong with it.
 * @param {import("./playground-run.js").Run} run A run that was checked.
 */
export function report({ model, bodies, findings: { seconds, problems }, warnings }) {
  element("status").textContent = `${model.name}: ${counted(bodies.length, "body", "bodies")}`;
  const found = problems.length > 0 ? counted(problems.length, "problem") : "no problems";
  const lines = problems.map((problem) => `${problem.object ? nameOf(problem) : "The scene"}: ${problem.message}`);
  fillSection("problems", `Check found ${found} in ${seconds} s`, lines);
  fillSection("warnings", counted(warnings.size, "warning"), warnings);
  element("problems").hidden = false;
  element("warnings").hidden = warnings.size === 0;
}

/**
 * Says why some files were not opened.
 * @param {string} message It is empty to take the last one away.
 */
export function reportRefusal(message) {
  element("refusal").textContent = message;
  if (message) element("refusal").scrollIntoView({ block: "nearest" });
}

/**
 * Says how many bodies were stopped for going too far.
 * @param {number} count
 */
export function reportStopped(count) {
  const text = count > 0 ? `Stopped ${counted(count, "body", "bodies")} that went far from the model.` : "";
  if (element("stopped").textContent !== text) element("stopped").textContent = text;
}
