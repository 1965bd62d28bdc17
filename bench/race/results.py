"""Holds the results of races, and saves, loads and merges them."""

import json
import os
import platform
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from failure import RaceError
from races import RACES

FORMAT_VERSION = 2
FEWEST_ROUNDS = 3  # For a median that one disturbed run cannot move.
# The engines that every report names, whether they raced or not.
LABELS = {
    "skerry": "Skerry",
    "box3d": "Box3D",
    "bepu": "BepuPhysics2",
    "jolt": "Jolt (packaged build)",
    "rapier": "Rapier (WebAssembly, one thread)",
}
OPTIONAL_LABELS = {"jolt-native": "Jolt"}  # A report does not list these as absent.
SMALLEST, LARGEST = 1e-9, 1e30  # Of a result's numbers, so that their ratios are finite.


def require_text(record: object, *names: str) -> None:
    for name in names:
        value = getattr(record, name)
        if not isinstance(value, str):
            raise ValueError(f"{name} is {value!r}, not text")
        value.encode()  # Refuses a lone surrogate, which no report could hold.


def require_number(name: str, value: Any, least: float) -> None:
    if type(value) not in (int, float) or not least <= value <= LARGEST:
        raise ValueError(f"{name} is {value!r}, not a number from {least:g} to {LARGEST:g}")


def require_numbers(record: object, *names: str, least: float) -> None:
    for name in names:
        require_number(name, getattr(record, name), least)


def require_figures(record: object, name: str, optional: bool) -> None:
    figures = getattr(record, name)
    if not isinstance(figures, dict) or not figures:
        raise ValueError(f"{name} is {figures!r}, not numbers by name")
    for key, value in figures.items():
        key.encode()
        if value is not None or not optional:
            require_number(f"{name}[{key!r}]", value, least=0)


@dataclass(frozen=True)
class Score:
    version: str
    rounds: int
    mean_ms: float
    p99_ms: float
    errors: dict[str, float | None]  # By the limit's name. None if a body went astray.
    peak_mib: float

    def __post_init__(self) -> None:
        require_text(self, "version")
        require_numbers(self, "rounds", least=FEWEST_ROUNDS)
        require_numbers(self, "mean_ms", "p99_ms", least=SMALLEST)
        require_numbers(self, "peak_mib", least=0)
        require_figures(self, "errors", optional=True)


@dataclass(frozen=True)
class Result:
    race: str
    scale: float
    threads: int
    bodies: int
    limits: dict[str, float]
    started: str  # Results that share this were taken in turns.
    runner: str = ""
    score: Score | None = None
    excuse: str = ""  # Why there is no score.

    def __post_init__(self) -> None:
        require_text(self, "race", "started", "runner", "excuse")
        require_numbers(self, "scale", "threads", least=SMALLEST)
        require_numbers(self, "bodies", least=0)
        require_figures(self, "limits", optional=False)
        if self.score and self.score.errors.keys() != self.limits.keys():
            raise ValueError(f"errors has {[*self.score.errors]}, not {[*self.limits]}")

    def within(self, limit: str) -> bool:
        error = self.score.errors[limit] if self.score else None
        return error is not None and error <= self.limits[limit]

    @property
    def counts(self) -> bool:
        return all(map(self.within, self.limits))


Heat = dict[str, Result]  # One race at one scale and thread count, by runner.


@dataclass
class Results:
    machine: str
    heats: dict[tuple[float, int, str], Heat] = field(default_factory=dict)

    def add(self, result: Result) -> None:
        """Keeps the later of two results for the same runner and heat."""
        if result.race not in RACES:
            raise RaceError(f"no race is named {result.race!r}")
        heat = self.heats.setdefault((result.scale, result.threads, result.race), {})
        if result.started >= heat.get(result.runner, result).started:
            heat[result.runner] = result

    def all(self) -> list[Result]:
        return [result for heat in self.heats.values() for result in heat.values()]

    def merge(self, other: "Results") -> None:
        if other.machine != self.machine:
            raise RaceError(f"results from two machines: {self.machine!r} and {other.machine!r}")
        for result in other.all():
            self.add(result)

    def chosen(self, races: list[str] | None, threads: list[int] | None) -> "Results":
        """The results for those races and thread counts. None stands for all."""
        heats = {
            (scale, count, race): heat
            for (scale, count, race), heat in self.heats.items()
            if race in (races or [race]) and count in (threads or [count])
        }
        return Results(self.machine, heats)

    def labels(self) -> dict[str, str]:
        others = sorted({result.runner for result in self.all()} - LABELS.keys())
        return LABELS | {name: OPTIONAL_LABELS.get(name, name) for name in others}

    def series(self) -> dict[tuple[float, int], dict[str, Heat]]:
        """For each scale and thread count, the heats by race, in the races' order."""
        return {
            key: {race: self.heats[(*key, race)] for race in RACES if (*key, race) in self.heats}
            for key in sorted({key[:2] for key in self.heats})
        }

    def save(self, path: Path) -> None:
        listed = [asdict(result) for result in self.all()]
        data = {"version": FORMAT_VERSION, "machine": self.machine, "results": listed}
        draft = path.with_name(f"{path.name}.{os.getpid()}.tmp")
        draft.write_text(json.dumps(data, indent=1, allow_nan=False) + "\n")
        draft.replace(path)  # An interruption leaves the old file whole.


def load(path: Path) -> Results:
    try:
        data = json.loads(path.read_bytes())
        if data["version"] != FORMAT_VERSION:
            raise ValueError(f"version is {data['version']!r}")
        results = Results(data["machine"])
        require_text(results, "machine")
        for item in data["results"]:
            score = None if item["score"] is None else Score(**item["score"])
            results.add(Result(**item | {"score": score}))
    except (LookupError, RecursionError, TypeError, ValueError) as fault:
        raise RaceError(f"{path}: not a file of race results ({fault!r})") from fault
    return results


def series_title(scale: float, threads: int) -> str:
    title = f"{threads:g} thread{'s' if threads > 1 else ''}"
    return title if scale == 1 else f"{title}, {scale:g}× the bodies"


def this_machine() -> str:
    model = re.search(r"^model name\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (
        f"{model[1].strip() if model else platform.machine()}, {os.cpu_count()} logical CPUs, "
        f"{memory:.0f} GiB, {platform.system()} {platform.release()}"
    )
