"""Builds scene files, which docs/scenes.md describes."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any

from vectors import Triangle, Vector

Json = dict[str, Any]

# The format's defaults.
GRAVITY = (0, -9.81, 0)
TIME_STEP = 1 / 60


def box(x: float, y: float, z: float) -> Json:
    return {"type": "box", "half_extents": [x, y, z]}


def sphere(radius: float) -> Json:
    return {"type": "sphere", "radius": radius}


def capsule(radius: float, half_height: float) -> Json:
    return {"type": "capsule", "radius": radius, "half_height": half_height}


def cylinder(radius: float, half_height: float) -> Json:
    return {"type": "cylinder", "radius": radius, "half_height": half_height}


def compound(*children: tuple[Json, Vector]) -> Json:
    return {"type": "compound", "children": [{"shape": s, "position": p} for s, p in children]}


def hull(points: Sequence[Vector]) -> Json:
    return {"type": "hull", "points": points}


CUBE = box(0.5, 0.5, 0.5)


def grid_mesh(rows: Sequence[Sequence[Vector]]) -> Json:
    """Two triangles for each cell. They face up if the rows go along Z, and follow along X."""
    width, triangles = len(rows[0]), []
    for i, k in product(range(len(rows) - 1), range(width - 1)):
        a, b = i * width + k, (i + 1) * width + k
        triangles += [[a, a + 1, b], [b, a + 1, b + 1]]
    return {"type": "mesh", "vertices": [v for row in rows for v in row], "triangles": triangles}


class Terrain:
    """A mesh of nx by nz cells, centred on the origin and facing up."""

    def __init__(self, nx: int, nz: int, cell: float, height: Callable[[float, float], float]):
        xs = [(i - nx / 2) * cell for i in range(nx + 1)]
        zs = [(k - nz / 2) * cell for k in range(nz + 1)]
        self.nx, self.nz, self.cell = nx, nz, cell
        self.rows: list[list[Vector]] = [[(x, height(x, z), z) for z in zs] for x in xs]

    def height(self, x: float, z: float) -> float:
        """Of the triangle over that place. Beyond the edge, that of the edge."""
        u = min(max(x / self.cell + self.nx / 2, 0), self.nx)
        v = min(max(z / self.cell + self.nz / 2, 0), self.nz)
        i, k = min(int(u), self.nx - 1), min(int(v), self.nz - 1)
        u, v = u - i, v - k
        a, b, c, d = (self.rows[i + di][k + dk][1] for di in (0, 1) for dk in (0, 1))
        if u + v <= 1:
            return a + u * (c - a) + v * (b - a)
        return d + (1 - u) * (b - d) + (1 - v) * (c - d)

    def cells_near(self, point: Vector, reach: float) -> Iterator[tuple[int, int]]:
        def span(at: float, cells: int) -> range:
            low, high = (math.floor((at + r) / self.cell + cells / 2) for r in (-reach, reach))
            return range(max(low, 0), min(high + 1, cells))

        return product(span(point[0], self.nx), span(point[2], self.nz))

    def vertices_near(self, point: Vector, reach: float) -> Iterator[Vector]:
        return (self.rows[i][k] for i, k in self.cells_near(point, reach))

    def triangles_near(self, point: Vector, reach: float) -> Iterator[Triangle]:
        for i, k in self.cells_near(point, reach):
            (a, b), (c, d) = self.rows[i][k : k + 2], self.rows[i + 1][k : k + 2]
            yield from ((a, b, c), (c, b, d))


class Scene:
    def __init__(self, steps: int, **settings: Any) -> None:
        self.data: Json = {
            "version": 1,
            "steps": steps,
            "settings": settings,
            "shapes": {},
            "bodies": [],
            "joints": [],
            "actions": [],
        }

    def share(self, name: str, shape: Json) -> str:
        self.data["shapes"][name] = shape
        return name

    def body(self, name: str, shape: Json | str, position: Vector, **fields: Any) -> str:
        self.data["bodies"].append({"name": name, "shape": shape, "position": position, **fields})
        return name

    def floor(self, half: float, **fields: Any) -> str:
        return self.body("floor", box(half, 1, half), (0, -1, 0), type="static", **fields)

    def walls(self, half: float, height: float) -> None:
        for side in (-1, 1):
            at = side * (half + 1)
            self.body(f"wall_x{side}", box(1, height, half + 2), (at, height, 0), type="static")
            self.body(f"wall_z{side}", box(half + 2, height, 1), (0, height, at), type="static")

    def terrain(self, terrain: Terrain) -> Terrain:
        self.body("terrain", grid_mesh(terrain.rows), (0, 0, 0), type="static")
        return terrain

    def joint(self, kind: str, a: str, b: str, **fields: Any) -> str:
        name = f"joint{len(self.data['joints'])}"
        self.data["joints"].append({"name": name, "type": kind, "a": a, "b": b, **fields})
        return name

    def act(self, after: int, do: str, **fields: Any) -> None:
        self.data["actions"].append({"after": after, "do": do, **fields})

    def ever_moving(self) -> list[Json]:
        """The bodies that are not static, with those that actions add."""
        added = [action["body"] for action in self.data["actions"] if action["do"] == "add_body"]
        return [body for body in self.data["bodies"] + added if body.get("type") != "static"]

    def moving(self, step: int) -> set[str]:
        """The names of the bodies in that step's frame."""
        names = {body["name"] for body in self.ever_moving()}
        for action in self.data["actions"]:
            if action["do"] == "add_body" and action["after"] >= step:
                names.discard(action["body"]["name"])
            elif action["do"] == "remove_body" and action["after"] < step:
                names.discard(action["body"])
        return names
