"""What the CI scripts share. They run under tools/build/toolchain, which puts its tools on PATH."""

import functools
import os
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BAZEL = str(ROOT / "bazelw")
PREFIX = Path(os.environ["SKERRY_TOOLCHAIN"])
# What a tool remembers holds for one version of it, so it is kept with the toolchain.
CACHE = PREFIX.parent / "cache"


@dataclass
class Tally:
    """How many checks passed, and the names of those that failed or could not run."""

    passed: int = 0
    failures: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)

    def record(self, name: str, passed: bool) -> None:
        if passed:
            self.passed += 1
        else:
            self.failures.append(name)

    def add(self, other: "Tally", label: str) -> None:
        self.passed += other.passed
        self.failures += [f"{label}: {name}" for name in other.failures]
        self.skipped += [f"{label}: {name}" for name in other.skipped]

    def report(self) -> int:
        """Prints the failures and the totals, and returns the exit status that matches them."""
        for name in self.skipped:
            print(f"NOT CHECKED {name}")
        for name in self.failures:
            print(f"FAILED {name}")
        print(f"{self.passed} passed, {len(self.failures)} failed", flush=True)
        return 1 if self.failures else 0


def run(*command: str | Path) -> int:
    """Runs a command in the checkout's root, showing its output, and returns its exit status."""
    return subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, check=False).returncode


def capture(*command: str | Path) -> subprocess.CompletedProcess[str]:
    """Runs a command in the checkout's root, keeping its output."""
    return subprocess.run(
        command,
        cwd=ROOT,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )


@functools.cache
def further_prefix(name: str) -> Path:
    """The prefix of the pins of that name in toolchain.txt, which the first call sets up."""
    command: list[str | Path] = [ROOT / "tools/build/toolchain", f"--{name}"]
    setup = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if setup.returncode != 0:
        raise OSError(f"the packages for {name} could not be set up")
    return Path(setup.stdout.strip())
