"""Uses Skerry from outside the checkout, in each of the ways that docs/embedding.md describes."""

import json
import os
import re
import shlex
from collections.abc import Callable
from pathlib import Path

import bazel_consumer
import builds
import cmake_requests
import compile_only
import matrix
import npm_checks
import outside
import package
import windows
from builds import Build
from outside import WORK, output_of
from project import BAZEL, PREFIX, ROOT, Tally

SCENE = "tools/consumer/scene.json"
FUSED_INSTRUCTION = re.compile(r"\t(vfn?m(add|sub)|fn?m(add|sub|la|ls)\b)")  # x86's, and Arm's.


def same_hash(name: str, build: Build) -> bool:
    return matrix.agree(name, matrix.play(build, "hashes", "2"), matrix.reference())


def is_unfused(library: Path) -> bool:
    """This covers the code that no scene reaches."""
    code = output_of(PREFIX / "bin/llvm-objdump", "-d", "--no-show-raw-insn", library)
    return "sqrt" in code and not FUSED_INSTRUCTION.search(code)


def sources_match_bazel() -> bool:
    package.build()
    commands = json.loads((WORK / "package/compile_commands.json").read_text())
    files = {Path(command["file"]) for command in commands}
    by_cmake = {
        str(file.relative_to(outside.source()))
        for file in files
        if file.is_relative_to(outside.source())
    }
    shipped = "deps(//core/c_api:libskerry_c.so + //tools/cli:skerry)"
    query = f'filter("^//.*\\.cc$", kind("source file", {shipped}))'
    # A plain query would also load what only other platforms select, and fetch rules for it.
    options = ["--noshow_progress", "--output=files"]
    paths = output_of(BAZEL, "cquery", *options, query, env=dict(os.environ), cwd=ROOT)
    by_bazel = set(paths.split())
    for name in sorted(by_cmake ^ by_bazel):
        print(f"Only {'CMake' if name in by_cmake else 'Bazel'} builds {name}")
    return by_cmake == by_bazel


def loads_only_its_own() -> bool:
    tree = builds.unpacked_package()
    loaded = {}
    for program in ("bin/skerry", "lib/libskerry.so", "lib/libskerry_c.so"):
        for name, path in package.loaded_libraries(tree / program, outside.environment()).items():
            loaded[f"{program} loads {name} from {path}"] = path.resolve().is_relative_to(tree)
    print("".join(f"{line}\n" for line, inside in loaded.items() if not inside), end="")
    return bool(loaded) and all(loaded.values())


def command_line_matches() -> bool:
    """With an empty environment, the package's command runs a scene as the checkout's does."""
    output_of(BAZEL, "build", "//tools/cli:skerry", env=dict(os.environ), cwd=ROOT)
    packaged = builds.unpacked_package() / "bin/skerry"
    hashes = [
        re.findall(r"\b[0-9a-f]{16}\b", output_of("env", "-i", program, "run", ROOT / SCENE))
        for program in (packaged, ROOT / "bazel-bin/tools/cli/skerry")
    ]
    page = WORK / "replay.html"
    page.unlink(missing_ok=True)
    output_of("env", "-i", packaged, "view", ROOT / SCENE, "-o", page)
    return bool(hashes[0]) and hashes[0] == hashes[1] and "three.js" in page.read_text()


def with_pkg_config(library: str, *compile_command: str | Path) -> Path:
    tree = builds.unpacked_package()
    env = outside.environment(outside.build_tools())
    env["PKG_CONFIG_LIBDIR"] = str(tree / "lib/pkgconfig")
    flags = shlex.split(output_of("pkgconf", "--cflags", "--libs", library, env=env))
    program = WORK / "pkg-config" / library
    program.parent.mkdir(exist_ok=True)
    output_of(*compile_command, *flags, f"-Wl,-rpath,{tree}/lib", "-o", program)
    return program


def c_program_runs() -> bool:
    """The program is the manual's."""
    source = WORK / "hello.c"
    source.write_text((ROOT / "docs/c-api.md").read_text().split("```c\n")[1].split("```")[0])
    strict = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"]
    program = with_pkg_config("skerry_c", "gcc", *strict, source)
    return output_of(program) == "falls at 9.81 m/s"


def cpp_program_runs() -> bool:
    project = outside.consumer()
    sources = [project / "tools/determinism" / name for name in ("hashes.cc", "scenes.cc")]
    program = with_pkg_config("skerry", "g++", "-std=c++20", f"-I{project}", *sources)
    return output_of(program) == matrix.reference().stdout.strip()


def c_library_passes() -> bool:
    tree = builds.unpacked_package()
    test = ROOT / "core/api/tests/ctypes_test.py"
    arguments = [test, tree / "lib/libskerry_c.so", tree / "include/skerry.h"]
    output_of("python3", "-B", *arguments, env=dict(os.environ))
    return True


def stage(checks: dict[str, Callable[[], bool]]) -> Callable[[], Tally]:
    """The first check that cannot run ends the stage, since the rest need the same build."""

    def check() -> Tally:
        tally = Tally()
        for name, passes in checks.items():
            try:
                tally.record(name, passes())
            except OSError as error:
                tally.record(f"{name}: {error}", False)
                break
        return tally

    return check


from_package = stage(
    {
        "find_package": lambda: same_hash("find_package", builds.from_package()),
        "the version file": cmake_requests.versions_are_matched,
        "CMake builds Bazel's sources": sources_match_bazel,
        "nothing is fused": lambda: is_unfused(builds.unpacked_package() / "lib/libskerry.so"),
        "it loads only its own libraries": loads_only_its_own,
        "pkg-config, from C": c_program_runs,
        "pkg-config, from C++": cpp_program_runs,
        "ctypes, and the exports": c_library_passes,
        "the command line": command_line_matches,
    }
)
by_cmake = stage(
    {
        "Highway with no package": cmake_requests.highway_is_found_without_its_package,
        "FetchContent": lambda: same_hash("FetchContent", builds.by_fetch_content()),
        "nothing is fused": lambda: is_unfused(
            builds.by_fetch_content().folder / "_deps/skerry-build/libskerry.a"
        ),
    }
)
by_bazel = stage(
    {
        "WORKSPACE": lambda: same_hash("WORKSPACE", Build(bazel_consumer.from_workspace())),
        "MODULE.bazel": lambda: same_hash("MODULE.bazel", Build(bazel_consumer.with_modules())),
    }
)
on_windows = stage(
    {
        "the tests, under Wine": windows.tests_pass,
        "the DLL's imports and exports": windows.dll_stands_alone,
        "the DLL, from Microsoft's ABI": windows.dll_serves_microsofts_abi,
        "MinGW fuses nothing": lambda: is_unfused(windows.skerry() / "libskerry.a"),
        "clang-cl fuses nothing": lambda: is_unfused(compile_only.by_clang_cl()),
    }
)
on_macos = stage(
    {
        "the C library's exports": compile_only.macos_library_exports_the_header,
        "the command's search path": compile_only.macos_command_finds_its_libraries,
        "nothing is fused": lambda: is_unfused(compile_only.for_macos() / "lib/libskerry.a"),
    }
)
from_npm = stage(
    {"the tests": npm_checks.tests_pass, "the manual's programs": npm_checks.manual_is_true}
)
