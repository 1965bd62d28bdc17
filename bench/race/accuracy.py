"""Measures how well an engine did a scene's work, from where the bodies end."""

import math
import statistics
from collections.abc import Callable

from frames import Measure, Trace
from scene import Scene
from vectors import Vector, rotate


def worst_drift(trace: Trace) -> float:
    return max(math.dist(body["p"], trace.first[name]["p"]) for name, body in trace.last.items())


def pile_height(half_width: float, expected: float) -> Measure:
    """The relative error of the mean height; infinite if a body left the pit.

    `expected` is the height on which Box3D and Rapier agree.
    """

    def measure(trace: Trace) -> float:
        places: list[Vector] = [body["p"] for body in trace.last.values()]
        if not all(y > 0.05 and max(abs(x), abs(z)) < half_width for x, y, z in places):
            return math.inf
        return abs(statistics.fmean(y for _, y, _ in places) / expected - 1)

    return measure


def joint_gap(scene: Scene) -> Measure:
    """The mean distance between each joint's two anchors. Bodies must start unrotated."""
    start = {body["name"]: body["position"] for body in scene.data["bodies"]}

    def measure(trace: Trace) -> float:
        last = trace.last

        def anchor(name: str, at: Vector) -> Vector:
            if name not in last:  # Static bodies are not traced.
                return at
            arm = rotate(last[name]["q"], [a - s for a, s in zip(at, start[name], strict=True)])
            return [p + a for p, a in zip(last[name]["p"], arm, strict=True)]

        return statistics.fmean(
            math.dist(anchor(joint["a"], joint["anchor"]), anchor(joint["b"], joint["anchor"]))
            for joint in scene.data["joints"]
        )

    return measure


def on_ground(ground: Callable[[float, float], float], otherwise: Measure) -> Measure:
    """Infinite if a body is under the ground or far above it."""

    def measure(trace: Trace) -> float:
        places = (body["p"] for body in trace.last.values())
        grounded = all(0 < y - ground(x, z) < 1.5 for x, y, z in places)
        return otherwise(trace) if grounded else math.inf

    return measure


def lost(within: Callable[[float, float, float], bool]) -> Measure:
    """Counts the bodies that do not end at a place within bounds."""
    return lambda trace: sum(not within(*body["p"]) for body in trace.last.values())


def sleep_faults(nudged: list[str], fewest_awake: int, most_awake: int) -> Measure:
    """Counts the nudges along X that were lost, and the awake bodies too few or too many."""

    def measure(trace: Trace) -> float:
        first, last = trace.first, trace.last
        unmoved = sum(1 for name in nudged if last[name]["p"][0] - first[name]["p"][0] < 0.002)
        awake = sum(not body["asleep"] for body in trace.last.values())
        return unmoved + max(0, fewest_awake - awake, awake - most_awake)

    return measure
