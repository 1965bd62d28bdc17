// Draws the bodies, each in the colour of its island.

import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

const SKY = 0xdde8f0;
const ASLEEP = 0x9aa3ab;
/** Steps of this round the colour wheel keep any few hues far apart. */
const GOLDEN_RATIO = 0.618;

export class View {
  #renderer;
  #scene = new THREE.Scene();
  #camera = new THREE.PerspectiveCamera(40, 1, 0.5, 600);
  /** Cubes and balls, by their bodies' user data. */
  #meshes;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {number} capacity
   */
  constructor(canvas, capacity) {
    this.canvas = canvas;
    this.#renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.#renderer.shadowMap.enabled = true;
    this.#scene.background = new THREE.Color(SKY);
    this.#scene.fog = new THREE.Fog(SKY, 70, 190);

    const sun = new THREE.DirectionalLight(0xffffff, 2);
    sun.position.set(15, 40, 25);
    sun.castShadow = true;
    sun.shadow.mapSize.set(1024, 1024);
    Object.assign(sun.shadow.camera, { left: -25, right: 25, bottom: -25, top: 25 });
    const ground = new THREE.Mesh(
      new THREE.PlaneGeometry(400, 400).rotateX(-Math.PI / 2),
      new THREE.MeshLambertMaterial({ color: 0xe9e4d8 }),
    );
    ground.receiveShadow = true;
    this.#meshes = [new THREE.BoxGeometry(0.98, 0.98, 0.98), new THREE.SphereGeometry(0.5)].map(
      (geometry) => {
        const mesh = new THREE.InstancedMesh(geometry, new THREE.MeshLambertMaterial(), capacity);
        mesh.setColorAt(0, new THREE.Color());
        return Object.assign(mesh, { castShadow: true, frustumCulled: false });
      },
    );
    this.#scene.add(
      sun,
      new THREE.HemisphereLight(0xffffff, 0x667788, 1.5),
      ground,
      ...this.#meshes,
    );

    this.#camera.position.set(2, 10, 32);
    const controls = new OrbitControls(this.#camera, canvas);
    Object.assign(controls, { maxPolarAngle: 1.55, minDistance: 5, maxDistance: 90 });
    controls.target.set(0, 2.5, 0);
    controls.update();
    addEventListener("resize", () => this.#fit());
    this.#fit();
  }

  #fit() {
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.#renderer.setSize(innerWidth, innerHeight, false);
    this.#camera.aspect = innerWidth / innerHeight;
    this.#camera.zoom = Math.min(1, this.#camera.aspect);
    this.#camera.updateProjectionMatrix();
  }

  /**
   * From the camera, through a point of the screen. Each coordinate is from -1 to 1.
   * @param {number} right
   * @param {number} up
   */
  rayAt(right, up) {
    const caster = new THREE.Raycaster();
    caster.setFromCamera(new THREE.Vector2(right, up), this.#camera);
    return caster.ray;
  }

  /** @param {import("skerry").BodyState[]} states */
  draw(states) {
    const place = new THREE.Object3D();
    const color = new THREE.Color();
    // Islands are renumbered from step to step, so each takes its hue from its oldest body.
    /** @type {Map<number, number>} */
    const oldest = new Map();
    for (const mesh of this.#meshes) mesh.count = 0;
    for (const [i, { position, rotation, island, asleep, userData }] of states.entries()) {
      if (!oldest.has(island)) oldest.set(island, i);
      const hue = ((oldest.get(island) ?? 0) * GOLDEN_RATIO) % 1;
      const mesh = this.#meshes[Number(userData)];
      place.position.copy(position);
      place.quaternion.set(rotation.x, rotation.y, rotation.z, rotation.w);
      place.updateMatrix();
      mesh.setMatrixAt(mesh.count, place.matrix);
      mesh.setColorAt(mesh.count++, asleep ? color.set(ASLEEP) : color.setHSL(hue, 0.85, 0.4));
    }
    for (const mesh of this.#meshes) {
      mesh.instanceMatrix.needsUpdate = true;
      if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
    }
    this.#renderer.render(this.#scene, this.#camera);
  }
}
