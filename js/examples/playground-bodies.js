// The playground's list of bodies, which is searched and shown a page at a time.
const PAGE = 100;
const [list, search, count, more] = ["bodies", "search", "count", "more"].map((id) => document.getElementById(id));

let rows = [];
let picked = null;
let limit = PAGE;

/**
 * The name that the file gives the object of a body or a problem, with the number of an instance.
 * @param {{ object: import("three").Object3D, instance: number }} subject
 * @returns {string}
 */
export const nameOf = ({ object, instance }) =>
  `${object.userData.name || object.name || "Unnamed"}${object.isInstancedMesh ? ` #${instance}` : ""}`;

function describe(body) {
  const { type, colliders } = body;
  const reasons = new Set(colliders.map(({ shape, why }) => `${shape}. ${why}`));
  return { body, name: nameOf(body), details: `, ${type}: ${[...reasons].join(" ")}` };
}

// Names come from the file, so they are inserted as text and never as HTML.
function itemOf(row) {
  const item = document.createElement("li");
  item.append(Object.assign(document.createElement("b"), { textContent: row.name }), row.details);
  item.classList.toggle("picked", row === picked);
  return item;
}

function draw() {
  const wanted = search.value.trim().toLowerCase();
  const has = (text) => text.toLowerCase().includes(wanted);
  const named = rows.filter(({ name }) => has(name));
  const matches = [...named, ...rows.filter(({ name, details }) => !has(name) && has(name + details))];
  const page = matches.slice(0, limit);
  count.textContent = `${page.length} of ${matches.length}${wanted ? ` found, among ${rows.length}` : ""}`;
  more.hidden = page.length === matches.length;
  if (picked && !page.includes(picked)) page.unshift(picked);
  list.replaceChildren(...page.map(itemOf));
}

function drawFirstPage() {
  [picked, limit] = [null, PAGE];
  draw();
}
search.addEventListener("input", drawFirstPage);
more.addEventListener("click", () => {
  limit += PAGE;
  draw();
});

/**
 * Lists bodies in place of those that were listed.
 * @param {import("kinemesh").Body[]} bodies
 * @param {{ keepSearch?: boolean }} [options]
 */
export function listBodies(bodies, { keepSearch = false } = {}) {
  rows = bodies.map(describe);
  if (!keepSearch) search.value = "";
  drawFirstPage();
}

/**
 * Marks the row of the body that a ray has hit, and shows it even if the search or the paging leaves it out.
 * @param {import("kinemesh").MeshIntersection | null} hit
 */
export function pickBody(hit) {
  picked = null;
  for (let object = hit?.bone ?? hit?.object; object && !picked; object = object.parent)
    picked = rows.find(
      ({ body }) => body.object === object && (!object.isInstancedMesh || body.instance === hit.instanceId),
    );
  draw();
  list.querySelector(".picked")?.scrollIntoView({ block: "nearest" });
}
