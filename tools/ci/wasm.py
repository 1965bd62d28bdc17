"""Builds Skerry with the pinned Emscripten."""

import functools
from pathlib import Path

import outside
from project import further_prefix


def emscripten() -> Path:
    """The prefix that holds it, and a Node.js."""
    return further_prefix("wasm")


def emscripten_home() -> Path:
    return (emscripten() / "bin/emcc").resolve().parent


@functools.cache
def build(targets: str) -> Path:
    """Returns the folder that holds the targets of cmake/wasm.cmake."""
    source = outside.source()
    env = outside.environment(outside.build_tools())
    env["PATH"] = f"{emscripten() / 'bin'}:{env['PATH']}"
    env["EM_BINARYEN_ROOT"] = str(further_prefix("binaryen"))
    return outside.cmake(
        "wasm",
        source,
        env,
        targets,
        CMAKE_TOOLCHAIN_FILE=emscripten_home() / "cmake/Modules/Platform/Emscripten.cmake",
        SKERRY_HIGHWAY_INCLUDE=outside.highway_headers(),
    )
