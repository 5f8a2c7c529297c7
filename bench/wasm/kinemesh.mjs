// Runs the benchmark's scenes, character controller and rays on Kinemesh.
import * as THREE from "three";

import * as K from "../../dist/index.js";
import { HULL } from "./scenes.mjs";

const geometryOf = ({ positions, indices }) =>
  new THREE.BufferGeometry()
    .setAttribute("position", new THREE.BufferAttribute(positions, 3))
    .setIndex(new THREE.BufferAttribute(indices, 1));

export function sceneOf(level) {
  const [scene, material] = [new THREE.Scene(), new THREE.MeshBasicMaterial({ side: THREE.DoubleSide })];
  for (const object of level.objects) {
    const mesh = new THREE.Mesh(geometryOf(object), material);
    mesh.position.fromArray(object.at);
    scene.add(mesh);
  }
  scene.updateMatrixWorld();
  return scene;
}

export function simulate({ ground, bodies, joints = [] }) {
  const world = new K.World({ sleep: false });
  const floor = ground
    ? new K.MeshCollider({ geometry: geometryOf(ground) })
    : new K.BoxCollider({ size: { x: 200, y: 2, z: 200 }, position: { x: 0, y: -1, z: 0 } });
  world.addBody(new K.Body({ type: "static", colliders: [floor] }));
  const shapes = [
    new K.SphereCollider({ radius: 0.5 }),
    new K.BoxCollider({ size: { x: 1, y: 1, z: 1 } }),
    new K.CapsuleCollider({ radius: 0.3, length: 0.6 }),
    new K.ConvexCollider({ points: HULL }),
    new K.CylinderCollider({ radius: 0.5, height: 1 }),
  ];
  const made = bodies.map((body) =>
    world.addBody(
      new K.Body({ position: body, colliders: [body.limb ? new K.CapsuleCollider(body.limb) : shapes[body.shape]] }),
    ),
  );
  for (const { a, b, anchor, swing, twist } of joints) {
    const kind = twist
      ? {
          type: "ball",
          axis: { x: 0, y: 1, z: 0 },
          axes: { swing: { max: swing }, turnX: { min: -twist, max: twist } },
        }
      : { type: "hinge", min: 0, max: swing };
    world.addJoint(new K.Joint({ bodyA: made[a], bodyB: made[b], anchor, ...kind }));
  }
  return {
    step: () => world.step(),
    position: (i) => made[i].position,
    rotation: (i) => made[i].quaternion,
    free: () => world.dispose(),
  };
}

export function mover(scene, autoUpdate) {
  const player = new K.Player({ scene, position: { x: 0, y: 100, z: 0 }, autoUpdate });
  return {
    place(at) {
      new K.TreeCache().prepare(scene);
      player.position.copy(at);
    },
    move: (velocity) => player.move(velocity, 1 / 60),
    position: () => player.position,
    free: () => player.remove(),
  };
}

export function tracer(scene, rays) {
  const raycaster = new K.Raycaster({ scene });
  const batch = new K.RayBatch(rays.count);
  batch.origins.set(rays.origins);
  batch.directions.set(rays.directions);
  new K.TreeCache().prepare(scene);
  return () => (raycaster.castRays(batch), batch.distances);
}

export function frameTracer(scene) {
  const raycaster = new K.Raycaster({ scene });
  let batch;
  return (rays) => {
    batch ??= new K.RayBatch(rays.length);
    rays.forEach(({ origin, direction }, i) => {
      origin.toArray(batch.origins, 3 * i);
      direction.toArray(batch.directions, 3 * i);
    });
    raycaster.castRays(batch);
    return batch.distances;
  };
}
