// What the package costs an application: its download, many players and rays in a large scene, and building in slices.
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

import * as THREE from "three";
import { build } from "vite";

import * as K from "../../dist/index.js";
import { seeded } from "./scenes.mjs";

/** The gzipped kilobytes of all that some entry points export, bundled and minified without three. */
export async function bundledSize(...entries) {
  const paths = entries.map((entry) => fileURLToPath(new URL(`../../dist/${entry}`, import.meta.url)));
  const source = paths.map((path) => `export * from ${JSON.stringify(path)};`).join("");
  const { output } = await build({
    configFile: false,
    logLevel: "error",
    plugins: [
      {
        name: "entry",
        resolveId: (id) => (id === "entry" ? id : null),
        load: (id) => (id === "entry" ? source : null),
      },
    ],
    build: {
      write: false,
      rollupOptions: { input: "entry", external: ["three"], preserveEntrySignatures: "strict" },
    },
  });
  return gzipSync(output[0].code, { level: 9 }).length / 1000;
}

/** Returns a function that runs one frame of 11 players and 11 rays among 4,000 objects, of which 40 move. */
export function crowdedFrame(autoUpdate) {
  const [scene, random] = [new THREE.Scene(), seeded(9)];
  const geometries = [new THREE.BoxGeometry(), new THREE.SphereGeometry(0.5), new THREE.CylinderGeometry(0.5, 0.5)];
  scene.add(new THREE.Mesh(new THREE.BoxGeometry(400, 1, 400)).translateY(-0.5));
  const objects = Array.from({ length: 4000 }, (_, i) => new THREE.Mesh(geometries[i % 3].clone()));
  for (const object of objects)
    scene.add(object.translateX(random(-99, 99)).translateY(0.5).translateZ(random(-99, 99)));
  const players = Array.from(
    { length: 11 },
    (_, i) => new K.Player({ scene, autoUpdate, position: { x: 5 * i, y: 2, z: 0 } }),
  );
  const raycasters = players.map(() => new K.Raycaster({ scene, autoUpdate }));
  const heading = new THREE.Vector3();
  return (number) => {
    for (let i = 0; i < 40; i++) objects[i].rotation.y = number / 60;
    players.forEach((player, i) => {
      player.move(heading.setFromCylindricalCoords(5, i + number / 100, 0), 1 / 60);
      raycasters[i].set(player.position.clone().setY(0.5), heading).closestIntersection();
    });
  };
}

/** The milliseconds of each call that prepares a mesh of two million triangles, after the one that copies it. */
export function preparingTimes(options) {
  const geometry = new THREE.PlaneGeometry(100, 100, 1000, 1000);
  const { position } = geometry.attributes;
  for (let i = 0; i < position.count; i++) position.setZ(i, Math.sin(position.getX(i)) * Math.sin(position.getY(i)));
  const [mesh, cache, times] = [new THREE.Mesh(geometry), new K.TreeCache(), []];
  const timed = (work) => {
    const start = performance.now();
    const result = work();
    times.push(performance.now() - start);
    return result;
  };
  timed(() => new K.Raycaster().update(mesh));
  while (!timed(() => cache.prepare(mesh, options)));
  return { copying: times[0], calls: times.slice(1) };
}
