"""One libFuzzer program, with its corpora and its findings."""

import hashlib
import os
import re
import shlex
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from project import ROOT, capture, run

os.environ.setdefault("UBSAN_OPTIONS", "print_stacktrace=1")

WORK = ROOT / ".fuzz"
# An input that takes longer than this many seconds is a finding.
TIMEOUT = "-timeout=20"
MINIMISE_SECONDS = 15


class FuzzError(Exception):
    """Fuzzing could not be done, which is not the same as a finding."""


def count_files(folder: Path) -> int:
    return sum(path.is_file() for path in folder.rglob("*"))


@dataclass(frozen=True)
class Target:
    name: str
    program: Path

    @property
    def committed(self) -> Path:
        return ROOT / "fuzz/corpus" / self.name

    @property
    def working(self) -> Path:
        return WORK / "corpus" / self.name

    def fuzz(self, seconds: int) -> bool:
        """Fuzzes for a while and minimises the working corpus. False means a finding."""
        self.working.mkdir(parents=True, exist_ok=True)
        dictionary = ROOT / "fuzz" / f"{self.name}.dict"
        with tempfile.TemporaryDirectory(dir=WORK) as artifacts:
            result = capture(
                self.program,
                TIMEOUT,
                f"-max_total_time={seconds}",
                f"-artifact_prefix={artifacts}/",
                *([f"-dict={dictionary}"] if dictionary.exists() else []),
                *self._corpora(),
            )
            if result.returncode != 0:
                self._report(result.stderr, Path(artifacts))
                return False
        self._minimise_corpus()
        summary = re.findall(r"^#(\d+)\s+DONE\s+cov: (\d+)", result.stderr, re.MULTILINE)
        progress = "{} runs, {} edges, ".format(*summary[-1]) if summary else ""
        print(f"{self.name}: {progress}{count_files(self.working)} inputs kept", flush=True)
        return True

    def replay(self, path: Path) -> int:
        return run(self.program, TIMEOUT, path)

    def promote(self) -> None:
        """Adds to the committed corpus the working inputs that reach code which it does not."""
        self.working.mkdir(parents=True, exist_ok=True)
        self.committed.mkdir(parents=True, exist_ok=True)
        before = count_files(self.committed)
        self._merge("-use_counters=0", self.committed, self.working)
        print(f"{self.name}: added {count_files(self.committed) - before} to {before} inputs")

    def _corpora(self) -> list[Path]:
        """The working corpus comes first, since libFuzzer writes to the first."""
        return [self.working, *([self.committed] if self.committed.is_dir() else [])]

    def _merge(self, *arguments: str | Path) -> None:
        result = capture(self.program, TIMEOUT, "-merge=1", f"-artifact_prefix={WORK}/", *arguments)
        if result.returncode != 0:
            raise FuzzError(f"{self.name}: cannot merge corpora:\n{result.stderr[-2000:]}")

    def _minimise_corpus(self) -> None:
        # Adding before removing loses nothing if this is interrupted.
        with tempfile.TemporaryDirectory(dir=WORK) as merged:
            self._merge(merged, *self._corpora())
            shutil.copytree(merged, self.working, dirs_exist_ok=True)
            for name in set(os.listdir(self.working)) - set(os.listdir(merged)):
                (self.working / name).unlink()

    def _minimise_input(self, original: Path) -> bytes:
        smaller = original.with_name("minimised")
        capture(
            self.program,
            TIMEOUT,
            "-minimize_crash=1",
            f"-max_total_time={MINIMISE_SECONDS}",
            f"-exact_artifact_path={smaller}",
            original,
        )
        still_fails = smaller.exists() and capture(self.program, TIMEOUT, smaller).returncode != 0
        return (smaller if still_fails else original).read_bytes()

    def _report(self, log: str, artifacts: Path) -> None:
        print("\n".join([line for line in log.splitlines() if not line.startswith("#")][-100:]))
        inputs = [path for path in artifacts.iterdir() if not path.name.startswith("slow-unit")]
        if not inputs:
            raise FuzzError(f"{self.name} failed and left no input")
        # Minimising can slip to another fault, so the input as it was found is kept too.
        found = inputs[0].read_bytes()
        saved = WORK / "findings" / self.name / hashlib.sha256(found).hexdigest()[:16]
        saved.parent.mkdir(parents=True, exist_ok=True)
        saved.with_suffix(".original").write_bytes(found)
        saved.with_suffix(".log").write_text(log, encoding="utf-8")
        size = saved.write_bytes(self._minimise_input(inputs[0]))
        replay = shlex.join(["fuzz/run", "--replay", str(saved.relative_to(ROOT)), self.name])
        print(f"{self.name}: FINDING, {size} bytes. Replay it with:\n  {replay}", flush=True)
