"""Runs the project's checks, and ends with the line `N passed, N failed`."""

import argparse
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

import consumers
import fuzz
import lint
import matrix
import python_package
from bazel_tests import bazel_test
from fuzz_target import FuzzError
from project import Tally, run


@dataclass(frozen=True)
class Stage:
    name: str
    check: Callable[[], Tally]
    slow: bool = False  # Runs only under --full, or by name.


def tests(config: str) -> Callable[[], Tally]:
    """A stage that runs the tests in a configuration of .bazelrc, but those tagged no-<config>."""
    return lambda: bazel_test(
        f"--config={config}", "--build_tests_only", f"--test_tag_filters=-no-{config}", "//..."
    )


def command(*arguments: str) -> Callable[[], Tally]:
    """A stage that is one check: a command, run in the checkout's root, succeeds."""

    def check() -> Tally:
        tally = Tally()
        tally.record(" ".join(arguments), run(*arguments) == 0)
        return tally

    return check


STAGES = [
    Stage("test", lambda: bazel_test("//...")),
    Stage("race", command("python3", "-B", "bench/race/race_test.py")),
    Stage("lint", lambda: lint.check(lint.all_files())),
    Stage("asan", tests("asan"), slow=True),
    Stage("xsimd", tests("xsimd"), slow=True),
    Stage("tsan", tests("tsan"), slow=True),
    Stage("debug", tests("debug"), slow=True),
    Stage("viewer", command("tools/viewer/check", "browser"), slow=True),
    Stage("package", consumers.from_package, slow=True),
    Stage("cmake-consumer", consumers.by_cmake, slow=True),
    Stage("bazel-consumer", consumers.by_bazel, slow=True),
    Stage("windows", consumers.on_windows, slow=True),
    Stage("macos", consumers.on_macos, slow=True),
    Stage("npm", consumers.from_npm, slow=True),
    Stage("python", python_package.check, slow=True),
    Stage("matrix", matrix.check, slow=True),
    Stage("fuzz", fuzz.fuzz_briefly, slow=True),
]


def choose_stages() -> list[Stage]:
    by_name = {stage.name: stage for stage in STAGES}
    names = ", ".join(by_name)
    slow = ", ".join(stage.name for stage in STAGES if stage.slow)
    parser = argparse.ArgumentParser(prog=".ci/run", description=__doc__)
    parser.add_argument("--full", action="store_true", help=f"add the slow stages: {slow}")
    parser.add_argument("stages", nargs="*", metavar="stage", help=f"run only these of: {names}")
    options = parser.parse_args()
    for name in options.stages:
        if name not in by_name:
            parser.error(f"no stage is named {name!r}; there are: {names}")
    named = [by_name[name] for name in dict.fromkeys(options.stages)]
    return named or [stage for stage in STAGES if options.full or not stage.slow]


def main() -> int:
    total = Tally()
    for stage in choose_stages():
        print(f"== {stage.name}", flush=True)
        start = time.monotonic()
        try:
            tally = stage.check()
        except (OSError, FuzzError) as error:
            tally = Tally(failures=[str(error)])
        seconds = time.monotonic() - start
        checks = tally.passed + len(tally.failures)
        print(f"== {stage.name}: {tally.passed} of {checks} in {seconds:.0f} s", flush=True)
        total.add(tally, stage.name)
    return total.report()


if __name__ == "__main__":
    sys.exit(main())
