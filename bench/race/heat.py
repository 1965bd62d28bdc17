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

import accuracy
from failure import RaceError, UnsupportedError
from races import Race
from results import LARGEST, Result, Score
from runners import Command

PEAK_MEMORY = [sys.executable, "-I", "-S", str(Path(__file__).with_name("peak_memory.py"))]
LONGEST_LAP = 3600  # In seconds. A runner that takes longer has failed.


@dataclass(frozen=True)
class Lap:
    """What one runner did in one round."""

    version: str
    step_ms: list[float]
    peak_kib: int
    error: float | None  # Only a traced lap has one.


def percentile_99(values: list[float]) -> float:
    """The least value that more than 99% of the values do not exceed."""
    return sorted(values)[99 * len(values) // 100]


def score(laps: list[Lap], settling_steps: int) -> Score:
    """Each step counts with its best time over the rounds, since noise only ever adds.

    A trace costs some engines more than others, so a traced lap counts only if it is alone.
    """
    timed = [lap for lap in laps if lap.error is None] or laps
    rounds = (lap.step_ms[settling_steps:] for lap in timed)
    best = [min(times) for times in zip(*rounds, strict=True)]
    error = max(lap.error for lap in laps if lap.error is not None)
    return Score(
        version=laps[0].version,
        rounds=len(laps),
        mean_ms=statistics.fmean(best),
        p99_ms=percentile_99(best),
        error=error if error <= LARGEST else None,
        peak_mib=min(lap.peak_kib for lap in timed) / 1024,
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


def traced_error(race: Race, trace: Path) -> float:
    with trace.open(encoding="utf-8") as lines:
        frames = {frame["step"]: frame["bodies"] for frame in map(json.loads, lines)}
    return accuracy.judge(race.error, race.scene, frames[0], frames[race.scene.data["steps"]])


def run_lap(runner: Command, race: Race, scene: Path, threads: int, traced: bool) -> Lap:
    steps, trace = race.scene.data["steps"], scene.with_name("trace.jsonl")
    trace.unlink(missing_ok=True)
    command = [*runner, "run", str(scene), "--threads", str(threads), "--json"]
    if traced:
        command += ["--trace", str(trace), "--every", str(steps)]
    output, peak_kib = execute(command, scene.parent)
    try:
        summary = json.loads(output)
        step_ms = [float(time) for time in summary["step_ms"]]
        version = str(summary["engine"]) + (f", {summary['simd']}" if "simd" in summary else "")
        error = traced_error(race, trace) if traced else None
    except (OSError, LookupError, TypeError, ValueError) as fault:
        raise RaceError(f"unreadable summary or trace: {fault!r}") from fault
    if len(step_ms) != steps:
        raise RaceError(f"step_ms has {len(step_ms)} times for {steps} steps")
    if not all(0 <= time < math.inf for time in step_ms) or not any(step_ms[race.settling_steps :]):
        raise RaceError("step_ms has a time that is negative or not finite, or only zeros")
    return Lap(version, step_ms, peak_kib, error)


def run_heat(
    race: Race, runners: dict[str, Command], rounds: int, blank: Result
) -> Iterator[Result]:
    """Yields a runner's result so far after each of its laps. `blank` has what all results share.

    Only the first round is traced: a trace costs memory, and makes some peers gather events.
    """
    laps: dict[str, list[Lap]] = {name: [] for name in runners}
    with tempfile.TemporaryDirectory(prefix="skerry-race-") as folder:
        scene = Path(folder, "scene.json")
        scene.write_text(json.dumps(race.scene.data))
        for index in range(rounds):
            for name, done in list(laps.items()):
                try:
                    done.append(run_lap(runners[name], race, scene, blank.threads, index == 0))
                    so_far = score(done, race.settling_steps)
                except (RaceError, ValueError) as error:
                    del laps[name]
                    prefix = "" if isinstance(error, UnsupportedError) else "failed: "
                    yield replace(blank, runner=name, excuse=f"{prefix}{error}")
                else:
                    yield replace(blank, runner=name, score=so_far)
