"""Measures how deep bodies are in each other and in the ground."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product

from frames import Measure, Trace, percentile
from scene import Json, Scene, Terrain
from solids import Solid, solids_by_body
from vectors import (
    AXES,
    ORIGIN,
    UNTURNED,
    Triangle,
    Vector,
    add,
    cross,
    dot,
    rotate,
    subtract,
    unrotate,
)

PARALLEL = 1e-6  # The sine under which two edges give no separating axis.


def triangle_distance(point: Vector, triangle: Triangle) -> float:
    a, b, c = triangle
    normal = cross(subtract(b, a), subtract(c, a))
    edges = [
        (subtract(end, start), subtract(point, start)) for start, end in ((a, b), (b, c), (c, a))
    ]
    if all(dot(normal, cross(edge, arm)) >= 0 for edge, arm in edges):
        return abs(dot(normal, subtract(point, a))) / math.hypot(*normal)
    return min(
        math.hypot(*add(arm, edge, -min(1, max(0, dot(arm, edge) / dot(edge, edge)))))
        for edge, arm in edges
    )


def ball_depth(terrain: Terrain, centre: Vector, radius: float) -> float:
    """How far a ball, or a point, reaches under the terrain's triangles; zero if it is clear."""
    above = centre[1] - terrain.height(centre[0], centre[2])
    if above > 2 * radius:  # It is clear of any slope under 60 degrees.
        return 0
    near = terrain.triangles_near(centre, radius)
    distance = min((triangle_distance(centre, triangle) for triangle in near), default=abs(above))
    return max(0, radius - math.copysign(distance, above))


def terrain_depth(terrain: Terrain, solid: Solid, body: Json) -> float:
    """The deepest of the solid's points in the terrain, and of the terrain's vertices in it."""
    p, q = body["p"], body["q"]
    own = (ball_depth(terrain, add(p, rotate(q, at)), solid.radius) for at in solid.points)
    arms = (subtract(vertex, p) for vertex in terrain.vertices_near(p, solid.reach))
    inside = (solid.depth(unrotate(q, arm)) for arm in arms if math.hypot(*arm) < solid.reach)
    return max(*own, *inside, 0)


def in_terrain(scene: Scene, terrain: Terrain, steps: Sequence[int]) -> Measure:
    """The 99th percentile of how deep a body is in the terrain, over the bodies and those steps."""

    def measure(trace: Trace) -> float:
        solids = solids_by_body(scene)
        bodies = (item for step in steps for item in trace.at(step).items())
        return percentile([terrain_depth(terrain, solids[name], body) for name, body in bodies])

    return measure


@dataclass(frozen=True)
class Block:
    """A box in the world; or a ball, if it has a radius."""

    centre: Vector
    half: Vector
    axes: Sequence[Vector] = AXES
    radius: float = 0

    def extent(self, direction: Vector) -> float:
        (x, y, z), half = self.axes, self.half
        along = half[0] * abs(dot(x, direction)) + half[1] * abs(dot(y, direction))
        return along + half[2] * abs(dot(z, direction)) + self.radius


def blocks(shape: Json, p: Vector, q: Vector) -> list[Block]:
    """The parts of a box, a sphere, or a compound of them whose children are unrotated."""
    if shape["type"] == "compound":
        placed = ((child["shape"], rotate(q, child["position"])) for child in shape["children"])
        return [part for child, arm in placed for part in blocks(child, add(p, arm), q)]
    if shape["type"] == "sphere":
        return [Block(p, ORIGIN, radius=shape["radius"])]
    return [Block(p, shape["half_extents"], [rotate(q, axis) for axis in AXES])]


def overlap(a: Block, b: Block) -> float:
    """The shortest move that parts two blocks; zero if they are apart."""
    if a.radius:
        a, b = b, a
    between = subtract(b.centre, a.centre)
    if b.radius:
        beyond = [abs(dot(between, a.axes[i])) - a.half[i] for i in range(3)]
        distance = math.hypot(*(max(0, x) for x in beyond)) + min(0, max(beyond))
        return max(0, a.radius + b.radius - distance)
    least = math.inf
    for axis in separating_axes(a, b):
        if (length := math.hypot(*axis)) > PARALLEL:
            least = min(least, (a.extent(axis) + b.extent(axis) - abs(dot(between, axis))) / length)
            if least <= 0:
                return 0
    return least


def separating_axes(a: Block, b: Block) -> Iterator[Vector]:
    yield from (*a.axes, *b.axes)
    yield from (cross(u, v) for u in a.axes for v in b.axes)


def deepest_overlaps(bodies: list[list[Block]], statics: Sequence[Block]) -> list[float]:
    """For each body. Two bodies' parts are tried if their bounds share a cell of one metre."""
    parts = [(owner, part) for owner, body in enumerate(bodies) for part in body]
    cells = defaultdict(list)
    for index, (_, part) in enumerate(parts):
        bounds = zip(part.centre, map(part.extent, AXES), strict=True)
        for cell in product(*(range(math.floor(x - r), math.floor(x + r) + 1) for x, r in bounds)):
            cells[cell].append(index)
    depths = [max((overlap(s, part) for s in statics for part in b), default=0) for b in bodies]
    for i, k in {pair for cell in cells.values() for pair in combinations(cell, 2)}:
        (first, a), (second, b) = parts[i], parts[k]
        if first != second and (depth := overlap(a, b)):
            depths[first], depths[second] = max(depths[first], depth), max(depths[second], depth)
    return depths


def static_blocks(scene: Scene) -> list[Block]:
    statics = (body for body in scene.data["bodies"] if body.get("type") == "static")
    return [part for body in statics for part in blocks(body["shape"], body["position"], UNTURNED)]


def in_anything(
    scene: Scene, statics: Sequence[Block], steps: Sequence[int], rank: int = 99
) -> Measure:
    """Like `in_terrain`, for how deep a body is in another or in one of `statics`."""

    def measure(trace: Trace) -> float:
        shapes = {body["name"]: scene.data["shapes"][body["shape"]] for body in scene.ever_moving()}
        frames = (trace.at(step).items() for step in steps)
        placed = ([blocks(shapes[name], b["p"], b["q"]) for name, b in frame] for frame in frames)
        return percentile([d for bodies in placed for d in deepest_overlaps(bodies, statics)], rank)

    return measure
