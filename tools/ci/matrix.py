"""Plays the determinism scenes on every build, instruction set and thread count, and demands one
hash. Then continues saved worlds on the other builds."""

import argparse
import functools
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import builds
import outside
from builds import Build
from project import Tally

# Each with the thread counts for its best instruction set. The others get one thread and three.
BUILDS: dict[str, tuple[Callable[[], Build], list[int]]] = {
    "clang": (builds.checkout, list(range(1, 17))),
    "xsimd": (functools.partial(builds.checkout, "xsimd"), [1, 3]),
    "debug": (functools.partial(builds.checkout, "debug"), [1, 3]),
    "gcc": (builds.from_package, [1, 2, 3, 16]),
    "aarch64": (builds.for_aarch64, [1, 3]),
    "windows": (builds.for_windows, [1, 2, 3, 16]),
    "wasm": (builds.for_wasm, [1]),
}

Outcome = subprocess.CompletedProcess[str]


def play(build: Build, program: str, *arguments: str | Path, target: str = "") -> Outcome:
    return subprocess.run(
        build.command(program, *arguments),
        env=outside.environment() | {"SKERRY_SIMD": target},
        capture_output=True,
        text=True,
        check=False,
    )


@functools.cache
def reference() -> Outcome:
    outcome = play(builds.checkout(), "hashes")
    if outcome.returncode != 0 or not outcome.stdout.strip():
        raise OSError(f"the checkout gives no hash: {outcome.stderr}")
    return outcome


def agree(label: str, outcome: Outcome, expected: Outcome) -> bool:
    same = outcome.returncode == expected.returncode == 0 and outcome.stdout == expected.stdout
    print(f"{outcome.stdout.strip():16}  {label}{'' if same else '  DIFFERS'}", flush=True)
    if not same:
        # Scenes' own hashes show where to look.
        for line in outcome.stderr.splitlines():
            if line not in expected.stderr:
                print(f"    {line}")
    return same


def targets_of(build: Build) -> list[str]:
    """Best first. The refusal of an unknown one lists those that run here."""
    refusal = play(build, "hashes", target="?").stderr
    listed = re.search(r"those are (.+)", refusal)
    if not listed:
        raise OSError(f"{build.folder} does not list its instruction sets: {refusal}")
    return listed[1].split(", ")


def check_hashes(name: str, build: Build, thread_counts: list[int], tally: Tally) -> None:
    best, *others = targets_of(build)
    runs = [(best, threads) for threads in thread_counts]
    # Unoptimised kernels are slow, so there the other instruction sets run once.
    runs += [(target, n) for target in others for n in ([1] if name == "debug" else [1, 3])]
    for target, threads in runs:
        label = f"{name}, {target}, threads: {threads}"
        outcome = play(build, "hashes", str(threads), target=target)
        tally.record(label, agree(label, outcome, reference()))


def check_saved_worlds(name: str, build: Build, tally: Tally) -> None:
    here = builds.checkout()
    directions = {f"saved by clang, continued by {name}": (here, build)}
    if name in ("aarch64", "windows", "wasm"):
        directions[f"saved by {name}, continued by clang"] = (build, here)
    for label, (saver, loader) in directions.items():
        with tempfile.TemporaryDirectory() as folder:
            expected = play(saver, "resume", "save", folder)
            tally.record(label, agree(label, play(loader, "resume", "load", folder), expected))


def check(names: list[str] | None = None) -> Tally:
    tally = Tally()
    reference()
    for name in names or BUILDS:
        make, thread_counts = BUILDS[name]
        try:
            build = make()
            check_hashes(name, build, thread_counts, tally)
            check_saved_worlds(name, build, tally)
        except OSError as error:
            tally.record(f"{name}: {error}", False)
    return tally


def main() -> int:
    known = ", ".join(BUILDS)
    parser = argparse.ArgumentParser(prog="tools/determinism/matrix", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="build", help=f"check only these of: {known}")
    names = parser.parse_args().names
    for name in names:
        if name not in BUILDS:
            parser.error(f"no build is named {name!r}; there are: {known}")
    try:
        return check(names).report()
    except OSError as error:
        return Tally(failures=[str(error)]).report()


if __name__ == "__main__":
    sys.exit(main())
