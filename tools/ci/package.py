"""Builds a relocatable package of the libraries and the command line, as a .tar.gz."""

import argparse
import functools
import os
import platform
import re
import shutil
import sys
import tarfile
from collections.abc import Callable
from pathlib import Path

import outside
from outside import WORK, output_of

# What every Linux system has. Bringing our own could break the program that loads Skerry.
SYSTEM_LIBRARY = re.compile(r"lib(c|m|dl|rt|pthread|stdc\+\+|gcc_s|z)\.so")


def loaded_libraries(program: Path, env: dict[str, str]) -> dict[str, Path]:
    """The libraries that a program loads, but for the system's."""
    found = re.findall(
        r"^\s*(\S+) => (.*?)(?: \(0x\w+\))?$", output_of("ldd", program, env=env), re.M
    )
    return {name: Path(path) for name, path in found if not SYSTEM_LIBRARY.match(name)}


def bring_libraries(tree: Path) -> None:
    root = outside.libraries()
    (tree / "lib/skerry").mkdir()
    for name, path in loaded_libraries(tree / "bin/skerry", outside.environment(root)).items():
        if not path.resolve().is_relative_to(tree):
            shutil.copy(path, tree / "lib/skerry" / name)
    licenses = tree / "share/licenses"
    for notice in root.glob("usr/share/doc/*/copyright"):
        (licenses / notice.parent.name).mkdir()
        shutil.copy(notice, licenses / notice.parent.name)
    # Debian's notices refer to these instead of quoting them.
    shutil.copytree("/usr/share/common-licenses", licenses / "common-licenses")


@functools.cache
def build() -> Path:
    """Returns the archive, which is in the cache."""
    source = outside.source()
    env = outside.environment_with_npm(outside.libraries())
    folder = outside.cmake(
        "package",
        source,
        env,
        "all",
        BUILD_SHARED_LIBS="ON",
        SKERRY_CLI="ON",
        SKERRY_NPM=outside.npm(),
        CMAKE_PREFIX_PATH=outside.libraries() / "usr",
        CMAKE_INSTALL_LIBDIR="lib",
        CMAKE_EXPORT_COMPILE_COMMANDS="ON",
        # Unlike the newer kind of search path, this one serves the libraries' libraries too.
        CMAKE_EXE_LINKER_FLAGS="-Wl,--disable-new-dtags",
    )
    cache = (folder / "CMakeCache.txt").read_text()
    version = re.findall(r"^CMAKE_PROJECT_VERSION:STATIC=(.*)$", cache, re.M)[0]
    staging = WORK / "staging"
    shutil.rmtree(staging, ignore_errors=True)
    tree = staging / f"skerry-{version}-linux-{platform.machine()}"
    output_of("cmake", "--install", folder, "--prefix", tree, "--strip", env=env)
    bring_libraries(tree)
    archive = staging / f"{tree.name}.tar.gz"
    with tarfile.open(archive, "w:gz", compresslevel=6) as tar:
        tar.add(tree, tree.name)
    shutil.rmtree(tree)
    return archive


def deliver(program: str, about: str | None, *builders: Callable[[], Path]) -> int:
    """The command line of a program that builds some files, and copies them to a folder."""
    parser = argparse.ArgumentParser(prog=program, description=about)
    parser.add_argument("folder", nargs="?", type=Path, default=Path(), help="default: this one")
    folder = parser.parse_args().folder
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        parser.error(f"{folder}: not a folder that can be written to")
    try:
        for builder in builders:
            print(shutil.copy(builder(), folder))
    except OSError as error:
        print(f"{program}: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(deliver("tools/package", __doc__, build))
