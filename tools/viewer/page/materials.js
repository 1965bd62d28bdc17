// Surfaces that make motion easy to read: boxes have edges, round shapes have quarters that show
// their spin, and scenery has a grid.

import { DoubleSide, FrontSide, MeshLambertMaterial } from "three";

/** @typedef {"body" | "scenery" | "sensor"} Layer */

const VARYINGS =
  "varying vec3 vLocal; varying vec3 vHalf; varying vec3 vFacing; varying vec3 vNormalInWorld;\n";

const VERTEX = `
  vHalf = vec3(length(instanceMatrix[0].xyz), length(instanceMatrix[1].xyz),
               length(instanceMatrix[2].xyz));
  vLocal = position * vHalf;
  vFacing = normal;
  vNormalInWorld = mat3(instanceMatrix) * (normal / (vHalf * vHalf));`;

// In pixels, along the two axes that lie in the face.
const EDGES = `{
  vec3 gap = (vHalf - abs(vLocal)) / max(fwidth(vLocal), 1e-9) + 1e6 * step(0.5, abs(vFacing));
  diffuseColor.rgb *= mix(0.5, 1.0, smoothstep(0.2, 1.3, min(gap.x, min(gap.y, gap.z))));
}`;

const QUARTERS = "diffuseColor.rgb *= vLocal.x * vLocal.z > 0.0 ? 1.0 : 0.72;";

// On what faces upwards, across the two of its own axes that lie most nearly in the surface. Lines
// fade out where they would crowd together.
const GRID = `{
  vec3 facing = abs(vFacing);
  vec3 cell = vLocal / gridSpacing;
  vec3 pixel = max(fwidth(cell), 1e-9);
  vec3 line = (1.0 - smoothstep(0.0, 1.0, abs(fract(cell - 0.5) - 0.5) / pixel)) *
              (1.0 - smoothstep(0.05, 0.3, pixel)) * step(facing + 1e-4, max(facing.yzx, facing.zxy));
  float upwards = step(0.5, dot(normalize(vNormalInWorld), worldUp));
  diffuseColor.rgb *= 1.0 - 0.2 * max(line.x, max(line.y, line.z)) * upwards;
}`;

/**
 * @param {import("./geometry.js").Finish} finish
 * @param {Layer} layer
 * @param {number} gridSpacing
 * @param {import("three").Vector3} up
 */
export function makeMaterial(finish, layer, gridSpacing, up) {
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
    shader.uniforms.worldUp = { value: up };
    shader.vertexShader =
      VARYINGS + shader.vertexShader.replace("#include <begin_vertex>", `$&${VERTEX}`);
    shader.fragmentShader = `${VARYINGS}uniform float gridSpacing; uniform vec3 worldUp;\n${shader.fragmentShader.replace("#include <color_fragment>", `$&\n${marking}`)}`;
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
