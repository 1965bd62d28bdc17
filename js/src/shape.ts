import { callFor, callForBytes, callForList, put, putList } from "./calls.js";
import {
  array,
  type Codec,
  float,
  integer,
  isList,
  number,
  uint8,
  uint16,
  uint32,
} from "./codec.js";
import * as layout from "./definition_layouts.js";
import type { ChildShape, GridRegion, Material, Some, Vec3Like } from "./definitions.js";
import { refuse } from "./error.js";
import { shapeInfo } from "./report_layouts.js";
import type { ShapeInfo } from "./reports.js";
import { addressOf, Owned, Resource } from "./resource.js";
import { scratch } from "./scratch.js";

/** Three numbers for each, as in a three.js geometry's arrays, or a list of points. */
export type Points = ArrayLike<number> | readonly Vec3Like[];
/** Three indices for each, counter-clockwise seen from outside. */
export type Triangles = ArrayLike<number> | readonly ArrayLike<number>[];

const triangle = array(uint32, 3);
const MAX_COUNT = 2 ** 31 - 1;

/** Returns the address and the number of the triples, in a list that is flat or nested. */
function putTriples(one: Codec<unknown>, three: Codec<unknown>, list: unknown, field: string) {
  if (!isList(list) || typeof list[0] !== "number") return putList(three, list, field);
  if (list.length % 3 !== 0) refuse("three numbers for each item", list, field);
  return [putList(one, list, field)[0], list.length / 3];
}

/** C takes no length for a grid's list. */
function putGrid(codec: Codec<unknown>, list: unknown, count: number, field: string): number {
  if (!isList(list) || list.length !== count) refuse(`a list of ${count}`, list, field);
  return putList(codec, list, field)[0];
}

/** Takes over a shape that C has handed out. */
export let adoptShape: (address: number) => Shape;

/**
 * An immutable shape, which any number of bodies and worlds can share. They keep their own hold on
 * it, so you may dispose of yours at any time.
 */
export class Shape extends Resource {
  static {
    adoptShape = (address) => new Shape(new Owned("shape", address));
  }

  private constructor(record: Owned) {
    super(record);
  }

  static #make(name: string, parameters: () => number[]): Shape {
    return adoptShape(callFor(`shape_${name}`, uint32, (shape) => [...parameters(), shape]));
  }

  static #round(name: string, radius: number, halfHeight: number): Shape {
    return Shape.#make(name, () => [number(radius, "radius"), number(halfHeight, "halfHeight")]);
  }

  static sphere(radius: number): Shape {
    return Shape.#make("sphere", () => [number(radius, "radius")]);
  }

  static box(halfExtents: Vec3Like): Shape {
    return Shape.#make("box", () => [put(layout.vec3, halfExtents, "halfExtents")]);
  }

  /** Along Y. `halfHeight` is that of the straight part. */
  static capsule(radius: number, halfHeight: number): Shape {
    return Shape.#round("capsule", radius, halfHeight);
  }

  /** Along Y. */
  static cylinder(radius: number, halfHeight: number): Shape {
    return Shape.#round("cylinder", radius, halfHeight);
  }

  /** A hull along Y, with its tip at the top. */
  static cone(radius: number, halfHeight: number): Shape {
    return Shape.#round("cone", radius, halfHeight);
  }

  /** A hull along Y, whose ends are centred at ±halfHeight. */
  static taperedCapsule(bottomRadius: number, topRadius: number, halfHeight: number): Shape {
    return Shape.#make("tapered_capsule", () => [
      number(bottomRadius, "bottomRadius"),
      number(topRadius, "topRadius"),
      number(halfHeight, "halfHeight"),
    ]);
  }

  /** The convex hull of any cloud of points that has a volume. */
  static hull(points: Points): Shape {
    return Shape.#make("hull", () => putTriples(float, layout.vec3, points, "points"));
  }

  /** Convex children, fixed together. */
  static compound(children: readonly (Some<ChildShape> & { shape: Shape })[]): Shape {
    return Shape.#make("compound_of", () => {
      const child = layout.fresh("child_shape", layout.childShape);
      const [items, count] = putList(child, children, "children");
      return [items, child.size, count];
    });
  }

  /** A surface, for a static or kinematic body. */
  static mesh(vertices: Points, triangles: Triangles): Shape {
    return Shape.#make("mesh", () => [
      ...putTriples(float, layout.vec3, vertices, "vertices"),
      ...putTriples(uint32, triangle, triangles, "triangles"),
    ]);
  }

  /** `heights[i * countZ + k]` stands i cells along X and k along Z. The grid is centred. */
  static heightField(
    heights: ArrayLike<number>,
    countX: number,
    countZ: number,
    cell: number,
  ): Shape {
    const count = integer(countX, 0, MAX_COUNT, "countX") * integer(countZ, 0, MAX_COUNT, "countZ");
    return Shape.#make("height_field", () => [
      putGrid(float, heights, count, "heights"),
      countX,
      countZ,
      number(cell, "cell"),
    ]);
  }

  get #address(): number {
    return addressOf("shape", this);
  }

  /** A copy that is stretched along its own axes. */
  scaled(factors: Vec3Like): Shape {
    return Shape.#make("scaled", () => [this.#address, put(layout.vec3, factors, "factors")]);
  }

  /** A copy of a mesh or height field, with an index into `materials` for each triangle or cell. */
  withMaterials(materials: Some<Material[]>, indices: ArrayLike<number>): Shape {
    return Shape.#make("with_materials", () => [
      this.#address,
      ...putList(layout.material, materials, "materials"),
      ...putList(uint16, indices, "indices"),
    ]);
  }

  /** A copy of a height field, with other heights in the region. */
  withHeights(region: Some<GridRegion>, heights: ArrayLike<number>): Shape {
    return this.#withRegion("heights", region, float, heights);
  }

  /** A copy of a height field, with holes in just those of the region's cells that have a 1. */
  withHoles(region: Some<GridRegion>, holes: ArrayLike<number>): Shape {
    return this.#withRegion("holes", region, uint8, holes);
  }

  #withRegion(name: string, region: unknown, codec: Codec<number>, list: unknown): Shape {
    return Shape.#make(`with_${name}`, () => {
      const address = put(layout.gridRegion, region, "region");
      const { countX, countZ } = layout.gridRegion.read(address);
      return [this.#address, address, putGrid(codec, list, countX * countZ, name)];
    });
  }

  describe(): ShapeInfo {
    return callFor("shape_describe", shapeInfo, (at) => [this.#address, at, shapeInfo.size]);
  }

  /** Of a hull, mesh or height field, for drawing: three numbers for each. */
  vertices(): Float32Array<ArrayBuffer> {
    const size = layout.vec3.size;
    return new Float32Array(
      callForBytes("shape_vertices", size, (...list) => [this.#address, ...list]),
    );
  }

  triangles(): Uint32Array<ArrayBuffer> {
    const size = triangle.size;
    return new Uint32Array(
      callForBytes("shape_triangles", size, (...list) => [this.#address, ...list]),
    );
  }

  /** Of a compound. */
  children(): ChildShape[] {
    const children = callForList("shape_child_properties", layout.childShape, (items, ...rest) => [
      this.#address,
      items,
      layout.childShape.size,
      ...rest,
    ]);
    const shapes = callForList("shape_children", uint32, (items, capacity, count) => [
      this.#address,
      items,
      scratch(layout.pose.size * capacity),
      capacity,
      count,
    ]);
    return children.map((child, i) => ({ ...child, shape: adoptShape(shapes[i] as number) }));
  }
}
