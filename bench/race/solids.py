"""The geometry and mass of a scene's shapes, worked out without any engine."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product

from scene import Json, Scene
from vectors import AXES, ORIGIN, Triangle, Vector, add, cross, dot, subtract, unit

RIM_POINTS = 48  # On a cylinder's rim. They miss its lowest point by at most 0.2% of the radius.
CAPSULE_BALLS = 5  # Along a capsule's axis.


@dataclass(frozen=True)
class Solid:
    """A shape in its own frame. It holds a ball of `radius` around each of `points`."""

    points: list[Vector]
    radius: float
    depth: Callable[[Vector], float]  # Of a point under the surface; negative outside.
    volume: float
    # Pairs of a weight and a point, with the solid's first and second moments of volume.
    lumps: list[tuple[float, Vector]]

    @cached_property
    def reach(self) -> float:
        return max(math.hypot(*point) for point in self.points) + self.radius

    @cached_property
    def centre(self) -> Vector:
        return [sum(weight * at[i] for weight, at in self.lumps) / self.volume for i in range(3)]

    @cached_property
    def inertia(self) -> list[Vector]:
        """The rows of the tensor about the centre, for unit mass."""
        arms = [(weight / self.volume, subtract(at, self.centre)) for weight, at in self.lumps]
        return [
            [sum(m * ((i == k) * dot(r, r) - r[i] * r[k]) for m, r in arms) for k in range(3)]
            for i in range(3)
        ]


def symmetric_lumps(volume: float, mean_squares: Vector) -> list[tuple[float, Vector]]:
    """Six equal lumps on the axes, which have these means of x², y² and z²."""
    return [
        (volume / 6, add(ORIGIN, axis, side * math.sqrt(3 * mean_square)))
        for axis, mean_square in zip(AXES, mean_squares, strict=True)
        for side in (-1, 1)
    ]


def box_solid(half: Vector) -> Solid:
    def depth(point: Vector) -> float:
        return min(half[i] - abs(point[i]) for i in range(3))

    volume = 8 * math.prod(half)
    corners: list[Vector] = list(product(*((-h, h) for h in half)))
    return Solid(corners, 0, depth, volume, symmetric_lumps(volume, [h * h / 3 for h in half]))


def capsule_solid(radius: float, half: float) -> Solid:
    def depth(point: Vector) -> float:
        return radius - math.hypot(point[0], max(0, abs(point[1]) - half), point[2])

    tube, caps = 2 * math.pi * radius**2 * half, 4 / 3 * math.pi * radius**3
    volume = tube + caps
    across = (tube / 4 + caps / 5) * radius**2 / volume
    along = (tube * half**2 / 3 + caps * (half**2 + 0.75 * half * radius + radius**2 / 5)) / volume
    heights = {half * (2 * i / (CAPSULE_BALLS - 1) - 1) for i in range(CAPSULE_BALLS)}
    lumps = symmetric_lumps(volume, (across, along, across))
    return Solid([(0, y, 0) for y in heights], radius, depth, volume, lumps)


def cylinder_solid(radius: float, half: float) -> Solid:
    def depth(point: Vector) -> float:
        return min(radius - math.hypot(point[0], point[2]), half - abs(point[1]))

    angles = [math.tau * i / RIM_POINTS for i in range(RIM_POINTS)]
    rims: list[Vector] = [
        (radius * math.cos(a), y, radius * math.sin(a)) for a in angles for y in (-half, half)
    ]
    volume = 2 * math.pi * radius**2 * half
    lumps = symmetric_lumps(volume, (radius**2 / 4, half**2 / 3, radius**2 / 4))
    return Solid(rims, 0, depth, volume, lumps)


def hull_faces(points: list[Vector]) -> list[Triangle]:
    """The triangles, wound outwards, with no point in front. No four points may share a plane."""
    faces = []
    for a, b, c in combinations(points, 3):
        normal = cross(subtract(b, a), subtract(c, a))
        in_front = {dot(normal, subtract(p, a)) > 0 for p in points if p not in (a, b, c)}
        if len(in_front) == 1:
            faces.append((a, c, b) if True in in_front else (a, b, c))
    return faces


def hull_solid(points: list[Vector]) -> Solid:
    planes, lumps = [], []
    for a, b, c in hull_faces(points):
        normal = unit(cross(subtract(b, a), subtract(c, a)))
        planes.append((normal, dot(normal, a)))
        # A tetrahedron has the moments of a twentieth at each corner, and the rest at its centroid.
        part = dot(a, cross(b, c)) / 6
        lumps += [(part / 20, corner) for corner in (ORIGIN, a, b, c)]
        lumps.append((0.8 * part, add(ORIGIN, add(add(a, b), c), 0.25)))

    def depth(point: Vector) -> float:
        return min(offset - dot(normal, point) for normal, offset in planes)

    return Solid(points, 0, depth, sum(weight for weight, _ in lumps), lumps)


def compound_solid(children: list[Json]) -> Solid:
    """The children must be unrotated, and have no radius."""
    parts = [(make_solid(child["shape"]), child["position"]) for child in children]
    return Solid(
        [add(point, at) for part, at in parts for point in part.points],
        0,
        lambda point: max(part.depth(subtract(point, at)) for part, at in parts),
        sum(part.volume for part, _ in parts),
        [(weight, add(point, at)) for part, at in parts for weight, point in part.lumps],
    )


def make_solid(shape: Json) -> Solid:
    match shape["type"]:
        case "box":
            return box_solid(shape["half_extents"])
        case "sphere" | "capsule":
            return capsule_solid(shape["radius"], shape.get("half_height", 0))
        case "cylinder":
            return cylinder_solid(shape["radius"], shape["half_height"])
        case "hull":
            return hull_solid(shape["points"])
        case _:
            return compound_solid(shape["children"])


def solids_by_body(scene: Scene) -> dict[str, Solid]:
    """The solid of each body that ever moves. Each must have a shared shape."""
    solids = {name: make_solid(shape) for name, shape in scene.data["shapes"].items()}
    return {body["name"]: solids[body["shape"]] for body in scene.ever_moving()}
