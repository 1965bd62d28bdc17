"""Finds, installs or builds each engine's runner, and gives the command that starts it."""

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from failure import RaceError

ROOT = Path(__file__).resolve().parents[2]
SOURCES = ROOT / "bench/race/peers"
WITH_NODE = ROOT / "tools/viewer/with_node"

JOLT_PACKAGE = "jolt-physics=5.5.0=h171cf75_0"
RAPIER_PACKAGE = "@dimforge/rapier3d-simd-compat@0.21.0"
JOLT_FLAGS = [
    *("-std=c++20", "-O2", "-fno-rtti", "-march=haswell", "-ffp-contract=off", "-pthread"),
    # These must match the definitions that the package was built with.
    *("-DNDEBUG", "-DJPH_SHARED_LIBRARY", "-DJPH_CROSS_PLATFORM_DETERMINISTIC"),
    "-DJPH_OBJECT_STREAM",
]

Command = list[str]


def call(*command: str | Path) -> None:
    """Runs a set-up command. Its output goes to standard error, to keep the table clean."""
    done = subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr)
    if done.returncode != 0:
        raise RaceError(f"{Path(command[0]).name} ended with status {done.returncode}")


def cache() -> Path:
    user_cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("SKERRY_CACHE") or user_cache / "skerry").resolve() / "race"


def set_up_once(name: str, inputs: object, set_up: Callable[[Path], None]) -> Path:
    """Returns a cached folder that `set_up` has filled. Other `inputs` get another folder."""
    folder = cache() / f"{name}-{hashlib.sha256(repr(inputs).encode()).hexdigest()[:12]}"
    stamp = folder / "done"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with (folder.parent / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        # The stamp comes last, so an interrupted set-up starts again from nothing.
        if not stamp.exists():
            print(f"setting up {folder}", file=sys.stderr)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            set_up(folder)
            stamp.touch()
    return folder


def install_jolt_package(folder: Path) -> None:
    names = ["micromamba", "mamba", "conda", os.getenv("MAMBA_EXE"), os.getenv("CONDA_EXE")]
    installer = next((name for name in names if name and shutil.which(name)), None)
    if not installer:
        raise RaceError("Jolt needs micromamba, mamba or conda on PATH; or pass --without jolt")
    # Its only dependency is the C++ library, which the pinned toolchain has.
    options = ["--yes", "--quiet", "--no-deps", "--override-channels", "--channel", "conda-forge"]
    call(installer, "create", *options, "--prefix", folder / "prefix", JOLT_PACKAGE)


def install_jolt() -> Command:
    toolchain = Path(os.environ["SKERRY_TOOLCHAIN"])
    jolt = set_up_once("jolt", JOLT_PACKAGE, install_jolt_package) / "prefix"
    flags = [*JOLT_FLAGS, "-iquote.", "-fuse-ld=lld", "-lJolt"]
    for prefix in (toolchain, jolt):
        flags += [f"-isystem{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"]
    sources = [SOURCES / "runner.h", *sorted(SOURCES.glob("jolt*"))]

    def build(folder: Path) -> None:
        call(toolchain / "bin/clang++", SOURCES / "jolt.cc", *flags, "-o", folder / "jolt")

    inputs = (flags, [source.read_bytes() for source in sources])
    return [str(set_up_once("jolt-runner", inputs, build) / "jolt")]


def install_rapier() -> Command:
    def install(folder: Path) -> None:
        options = ["--ignore-scripts", "--no-audit", "--no-fund", "--no-package-lock"]
        call(WITH_NODE, "npm", "install", *options, "--prefix", folder, RAPIER_PACKAGE)

    modules = set_up_once("rapier", RAPIER_PACKAGE, install) / "node_modules"
    return ["env", f"NODE_PATH={modules}", str(WITH_NODE), "node", str(SOURCES / "rapier.mjs")]


PACKAGED: dict[str, Callable[[], Command]] = {"jolt": install_jolt, "rapier": install_rapier}


def build_skerry() -> Command:
    call(ROOT / "bazelw", "build", "//tools/cli:skerry")
    call(ROOT / "bazelw", "shutdown")  # An idle server still collects garbage.
    return [str(ROOT / "bazel-bin/tools/cli/skerry")]


def build_skerry_wasm() -> Command:
    """The npm package, installed as its users install it, beside the runner that uses it."""
    folder = cache() / "skerry-wasm"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    call(ROOT / "tools/npm_package", folder)
    (folder / "package.json").write_text('{"type": "module"}')
    options = ["--offline", "--no-audit", "--no-fund", "--prefix", str(folder)]
    call(WITH_NODE, "npm", "install", *options, next(folder.glob("*.tgz")))
    for script in (
        SOURCES / "runner.mjs",
        SOURCES / "skerry.mjs",
        ROOT / "js/tests/scene_player.js",
    ):
        shutil.copy(script, folder)
    return [str(WITH_NODE), "node", str(folder / "skerry.mjs")]


def given(path: Path) -> Command:
    if not (path.is_file() and os.access(path, os.X_OK)):
        raise RaceError(f"{path}: not an executable file")
    return [str(path.absolute())]
