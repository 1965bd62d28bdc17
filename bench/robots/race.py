"""Races Skerry and MuJoCo on one thread, and gives each one's error. See docs/performance.md."""

import argparse
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass

import mujoco
import numpy as np

import skerry
import twins
from twins import Numbers, Twins

FINE = 50  # Errors are against a run at this fraction of the time step.
ERROR_SECONDS = 0.3
ERROR_WORLDS = 32
INTEGRATORS = ("EULER", "IMPLICITFAST", "RK4")


@dataclass(frozen=True)
class Race:
    twins: Twins
    steps: int  # For each action.
    actions: int  # In an episode. A humanoid that acts at random falls over after about 22.
    spread: float  # Of the random controls, about those that hold the robot.

    def start(self, worlds: int, fraction: int = 1, substeps: int = 1) -> skerry.Batch:
        robot = self.twins.robot
        return skerry.Batch(robot, worlds, time_step=robot.time_step / fraction, substeps=substeps)

    def controls(self, worlds: int, actions: int) -> Numbers:
        idle = self.start(1).control[0]
        noise = np.random.default_rng(1).uniform(-1, 1, (worlds, actions, len(idle)))
        return np.asarray(idle + self.spread * noise, np.float32)

    def in_skerry(self, batch: skerry.Batch, controls: Numbers, fraction: int = 1) -> Numbers:
        """The joints' positions after each action. It reads all that a task would."""
        seen = []
        for action in range(controls.shape[1]):
            batch.control[:] = controls[:, action]
            batch.step(self.steps * fraction)
            seen.append(
                (
                    batch.joint_positions,
                    batch.joint_velocities,
                    batch.root_poses,
                    batch.root_velocities,
                )
            )
        return np.stack([each[0] for each in seen], 1)

    def in_mujoco(self, states: Numbers, controls: Numbers, fraction: int = 1) -> Numbers:
        self.twins.model.opt.timestep = self.twins.robot.time_step / fraction
        found = self.twins.roll_out_mujoco(states, controls, self.steps * fraction)
        return self.twins.joint_positions(found)

    def actions_in(self, seconds: float) -> int:
        return round(seconds / (self.steps * self.twins.robot.time_step))


def difference(first: Numbers, second: Numbers) -> float:
    """In milliradians: the median over worlds of the root mean square over joints and time."""
    return 1e3 * float(np.median(np.sqrt(np.square(first - second).mean((1, 2)))))


def agreement_in_flight(race: Race) -> float:
    """Of the two fine runs, with no contact and no limit, under a fifth of the usual controls."""
    batch, robot = race.start(ERROR_WORLDS, FINE), race.twins.robot
    is_servo = bool(batch.control.any())
    batch.reset(
        joint_positions=robot.joint_positions if is_servo else robot.joint_limits.mean(1),
        root_poses=batch.root_poses + np.array([0, 0, 5, 0, 0, 0, 0]),
    )
    idle = batch.control[:, np.newaxis].copy()
    controls = idle + (race.controls(ERROR_WORLDS, race.actions_in(0.1)) - idle) / 5
    race.twins.model.opt.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    theirs = race.in_mujoco(race.twins.mujoco_states(batch), controls, FINE)
    return difference(race.in_skerry(batch, controls, FINE), theirs)


def median_rate(play: Callable[[], Numbers], repeats: int) -> float:
    rates = []
    for _ in range(repeats):
        start = time.perf_counter()
        worlds, actions, _ = play().shape
        rates.append(worlds * actions / (time.perf_counter() - start))
    return float(statistics.median(rates))


def report_skerry(race: Race, substeps: int, worlds: int, repeats: int) -> tuple[float, float]:
    brief = race.controls(ERROR_WORLDS, race.actions_in(ERROR_SECONDS))
    runs = [
        race.in_skerry(race.start(ERROR_WORLDS, part, substeps), brief, part) for part in (1, FINE)
    ]
    batch, controls = race.start(worlds, 1, substeps), race.controls(worlds, race.actions)

    def play() -> Numbers:
        batch.reset()
        return race.in_skerry(batch, controls)

    return median_rate(play, repeats), difference(*runs)


def report_mujoco(race: Race, integrator: str, repeats: int) -> tuple[float, float]:
    race.twins.model.opt.integrator = getattr(mujoco.mjtIntegrator, "mjINT_" + integrator)
    states = race.twins.mujoco_states(race.start(ERROR_WORLDS))
    brief = race.controls(ERROR_WORLDS, race.actions_in(ERROR_SECONDS))
    runs = [race.in_mujoco(states, brief, part) for part in (1, FINE)]
    controls = race.controls(ERROR_WORLDS, race.actions)
    return median_rate(lambda: race.in_mujoco(states, controls), repeats), difference(*runs)


RACES: dict[str, Callable[[], Race]] = {
    "ant": lambda: Race(twins.from_mjcf(twins.GYMNASIUM_MODELS / "ant.xml"), 5, 100, 1),
    "humanoid": lambda: Race(twins.from_mjcf(twins.GYMNASIUM_MODELS / "humanoid.xml"), 5, 22, 0.4),
    "go2": lambda: Race(twins.go2(), 10, 50, 0.25),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--robots", nargs="+", choices=RACES, default=list(RACES))
    parser.add_argument("--worlds", type=int, default=1024, help="in Skerry's batch")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    print("| Robot | Engine | Env-steps a second | Error, mrad |\n| --- | --- | --- | --- |")
    for name in options.robots:
        race = RACES[name]()
        rows = {
            f"MuJoCo, {kind}": report_mujoco(race, kind, options.repeats) for kind in INTEGRATORS
        }
        for substeps in (1, 2):
            rows[f"Skerry, substeps={substeps}"] = report_skerry(
                race, substeps, options.worlds, options.repeats
            )
        for engine, (rate, error) in rows.items():
            print(f"| {name} | {engine} | {rate:,.0f} | {error:.1f} |")
        print(
            f"| {name} | both fine runs, in flight | | {agreement_in_flight(race):.3f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
