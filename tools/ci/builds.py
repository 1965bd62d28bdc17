"""The ways of building tools/determinism's programs. Each is made once, when first asked for."""

import functools
import os
import shutil
import tarfile
from dataclasses import dataclass, field
from pathlib import Path

import debian
import outside
import package
import wasm
import windows
from outside import WORK, output_of
from project import BAZEL, ROOT


@dataclass(frozen=True)
class Build:
    folder: Path  # Holds the programs.
    emulator: list[Path] = field(default_factory=list)
    suffix: str = ""

    def command(self, program: str, *arguments: str | Path) -> list[str | Path]:
        return [*self.emulator, self.folder / (program + self.suffix), *arguments]


@functools.cache
def checkout(config: str = "") -> Build:
    """With the pinned Clang, in a configuration of .bazelrc."""
    print(f"Building the checkout {config}".strip(), flush=True)
    options = [f"--config={config}"] if config else []
    targets = ["//tools/determinism:hashes", "//tools/determinism:resume"]
    output_of(BAZEL, "build", *options, *targets, env=dict(os.environ), cwd=ROOT)
    link = f"bazel-{config}-bin" if config else "bazel-bin"
    return Build((ROOT / link / "tools/determinism").resolve())


@functools.cache
def unpacked_package() -> Path:
    """The package, somewhere other than where it was made."""
    archive = package.build()
    folder = WORK / "moved package"
    shutil.rmtree(folder, ignore_errors=True)
    with tarfile.open(archive) as tar:
        tar.extractall(folder, filter="data")
    return next(folder.iterdir())


@functools.cache
def from_package() -> Build:
    """By find_package, with no Highway in sight. The package is built by GCC."""
    prefix = unpacked_package()
    env = outside.environment(outside.build_tools())
    return Build(
        outside.cmake(
            "from-package",
            outside.consumer(),
            env,
            "all",
            skerry_DIR=prefix / "lib/cmake/skerry",
            CMAKE_DISABLE_FIND_PACKAGE_hwy="ON",
        )
    )


@functools.cache
def by_fetch_content() -> Build:
    """By GCC, with hostile flags."""
    project = outside.consumer()
    return Build(
        outside.cmake(
            "fetch-content",
            project,
            outside.environment(outside.build_tools(), outside.libraries()),
            "hashes",
            REPOSITORY=outside.source().as_uri(),
            COMMIT=outside.git("rev-parse", "HEAD"),
            CMAKE_PREFIX_PATH=outside.libraries() / "usr",
            CMAKE_CXX_FLAGS=" ".join([*outside.HOSTILE_FLAGS, "-fsingle-precision-constant"]),
            CMAKE_INTERPROCEDURAL_OPTIMIZATION="ON",
        )
    )


@functools.cache
def for_aarch64() -> Build:
    """By Debian's cross compiler, with hostile flags, to run under QEMU."""
    project = outside.consumer()
    cross = debian.unpacked("g++-aarch64-linux-gnu", "qemu-user-static")
    folder = outside.cmake(
        "aarch64",
        project,
        outside.environment(outside.build_tools(), cross),
        "hashes resume",
        REPOSITORY=outside.source().as_uri(),
        COMMIT=outside.git("rev-parse", "HEAD"),
        HIGHWAY_HEADERS=outside.libraries() / "usr/include",
        CMAKE_SYSTEM_NAME="Linux",
        CMAKE_SYSTEM_PROCESSOR="aarch64",
        CMAKE_SYSROOT=cross,
        CMAKE_CXX_COMPILER=cross / "usr/bin/aarch64-linux-gnu-g++",
        CMAKE_CXX_FLAGS="-Ofast -ffp-contract=fast -flto",
        CMAKE_EXE_LINKER_FLAGS="-static",
    )
    return Build(folder, [cross / "usr/bin/qemu-aarch64-static"])


def for_windows() -> Build:
    return Build(windows.configure(), [windows.wine()], ".exe")


def for_wasm() -> Build:
    return Build(wasm.build("hashes resume"), [wasm.emscripten() / "bin/node"], ".js")
