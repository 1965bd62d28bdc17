"""What a race is made of, and the parts that its scenes share."""

import math
import random
from dataclasses import dataclass

from frames import Measure
from scene import Json, Scene, hull
from vectors import Vector, turn


@dataclass(frozen=True)
class Limit:
    name: str  # With its unit.
    measure: Measure
    most: float


@dataclass(frozen=True)
class Race:
    scene: Scene
    limits: list[Limit]
    settling_steps: int = 0  # These are left out of the times.
    trace_every: int = 0  # In steps. Zero traces only the first and the last.


def grid_side(standard: int, scale: float) -> int:
    """The side of a square grid with `scale` times the standard one's cells."""
    return max(2, round(standard * math.sqrt(scale)))


def random_rotation(rng: random.Random) -> Vector:
    return turn([rng.gauss(0, 1) for _ in range(3)], rng.uniform(0, 6.28))


def heap_places(side: int, layers: int, spacing: float, lowest: float) -> list[Vector]:
    across = [spacing * (i - (side - 1) / 2) for i in range(side)]
    return [(x, lowest + spacing * y, z) for y in range(layers) for z in across for x in across]


def random_rock(rng: random.Random, vertices: int, radius: float) -> Json:
    rays = [[rng.gauss(0, 1) for _ in range(3)] for _ in range(vertices)]
    return hull([[radius * c / math.hypot(*ray) for c in ray] for ray in rays])
