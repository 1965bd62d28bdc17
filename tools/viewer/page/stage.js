// The lights and the renderer.

import {
  Color,
  DirectionalLight,
  Fog,
  HemisphereLight,
  Scene,
  Vector3,
  WebGLRenderer,
} from "three";
import { blankContext, element, themeColor } from "./dom.js";

const SUN_DIRECTION = new Vector3(-0.45, 1, 0.55).normalize(); // Where Y is up.

export class Stage {
  scene = new Scene();
  #fog = new Fog(themeColor("sky"));
  #sun = new DirectionalLight("#fff6ea", 1.75);
  #size = "";
  #renderer;
  #camera;
  #radius;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {import("./camera.js").Camera} camera
   * @param {number} radius Of the action.
   */
  constructor(canvas, camera, radius) {
    const context = canvas.getContext("webgl2", { antialias: true });
    if (!context) throw new Error("it needs WebGL 2, which this browser lacks or has switched off");
    this.#camera = camera;
    this.#radius = radius;
    this.#renderer = new WebGLRenderer({ canvas, context });
    this.#renderer.shadowMap.enabled = true;
    this.scene.background = new Color(themeColor("sky"));
    this.scene.fog = this.#fog;
    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.setScalar(2048);
    this.#sun.shadow.radius = 2;
    const sky = new HemisphereLight("#f2f7ff", "#aab2be", 2.1);
    sky.position.copy(camera.lens.up);
    this.scene.add(this.#sun, this.#sun.target, sky);
  }

  render() {
    this.#resize();
    const { distance, lens } = this.#camera;
    lens.near = distance / 50;
    this.#fog.near = distance + 1.5 * this.#radius;
    this.#fog.far = lens.far = 3 * distance + 5 * this.#radius;
    lens.updateProjectionMatrix();
    this.#aimSun();
    this.#renderer.render(this.scene, lens);
    this.#drawAxes();
  }

  #resize() {
    const { clientWidth, clientHeight } = this.#renderer.domElement;
    const size = `${clientWidth} ${clientHeight} ${devicePixelRatio}`;
    if (size === this.#size) return;
    this.#size = size;
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.#renderer.setSize(clientWidth, clientHeight, false);
    this.#camera.fit();
  }

  /** Shadows are cast around what the camera looks at. */
  #aimSun() {
    const { target, distance, upright } = this.#camera;
    const { position, shadow } = this.#sun;
    const reach = Math.min(1.4 * this.#radius, 1.5 * distance);
    position
      .copy(SUN_DIRECTION)
      .applyQuaternion(upright)
      .multiplyScalar(2 * reach)
      .add(target);
    this.#sun.target.position.copy(target);
    shadow.normalBias = reach / 400;
    const sides = {
      left: -reach,
      right: reach,
      top: reach,
      bottom: -reach,
      near: 0,
      far: 6 * reach,
    };
    Object.assign(shadow.camera, sides).updateProjectionMatrix();
  }

  #drawAxes() {
    const canvas = element("axes", HTMLCanvasElement);
    const context = blankContext(canvas);
    const middle = canvas.clientWidth / 2;
    const toView = this.#camera.lens.quaternion.clone().invert();
    Object.assign(context, {
      font: "600 11px sans-serif",
      textAlign: "center",
      textBaseline: "middle",
    });
    context.fillStyle = context.strokeStyle = themeColor("faint");
    context.translate(middle, middle);
    for (const [axis, letter] of [..."xyz"].entries()) {
      const { x, y } = new Vector3().setComponent(axis, middle).applyQuaternion(toView);
      context.stroke(new Path2D(`M0 0L${0.6 * x} ${-0.6 * y}`));
      context.fillText(letter, 0.8 * x, -0.8 * y);
    }
  }
}
