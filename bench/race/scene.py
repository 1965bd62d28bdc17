"""Builds scene files, which docs/scenes.md describes."""

import math
from collections.abc import Callable, Sequence
from typing import Any

Json = dict[str, Any]
Vector = Sequence[float]


def box(x: float, y: float, z: float) -> Json:
    return {"type": "box", "half_extents": [x, y, z]}


def sphere(radius: float) -> Json:
    return {"type": "sphere", "radius": radius}


def capsule(radius: float, half_height: float) -> Json:
    return {"type": "capsule", "radius": radius, "half_height": half_height}


def hull(points: Sequence[Vector]) -> Json:
    return {"type": "hull", "points": points}


def grid_mesh(nx: int, nz: int, cell: float, height: Callable[[float, float], float]) -> Json:
    """A terrain of nx by nz cells, centred on the origin and facing up."""
    xs = [(i - nx / 2) * cell for i in range(nx + 1)]
    zs = [(k - nz / 2) * cell for k in range(nz + 1)]
    triangles = []
    for i in range(nx):
        for k in range(nz):
            a, b = i * (nz + 1) + k, (i + 1) * (nz + 1) + k
            triangles += [[a, a + 1, b], [b, a + 1, b + 1]]
    return {
        "type": "mesh",
        "vertices": [[x, height(x, z), z] for x in xs for z in zs],
        "triangles": triangles,
    }


CUBE = box(0.5, 0.5, 0.5)


def turn(axis: Vector, angle: float) -> list[float]:
    scale = math.sin(angle / 2) / math.hypot(*axis)
    return [*(scale * a for a in axis), math.cos(angle / 2)]


def rotate(q: Vector, v: Vector) -> list[float]:
    def cross(a: Vector, b: Vector) -> list[float]:
        return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]

    t = [2 * c for c in cross(q, v)]
    return [a + q[3] * b + c for a, b, c in zip(v, t, cross(q, t), strict=True)]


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

    def floor(self, half: float) -> str:
        return self.body("floor", box(half, 1, half), (0, -1, 0), type="static")

    def joint(self, kind: str, a: str, b: str, **fields: Any) -> str:
        name = f"joint{len(self.data['joints'])}"
        self.data["joints"].append({"name": name, "type": kind, "a": a, "b": b, **fields})
        return name

    def act(self, after: int, do: str, **fields: Any) -> None:
        self.data["actions"].append({"after": after, "do": do, **fields})
