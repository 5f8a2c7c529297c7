// One run of a model in the playground: a copy of it in the scene, with its own world and animations.
import { DebugLines, ScenePhysics, World } from "kinemesh";
import * as THREE from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";

import { freeDynamicBodies, play } from "./playground-animation.js";
import { radiusOf, sweptBounds } from "./playground-bounds.js";
import { Refusal, disposeAssets } from "./playground-load.js";
import { Pen } from "./playground-pen.js";
import { paint, scene, shadowed } from "./view.js";

/** A model that is more than this many of its radii from the origin is moved there, since lines are drawn in floats. */
const FARTHEST = 100;
/** The page waits for `check`, so it looks ahead for less than 5 s where there are many dynamic bodies. */
const CHECKED_BODY_SECONDS = 2500;
/** The least radius of a dropped ball, in metres. */
const SMALLEST_BALL = 1e-4;

export class Run {
  /** All that the run draws. */
  object = new THREE.Group();
  /** @type {{ seconds: number, problems: import("kinemesh").Problem[] } | null} What `check` found, if it was asked for. */
  findings = null;
  #balls = new THREE.Group();
  #mixer;

  /**
   * @param {import("./playground-load.js").Model} model
   * @param {THREE.AnimationClip[]} clips Those of the model's to play.
   * @param {{ check?: boolean }} [options]
   */
  constructor(model, clips, { check = false } = {}) {
    this.model = model;
    this.warnings = new Set(model.warnings);
    this.copy = clone(model.root);
    this.copy.traverse((object) => {
      if (object.isMesh) shadowed(object);
      // The bounds that three.js culls these by do not follow their bodies.
      if (object.isSkinnedMesh || object.isInstancedMesh) object.frustumCulled = false;
    });
    this.#mixer = new THREE.AnimationMixer(this.copy);
    this.bounds = this.#place(clips);

    // The copy joins the scene before it has bodies, since a change of parent stops those that are kinematic.
    scene.add(this.object.add(this.copy));
    this.world = new World();
    try {
      this.#addBodies(clips);
      if (check) this.findings = this.#check();
      this.pen = new Pen(this.world, this.bounds);
    } catch (error) {
      this.object.removeFromParent();
      this.world.dispose();
      throw error;
    }
    this.lines = new DebugLines(this.world);
    this.object.add(this.#balls, this.pen.object, this.lines);
  }

  /** @param {number} passed The seconds since the last frame. */
  update(passed) {
    const seconds = this.world.limitFrame(passed);
    this.#mixer.update(seconds);
    this.world.update(seconds);
    this.pen.update();
  }

  /** Drops 20 balls from above the model. */
  dropBalls() {
    const radius = Math.max(radiusOf(this.bounds) / 50, SMALLEST_BALL);
    const [size, centre] = [this.bounds.getSize(new THREE.Vector3()), this.bounds.getCenter(new THREE.Vector3())];
    const [geometry, material] = [new THREE.SphereGeometry(radius), paint(0xd9480f)];
    for (let i = 0; i < 20; i++) {
      const ball = shadowed(new THREE.Mesh(geometry, material));
      ball.position.random().subScalar(0.5).multiply(size).multiplyScalar(0.6).add(centre);
      ball.position.y = this.bounds.max.y + (2 + i) * radius;
      this.#balls.add(ball);
      this.pen.watch(this.physics.addObject(ball, { type: "dynamic", rollingResistance: 0.05 }));
    }
  }

  /** Frees all that the run made. The model's geometry and materials stay, for its next run. */
  dispose() {
    this.object.removeFromParent();
    this.world.dispose();
    this.copy.traverse((object) => {
      object.skeleton?.dispose();
      if (object.isInstancedMesh || object.isLight) object.dispose();
    });
    for (const own of [this.#balls, this.pen.object, this.lines]) disposeAssets(own);
  }

  /** Puts the copy near the origin in its first pose, and returns the bounds of all its poses. */
  #place(clips) {
    play(this.#mixer, clips);
    const bounds = sweptBounds(this.#mixer, clips);
    play(this.#mixer, clips);
    const { name } = this.model;
    if (bounds.isEmpty()) throw new Refusal(`${name} has nothing to show: its scene has no meshes.`);
    const centre = bounds.getCenter(new THREE.Vector3());
    if (!Number.isFinite(centre.length())) throw new Refusal(`${name} has positions that are not finite numbers.`);
    if (centre.length() <= FARTHEST * radiusOf(bounds)) return bounds;
    this.copy.position.sub(centre);
    return bounds.translate(centre.negate());
  }

  #addBodies(clips) {
    this.physics = this.world.use(new ScenePhysics({ onWarning: (message) => this.warnings.add(message) }));
    this.physics.addScene(this.copy, { scenery: true });
    /** The model's bodies, without the floor and the balls. */
    this.bodies = [...this.world.bodies];
    const dynamic = new Set(this.bodies.filter(({ type }) => type === "dynamic").map(({ object }) => object));
    this.#mixer.stopAllAction();
    play(this.#mixer, freeDynamicBodies(clips, this.copy, dynamic));
  }

  #check() {
    const count = this.bodies.filter(({ type }) => type === "dynamic").length;
    const seconds = THREE.MathUtils.clamp(Math.floor(CHECKED_BODY_SECONDS / count), 1, 5);
    return { seconds, problems: this.physics.check({ root: this.copy, seconds }) };
  }
}
