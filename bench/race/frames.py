"""Reads a runner's trace. A frame is parsed only if a measure asks for it."""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from pathlib import Path

from scene import Json, Scene


class AstrayError(Exception):
    """A body is missing from a frame, or its state is not made of numbers."""


@dataclass(frozen=True)
class Trace:
    steps: list[int]  # Those that have a frame, in order.
    at: Callable[[int], Json]  # The bodies after that many steps, by name.

    @property
    def first(self) -> Json:
        return self.at(self.steps[0])

    @property
    def last(self) -> Json:
        return self.at(self.steps[-1])

    def sampled(self, stride: int) -> list[int]:
        return [step for step in self.steps if step % stride == 0]


# How badly an engine did one part of a scene's work. Lower is better.
Measure = Callable[[Trace], float]


def percentile(values: list[float], rank: int = 99) -> float:
    """The least value that more than `rank`% of the values do not exceed; zero if none."""
    return sorted(values)[rank * len(values) // 100] if values else 0


def checked(bodies: Json, scene: Scene, step: int) -> Json:
    values = (value for body in bodies.values() for key in "pqvw" for value in body[key])
    if bodies.keys() != scene.moving(step):
        raise AstrayError
    if not all(value is not None and math.isfinite(value) for value in values):
        raise AstrayError
    return bodies


def read_trace(path: Path, scene: Scene, every: int) -> Trace:
    steps = [*range(0, scene.data["steps"], every), scene.data["steps"]]
    with path.open("rb") as lines:
        offsets = list(accumulate(map(len, lines), initial=0))[:-1]
    if len(offsets) != len(steps):
        raise ValueError(f"the trace has {len(offsets)} lines, not {len(steps)}")

    @cache
    def at(step: int) -> Json:
        with path.open("rb") as lines:
            lines.seek(offsets[steps.index(step)])
            frame = json.loads(lines.readline())
        if frame["step"] != step:
            raise ValueError(f"the trace has step {frame['step']!r} in place of {step}")
        return checked(frame["bodies"], scene, step)

    return Trace(steps, at)


def among_older(scene: Scene, age: int, measure: Measure) -> Measure:
    """The measure, over only the bodies that were there `age` steps earlier."""

    def narrowed(trace: Trace) -> float:
        def at(step: int) -> Json:
            older = scene.moving(step - age)
            return {name: body for name, body in trace.at(step).items() if name in older}

        return measure(Trace(trace.steps, at))

    return narrowed


def judge(measure: Measure, trace: Trace) -> float:
    """The measure, or infinity if a body is astray in a frame that it reads."""
    try:
        return measure(trace)
    except (AstrayError, OverflowError):
        return math.inf
