"""Three-dimensional vectors, and quaternions as [x, y, z, w]."""

import math
from collections.abc import Sequence

Vector = Sequence[float]
Triangle = tuple[Vector, Vector, Vector]

ORIGIN = (0, 0, 0)
AXES = ((1, 0, 0), (0, 1, 0), (0, 0, 1))
UNTURNED = (0, 0, 0, 1)


def add(a: Vector, b: Vector, times: float = 1) -> Vector:
    """a + times * b."""
    return (a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2])


def subtract(a: Vector, b: Vector) -> Vector:
    return (a[0] - b[0], a[1] - b[1], a[2] - b[2])


def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vector, b: Vector) -> Vector:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def unit(v: Vector) -> Vector:
    return add(ORIGIN, v, 1 / math.hypot(*v))


def turn(axis: Vector, angle: float) -> Vector:
    scale = math.sin(angle / 2) / math.hypot(*axis)
    return [*(scale * a for a in axis), math.cos(angle / 2)]


def rotate(q: Vector, v: Vector) -> Vector:
    t = cross(q, v)
    return add(add(v, t, 2 * q[3]), cross(q, t), 2)


def unrotate(q: Vector, v: Vector) -> Vector:
    return rotate((q[0], q[1], q[2], -q[3]), v)
