"""Checks C++ (clang-format, clang-tidy), Bazel, shell, Python (ruff, mypy) and the viewer."""

import argparse
import os
import re
import sys
from collections import defaultdict
from pathlib import Path

import tidy
from project import CACHE, ROOT, Tally, capture, run

LANGUAGE_BY_SUFFIX = {
    **dict.fromkeys([".c", ".cc", ".cpp", ".h"], "c++"),
    **dict.fromkeys([".BUILD", ".bazel", ".bzl"], "bazel"),
    **dict.fromkeys([".css", ".js", ".mjs", ".ts"], "viewer"),
    ".sh": "shell",
    **dict.fromkeys([".py", ".pyi"], "python"),
}
EXTENSION = re.compile(
    r"__(builtin|atomic|attribute|declspec|int128)\w*|\b(gnu|clang)::|\basm\b|_Pragma"
    r"|#pragma (?!once)|<(sys/\w+|unistd|windows|\w+intrin)\.h>"
)
RUFF_CHECK = ["ruff", "check", "--quiet", "--no-cache"]
RUFF_FORMAT = ["ruff", "format", "--quiet", "--no-cache"]

# Each of these takes files, and counts as one check.
CHECKERS = [
    ("c++", ["clang-format", "--dry-run", "--Werror"]),
    ("bazel", ["buildifier", "-mode=check", "-lint=warn"]),
    ("shell", ["shellcheck"]),
    ("python", RUFF_CHECK),
    ("python", [*RUFF_FORMAT, "--diff"]),
]
FIXERS = [
    ("c++", ["clang-format", "-i"]),
    ("bazel", ["buildifier", "-lint=fix"]),
    ("python", [*RUFF_CHECK, "--fix-only"]),
    ("python", RUFF_FORMAT),
]


def all_files() -> list[Path]:
    """The checkout's files that Git does not ignore, relative to its root."""
    if (ROOT / ".git").exists():
        listing = capture("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
        if listing.returncode != 0:
            raise OSError(f"git cannot list the files: {listing.stderr.strip()}")
        paths = {ROOT / name for name in listing.stdout.split("\0")}
    else:
        paths = {Path(folder, name) for folder, _, names in os.walk(ROOT) for name in names}
    return sorted(path.relative_to(ROOT) for path in paths if path.is_file())


def language_of(path: Path) -> str | None:
    if path.is_relative_to("fuzz/corpus"):
        return None
    if path.name in ("BUILD", "WORKSPACE"):
        return "bazel"
    if path.suffix:
        return LANGUAGE_BY_SUFFIX.get(path.suffix)
    with (ROOT / path).open("rb") as file:
        interpreter = re.match(rb"#!.*\b(bash|sh|python)", file.readline(200))
    if not interpreter:
        return None
    return "python" if interpreter[1] == b"python" else "shell"


def by_language(files: list[Path]) -> dict[str | None, list[Path]]:
    groups = defaultdict(list)
    for path in files:
        groups[language_of(path)].append(path)
    return groups


def check_types(files: list[Path]) -> Tally:
    """Runs mypy on all but tests, a folder at a time, since scripts import their neighbours."""
    folders = defaultdict(list)
    for path in files:
        if "tests" not in path.parts and not path.stem.endswith("_test"):
            folders[path.parent].append(path)
    mypy = ["mypy", "--strict", "--scripts-are-modules", "--no-error-summary"]
    tally = Tally()
    for folder, paths in folders.items():
        tally.record(str(folder), run(*mypy, f"--cache-dir={CACHE / 'mypy' / folder}", *paths) == 0)
    return tally


def extensions_are_confined(files: list[Path]) -> bool:
    """In the engine, only core/base/platform.* may go beyond standard C++."""
    found = [
        f"{path}: {match[0]} belongs in core/base/platform.h"
        for path in files
        if path.parts[0] in ("core", "simd")
        and path.stem != "platform"
        and "testing" not in path.parts
        and not path.stem.endswith("_test")
        for match in EXTENSION.finditer((ROOT / path).read_text(encoding="utf-8"))
    ]
    print("".join(f"{line}\n" for line in found), end="")
    return not found


def check(files: list[Path]) -> Tally:
    groups = by_language(files)
    tally = Tally()
    for language, checker in CHECKERS:
        if groups[language]:
            tally.record(" ".join(checker), run(*checker, *groups[language]) == 0)
    if groups["c++"]:
        tally.record("extensions", extensions_are_confined(groups["c++"]))
    if groups["viewer"]:
        tally.record("biome and tsc", run("tools/viewer/check", "lint") == 0)
    tally.add(check_types(groups["python"]), "mypy")
    tally.add(tidy.check(groups["c++"]), "clang-tidy")
    return tally


def fix(files: list[Path]) -> None:
    groups = by_language(files)
    for language, fixer in FIXERS:
        if groups[language]:
            run(*fixer, *groups[language])  # The check that follows reports what is left.
    if groups["viewer"]:
        run("tools/viewer/check", "fix")


def expand(name: Path) -> list[Path]:
    """The files that a command-line argument stands for, relative to the checkout's root."""
    path = name.resolve()
    if not path.exists():
        raise OSError(f"{name}: no such file or folder")
    if not path.is_relative_to(ROOT):
        raise OSError(f"{name}: outside the checkout")
    if path.is_dir():
        return [file for file in all_files() if (ROOT / file).is_relative_to(path)]
    return [path.relative_to(ROOT)]


def main() -> int:
    parser = argparse.ArgumentParser(prog=".ci/lint", description=__doc__)
    parser.add_argument("--fix", action="store_true", help="format the files first")
    parser.add_argument("paths", nargs="*", type=Path, help="files or folders (default: all)")
    options = parser.parse_args()
    try:
        files = sorted({file for name in options.paths or [ROOT] for file in expand(name)})
        if options.fix:
            fix(files)
        return check(files).report()
    except OSError as error:
        parser.error(str(error))


if __name__ == "__main__":
    sys.exit(main())
