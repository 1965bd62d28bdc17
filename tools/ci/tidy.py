"""Runs clang-tidy without a Bazel build, and remembers what it found clean.

A file that needs flags of its own says so in a comment: `// lint-flags: -DNAME=value`.
One that needs a library from outside the toolchain names a header of it: `// lint-needs: a/b.h`.
It is reported as not checked unless that header is installed or on CPLUS_INCLUDE_PATH.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from project import CACHE, PREFIX, ROOT, Tally, capture, further_prefix

MANIFEST = json.loads((ROOT / "tools/build/manifest.json").read_text())
FLAGS = {
    name: [flag for entry in entries for flag in entry["flags"]]
    for name, entries in MANIFEST["flags"].items()
}
CLEAN = CACHE / "clang-tidy"


@dataclass(frozen=True)
class Unit:
    """A file to parse, with the project's files that it reads (none if it does not preprocess)."""

    path: Path
    flags: list[str]
    inputs: list[Path]


def clang_tidy() -> Path:
    return further_prefix("tidy") / "bin/clang-tidy"


def directives(path: Path, name: str) -> list[str]:
    """What follows each `// name: ` at the start of a line."""
    text = (ROOT / path).read_text(encoding="utf-8", errors="replace")
    return re.findall(rf"^// {name}: (.*)$", text, re.MULTILINE)


def flags_for(path: Path) -> list[str]:
    language = ["-xc", "-std=c99"] if path.suffix == ".c" else ["-xc++", *FLAGS["language"]]
    own = directives(path, "lint-flags")
    return [
        *language,
        *FLAGS["float"],
        "-w",  # The build reports the compiler's warnings.
        "-iquote.",
        "-Icore/include",
        f"-isystem{PREFIX}/include",
        f"-isystem{PREFIX}/include/bullet",
        f"-isystem{PREFIX}/include/python3.11",
        f"-isystem{PREFIX}/lib/python3.11/site-packages/nanobind/include",
        "--target=x86_64-conda-linux-gnu",
        f"--gcc-toolchain={PREFIX}",
        f"--sysroot={PREFIX}/x86_64-conda-linux-gnu/sysroot",
        "-DHWY_COMPILE_ONLY_STATIC",  # The other targets would repeat the same code.
        *shlex.split(" ".join(own)),
    ]


def missing_headers(path: Path) -> list[str]:
    def is_found(header: str) -> bool:
        probe = f"#if !__has_include(<{header}>)\n#error\n#endif\n"
        command = ["clang", "-E", *flags_for(path), "-"]
        return subprocess.run(command, input=probe.encode(), capture_output=True).returncode == 0

    return [header for header in directives(path, "lint-needs") if not is_found(header)]


def scan(path: Path) -> Unit:
    flags = flags_for(path)
    result = capture("clang", "-MM", "-MT", "unit", *flags, path)
    names = shlex.split(result.stdout.replace("\\\n", " "))[1:] if result.returncode == 0 else []
    return Unit(path, flags, [Path(os.path.normpath(name)) for name in names])


def fingerprint(unit: Unit) -> str:
    """Hashes all that decides the result, taking pinned tools and libraries by their paths."""
    folders = {folder for path in unit.inputs for folder in path.parents}
    configs = [folder / ".clang-tidy" for folder in sorted(folders)]
    digest = hashlib.sha256(repr([clang_tidy(), unit.flags]).encode())
    for path in unit.inputs + [config for config in configs if (ROOT / config).exists()]:
        digest.update(bytes(path) + hashlib.sha256((ROOT / path).read_bytes()).digest())
    return digest.hexdigest()


def is_clean(unit: Unit) -> bool:
    key = fingerprint(unit)
    if (CLEAN / key).exists():
        return True
    result = capture(clang_tidy(), "--quiet", unit.path, "--", *unit.flags)
    if result.returncode != 0:
        print(result.stdout or result.stderr, end="", flush=True)
    elif unit.inputs and fingerprint(unit) == key:  # Nothing was edited meanwhile.
        (CLEAN / key).touch()
    return result.returncode == 0


def check(files: list[Path]) -> Tally:
    """Checks each source with the headers it includes, and each remaining header alone."""
    if files:
        clang_tidy()  # Before the threads, which would each start the set-up.
    CLEAN.mkdir(parents=True, exist_ok=True)
    tally = Tally()
    unmet = {path: headers for path in files if (headers := missing_headers(path))}
    for path, headers in unmet.items():
        tally.skipped.append(f"{path} needs {', '.join(headers)} on CPLUS_INCLUDE_PATH")
    files = [path for path in files if path not in unmet]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        units = list(pool.map(scan, [path for path in files if path.suffix != ".h"]))
        covered = {path for unit in units for path in unit.inputs}
        units += pool.map(scan, [p for p in files if p.suffix == ".h" and p not in covered])
        for unit, clean in zip(units, pool.map(is_clean, units), strict=True):
            tally.record(str(unit.path), clean)
    return tally
