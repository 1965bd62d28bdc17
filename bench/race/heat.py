"""Runs one race: each runner in turn, round after round, so that a machine's drift hits all."""

import json
import math
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import raised
from course import Race
from failure import RaceError, UnsupportedError
from frames import judge, percentile, read_trace
from results import FEWEST_ROUNDS, LARGEST, Result, Score
from runners import Command

PEAK_MEMORY = [sys.executable, "-I", "-S", str(Path(__file__).with_name("peak_memory.py"))]
LONGEST_LAP = 3600  # In seconds. A runner that takes longer has failed.


@dataclass(frozen=True)
class Lap:
    """What one runner did in one round."""

    version: str
    step_ms: list[float]
    peak_kib: int
    errors: dict[str, float]  # Only a traced lap has any.


def score(traced: Lap, timed: list[Lap], settling_steps: int) -> Score:
    """The errors of the traced lap, and the median of each other figure over the timed laps."""
    runs = [lap.step_ms[settling_steps:] for lap in timed]
    return Score(
        version=traced.version,
        rounds=len(timed),
        mean_ms=statistics.median(map(statistics.fmean, runs)),
        p99_ms=statistics.median(map(percentile, runs)),
        errors={name: error if error <= LARGEST else None for name, error in traced.errors.items()},
        peak_mib=statistics.median(lap.peak_kib for lap in timed) / 1024,
    )


def execute(command: Command, folder: Path, seconds: int = LONGEST_LAP) -> tuple[str, int]:
    """Returns what the command printed, and its peak memory in KiB."""
    peak = folder / "peak"
    done = subprocess.run(
        [*PEAK_MEMORY, str(peak), str(seconds), *command],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    said = (done.stderr.strip().splitlines() or [""])[-1]
    if done.returncode == 3 and said.startswith("unsupported"):
        raise UnsupportedError(said)
    if done.returncode != 0:
        raise RaceError(f"exit status {done.returncode}: {said}")
    return done.stdout, int(peak.read_text())


def traced_errors(race: Race, path: Path, every: int) -> dict[str, float]:
    trace = read_trace(path, race.scene, every)
    return {limit.name: judge(limit.measure, trace) for limit in race.limits}


def run_lap(runner: Command, race: Race, scene: Path, threads: int, traced: bool) -> Lap:
    steps, trace = race.scene.data["steps"], scene.with_name("trace.jsonl")
    every = race.trace_every or steps
    trace.unlink(missing_ok=True)
    command = [*runner, "run", str(scene), "--threads", str(threads), "--json"]
    if traced:
        command += ["--trace", str(trace), "--every", str(every)]
    output, peak_kib = execute(command, scene.parent)
    try:
        summary = json.loads(output)
        step_ms = [float(time) for time in summary["step_ms"]]
        version = str(summary["engine"]) + (f", {summary['simd']}" if "simd" in summary else "")
        errors = traced_errors(race, trace, every) if traced else {}
    except (AttributeError, OSError, LookupError, TypeError, ValueError) as fault:
        raise RaceError(f"unreadable summary or trace: {fault!r}") from fault
    if len(step_ms) != steps:
        raise RaceError(f"step_ms has {len(step_ms)} times for {steps} steps")
    if not all(0 <= time < math.inf for time in step_ms) or not any(step_ms[race.settling_steps :]):
        raise RaceError("step_ms has a time that is negative or not finite, or only zeros")
    return Lap(version, step_ms, peak_kib, errors)


def run_heat(
    race: Race, runners: dict[str, Command], rounds: int, blank: Result
) -> Iterator[Result]:
    """Yields a runner's result after each lap, once it has enough. `blank` has what all share.

    A traced round comes before the timed ones. Its times do not count, since a trace costs memory
    and makes some peers gather events.
    """
    laps: dict[str, list[Lap]] = {name: [] for name in runners}
    with tempfile.TemporaryDirectory(prefix="skerry-race-") as folder:
        scene = Path(folder, "scene.json")
        scene.write_text(json.dumps(race.scene.data))
        for index in range(1 + rounds):
            for name, done in list(laps.items()):
                try:
                    command = [*raised.environment(blank.race), *runners[name]]
                    done.append(run_lap(command, race, scene, blank.threads, index == 0))
                    if index < FEWEST_ROUNDS:
                        continue
                    so_far = score(done[0], done[1:], race.settling_steps)
                except (RaceError, ValueError) as error:
                    del laps[name]
                    prefix = "" if isinstance(error, UnsupportedError) else "failed: "
                    yield replace(blank, runner=name, excuse=f"{prefix}{error}")
                else:
                    yield replace(blank, runner=name, score=so_far)
