// Keeps the playground's bodies near their model: a floor catches what falls, and what still gets away is stopped.
import { Body, BoxCollider } from "kinemesh";
import * as THREE from "three";

import { radiusOf } from "./playground-bounds.js";

/** How far a body may go from its start, in radii of the model. */
const RANGE = 3;
/** The least thickness of the floor, in metres. */
const THINNEST = 1e-4;

const centreOf = (body) => body.centerOfMass.clone().applyQuaternion(body.quaternion).add(body.position);

/** The bodies that a chain of joints ties to the world, or to a body that is not dynamic. */
function tiedBodies(bodies) {
  const holds = (body) => body?.type !== "dynamic";
  const ends = (body) => [...body.fixtures].flatMap(({ bodyA, bodyB }) => [bodyA, bodyB]);
  const tied = new Set(bodies.filter((body) => !holds(body) && ends(body).some(holds)));
  for (const body of tied) for (const other of ends(body)) if (!holds(other)) tied.add(other);
  return tied;
}

export class Pen {
  /** How many bodies have been stopped. */
  stopped = 0;
  #starts = new Map();
  #range;

  /**
   * @param {import("kinemesh").World} world
   * @param {THREE.Box3} bounds The model's.
   */
  constructor(world, bounds) {
    const bodies = [...world.bodies];
    const radius = radiusOf(bounds);
    this.#range = RANGE * radius;
    for (const body of bodies) if (body.type !== "static") this.watch(body);

    const width = 2 * (RANGE + 1) * radius;
    const size = new THREE.Vector3(width, Math.max(radius / 20, THINNEST), width);
    const material = new THREE.MeshLambertMaterial({ color: 0xc3cedb, transparent: true, opacity: 0.6 });
    /** What is drawn of the floor. */
    this.object = new THREE.Mesh(new THREE.PlaneGeometry(width, width).rotateX(-Math.PI / 2), material);
    this.object.receiveShadow = true;
    // The gap keeps the floor from touching what lies on a flat floor of the model's own.
    const position = bounds.getCenter(this.object.position).setY(bounds.min.y - radius / 100);
    const slab = new BoxCollider({ size, position: new THREE.Vector3(0, -size.y / 2, 0), rollingResistance: 0.3 });
    const floor = world.addBody(new Body({ type: "static", position, colliders: [slab] }));
    // A pendulum may swing lower than anything starts.
    for (const body of tiedBodies(bodies)) floor.setPairCollides(body, false);
  }

  /**
   * Counts a body's range from where it is now.
   * @param {Body} body
   */
  watch(body) {
    this.#starts.set(body, centreOf(body));
  }

  /** Stops each body that has passed the end of its range, and puts it there. */
  update() {
    for (const [body, start] of this.#starts) {
      if (body.sleeping) continue;
      const travel = centreOf(body).sub(start);
      const excess = travel.length() - this.#range;
      if (excess <= 0) continue;
      body.position = body.position.clone().sub(travel.setLength(excess));
      body.enabled = false;
      this.#starts.delete(body);
      this.stopped++;
    }
  }
}
