"""Fuzzes the targets in //fuzz in turn, under AddressSanitizer and UBSan.

Working corpora, seeded from fuzz/corpus/, and findings are kept in .fuzz/. The exit status is 1
after a finding, and 2 if fuzzing could not be done.
"""

import argparse
import itertools
import math
import sys
import tempfile
from pathlib import Path

from fuzz_target import FuzzError, Target
from project import BAZEL, ROOT, Tally, capture, run

TURN_SECONDS = 600  # Each turn starts by replaying the corpus, which can take minutes.
BRIEF_SECONDS = 15


def output_of(*command: str | Path) -> str:
    result = capture(*command)
    if result.returncode != 0:
        raise FuzzError(f"{Path(command[0]).name} failed:\n{result.stderr}")
    return result.stdout


def target_names() -> list[str]:
    if not (ROOT / "fuzz/BUILD").exists():
        return []
    labels = output_of(BAZEL, "query", r'attr(tags, "\bfuzzer\b", //fuzz:all)').split()
    return sorted(label.removeprefix("//fuzz:") for label in labels)


def build(names: list[str], config: str) -> list[Target]:
    if run(BAZEL, "build", f"--config={config}", *(f"//fuzz:{name}" for name in names)) != 0:
        raise FuzzError("the fuzz targets do not build")
    programs = Path(output_of(BAZEL, "info", f"--config={config}", "bazel-bin").strip()) / "fuzz"
    return [Target(name, programs / name) for name in names]


def rotate(targets: list[Target], seconds: float | None) -> Tally:
    """Shares the time equally, in turns. A target leaves the rotation at its first finding."""
    turn = TURN_SECONDS
    rounds = None
    if seconds is not None:
        rounds = math.ceil(seconds / len(targets) / TURN_SECONDS)
        turn = math.ceil(seconds / len(targets) / rounds)
    tally = Tally()
    clean = list(targets)
    try:
        for _ in itertools.islice(itertools.count(), rounds):
            for target in list(clean):
                if not target.fuzz(turn):
                    tally.record(target.name, False)
                    clean.remove(target)
            if not clean:
                break
    except KeyboardInterrupt:
        if seconds is not None:  # Otherwise this is the usual way to stop.
            raise
    tally.passed = len(clean)
    return tally


def fuzz_briefly() -> Tally:
    """The CI stage."""
    names = target_names()
    if not names:
        print("There is no fuzz target.")
        return Tally()
    return rotate(build(names, "fuzz"), BRIEF_SECONDS * len(names))


def report_coverage(targets: list[Target]) -> None:
    """Prints the lines of core/ that the committed corpora reach, and writes them out in full."""
    listing = Path(".fuzz/coverage.txt")
    with tempfile.TemporaryDirectory() as folder:
        profiles = [Path(folder, f"{target.name}.profraw") for target in targets]
        for target, profile in zip(targets, profiles, strict=True):
            output_of("env", f"LLVM_PROFILE_FILE={profile}", target.program, target.committed)
        merged = Path(folder, "merged.profdata")
        output_of("llvm-profdata", "merge", "-o", merged, *profiles)
        arguments = [
            f"-instr-profile={merged}",
            f"-compilation-dir={ROOT}",
            *(f"-object={target.program}" for target in targets),
            "-sources",
            str(ROOT / "core"),
        ]
        columns = ["-show-region-summary=false", "-show-branch-summary=false"]
        print(output_of("llvm-cov", "report", *columns, *arguments))
        lines = output_of("llvm-cov", "show", "-show-instantiations=false", *arguments)
    (ROOT / listing).parent.mkdir(exist_ok=True)
    (ROOT / listing).write_text(lines, encoding="utf-8")
    print(f"Counts for each line are in {listing}.")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="fuzz/run", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="target", help="default: all")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--minutes", type=float, metavar="N", help="fuzzing time in all (default: until Ctrl-C)"
    )
    mode.add_argument("--replay", type=Path, metavar="FILE", help="run one target on one input")
    mode.add_argument(
        "--coverage", action="store_true", help="report the committed corpora's coverage of core/"
    )
    mode.add_argument(
        "--promote", action="store_true", help="copy inputs that reach new code to fuzz/corpus/"
    )
    options = parser.parse_args()
    if options.minutes is not None and not 0 < options.minutes < math.inf:
        parser.error(f"--minutes must be positive and finite, not {options.minutes}")
    if options.replay and len(options.targets) != 1:
        parser.error("--replay needs exactly one target")
    if options.replay and not options.replay.is_file():
        parser.error(f"{options.replay}: no such file")
    return options


def choose_names(wanted: list[str]) -> list[str]:
    names = target_names()
    if not names:
        raise FuzzError("there is no fuzz target")
    for name in wanted:
        if name not in names:
            raise FuzzError(f"no target is named {name!r}; there are: {', '.join(names)}")
    return list(dict.fromkeys(wanted)) or names


def main() -> int:
    options = parse_options()
    targets = build(choose_names(options.targets), "coverage" if options.coverage else "fuzz")
    if options.replay:
        return 1 if targets[0].replay(options.replay.resolve()) else 0
    if options.coverage:
        report_coverage(targets)
        return 0
    if options.promote:
        for target in targets:
            target.promote()
        return 0
    return rotate(targets, options.minutes and options.minutes * 60).report()


if __name__ == "__main__":
    try:
        sys.exit(main())
    except FuzzError as error:
        print(f"fuzz/run: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
