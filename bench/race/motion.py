"""Measures jitter and energy, against what mechanics allows."""

import math
import statistics
from itertools import pairwise

from frames import Measure, Trace
from scene import GRAVITY, TIME_STEP, Json, Scene
from solids import Solid, solids_by_body
from vectors import AXES, ORIGIN, Vector, add, dot, rotate, unrotate

JITTER_STEPS = 30  # The last half second.
ENERGY_STRIDE = 10  # In steps.


def jitter(scene: Scene) -> Measure:
    """The mean speed at which bodies go back and forth at the end. It needs every step's frame.

    Over two steps from a through b to c, a point's detour is |ab| + |bc| - |ac|. That is zero while
    it slides or falls, and nearly so while it rolls. The points lie on the body's three axes, as
    far out as the body reaches.
    """

    def measure(trace: Trace) -> float:
        frames = [trace.at(step) for step in trace.steps[-JITTER_STEPS - 1 :]]
        detours = []
        for name, solid in solids_by_body(scene).items():
            for axis in AXES:
                arm = add(ORIGIN, axis, solid.reach)
                path = [add(frame[name]["p"], rotate(frame[name]["q"], arm)) for frame in frames]
                detours += [
                    math.dist(a, b) + math.dist(b, c) - math.dist(a, c)
                    for a, b, c in zip(path, path[1:], path[2:], strict=False)
                ]
        return max(0, statistics.fmean(detours) / (2 * TIME_STEP))

    return measure


def specific_energy(solid: Solid, body: Json, gravity: Vector) -> float:
    """Kinetic and potential energy, in J/kg."""
    spin = unrotate(body["q"], body["w"])
    kinetic = dot(body["v"], body["v"]) + dot(spin, [dot(row, spin) for row in solid.inertia])
    return kinetic / 2 - dot(gravity, add(body["p"], rotate(body["q"], solid.centre)))


def energy_gain(scene: Scene) -> Measure:
    """The sum of every rise in the bodies' total energy from one sample to the next, in J/kg.

    Contacts can only take energy away. The bodies must share one density, and have no motors.
    """

    def measure(trace: Trace) -> float:
        solids, gravity = solids_by_body(scene), scene.data["settings"].get("gravity", GRAVITY)
        samples = (
            {name: specific_energy(solids[name], body, gravity) for name, body in frame.items()}
            for frame in map(trace.at, trace.sampled(ENERGY_STRIDE))
        )
        gain = 0.0
        for before, after in pairwise(samples):
            if names := [name for name in before if name in after]:
                rises = [after[name] - before[name] for name in names]
                gain += max(0, statistics.fmean(rises, [solids[name].volume for name in names]))
        return gain

    return measure


def pace_error(names: list[str], speed: float) -> Measure:
    """The mean relative error of those bodies' kinetic energy at the end, against `speed`'s."""

    def measure(trace: Trace) -> float:
        velocities = (trace.last[name]["v"] for name in names)
        return statistics.fmean(abs(dot(v, v) / speed**2 - 1) for v in velocities)

    return measure


def rebound_error(balls: list[str], reach: float, restitution: float) -> Measure:
    """The relative error of the energy that a ball keeps along a wall's normal, as a median.

    The walls stop a ball's centre at ±`reach` along X and Z. A ball counts if its straight path
    crosses one between two samples. The median passes over those that meet another body too.
    """

    def measure(trace: Trace) -> float:
        errors = []
        for start, end in pairwise(trace.sampled(ENERGY_STRIDE)):
            before, after, seconds = trace.at(start), trace.at(end), (end - start) * TIME_STEP
            for name in balls:
                for axis in (0, 2):
                    place, speed = before[name]["p"][axis], before[name]["v"][axis]
                    if abs(place) < reach < abs(place + speed * seconds):
                        kept = after[name]["v"][axis] / (-restitution * speed)
                        errors.append(abs(kept * abs(kept) - 1))
        return statistics.median(errors) if errors else math.inf

    return measure
