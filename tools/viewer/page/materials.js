// Surfaces that make motion easy to read: boxes have edges, round shapes have quarters that show
// their spin, and scenery has a grid.

import { DoubleSide, FrontSide, MeshLambertMaterial } from "three";

/** @typedef {"body" | "scenery" | "sensor"} Layer */

const VARYINGS = "varying vec3 vLocal; varying vec3 vHalf; varying vec3 vFacing;\n";

const VERTEX = `
  vHalf = vec3(length(instanceMatrix[0].xyz), length(instanceMatrix[1].xyz),
               length(instanceMatrix[2].xyz));
  vLocal = position * vHalf;
  vFacing = normal;`;

// In pixels, along the two axes that lie in the face.
const EDGES = `{
  vec3 gap = (vHalf - abs(vLocal)) / max(fwidth(vLocal), 1e-9) + 1e6 * step(0.5, abs(vFacing));
  diffuseColor.rgb *= mix(0.5, 1.0, smoothstep(0.2, 1.3, min(gap.x, min(gap.y, gap.z))));
}`;

const QUARTERS = "diffuseColor.rgb *= vLocal.x * vLocal.z > 0.0 ? 1.0 : 0.72;";

// Lines fade out where they would crowd together.
const GRID = `{
  vec2 cell = vLocal.xz / gridSpacing;
  vec2 pixel = max(fwidth(cell), 1e-9);
  vec2 line = (1.0 - smoothstep(0.0, 1.0, abs(fract(cell - 0.5) - 0.5) / pixel)) *
              (1.0 - smoothstep(0.05, 0.3, pixel));
  diffuseColor.rgb *= 1.0 - 0.2 * max(line.x, line.y) * step(0.5, vFacing.y);
}`;

/**
 * @param {import("./geometry.js").Finish} finish
 * @param {Layer} layer
 * @param {number} gridSpacing
 */
export function makeMaterial(finish, layer, gridSpacing) {
  const material = new MeshLambertMaterial({
    flatShading: finish === "faceted" || finish === "surface",
    side: finish === "surface" ? DoubleSide : FrontSide,
  });
  const marking = [
    finish === "box" ? EDGES : "",
    layer === "body" && finish === "round" ? QUARTERS : "",
    layer === "scenery" ? GRID : "",
  ].join("\n");
  material.customProgramCacheKey = () => marking;
  material.onBeforeCompile = (shader) => {
    shader.uniforms.gridSpacing = { value: gridSpacing };
    shader.vertexShader =
      VARYINGS + shader.vertexShader.replace("#include <begin_vertex>", `$&${VERTEX}`);
    shader.fragmentShader = `${VARYINGS}uniform float gridSpacing;\n${shader.fragmentShader.replace("#include <color_fragment>", `$&\n${marking}`)}`;
  };
  setTranslucent(material, layer === "sensor");
  return material;
}

/**
 * @param {import("three").Material} material
 * @param {boolean} translucent
 */
export function setTranslucent(material, translucent) {
  if (material.transparent === translucent) return;
  material.transparent = translucent;
  material.opacity = translucent ? 0.25 : 1;
  material.depthWrite = !translucent;
  material.needsUpdate = true;
}
