"""Cross-compiles Skerry with Debian's MinGW, and tests it under Wine."""

import functools
import os
import re
from pathlib import Path

import debian
import outside
from outside import WORK, output_of
from project import CACHE, PREFIX

MINGW = "x86_64-w64-mingw32"
SYSTEM_DLLS = {"kernel32.dll", "msvcrt.dll"}


def mingw() -> Path:
    return debian.unpacked("g++-mingw-w64-x86-64-posix", "gcc-mingw-w64-x86-64-posix")


@functools.cache
def wine() -> Path:
    """A script that runs a Windows program, in a Wine prefix that is ready."""
    root = debian.unpacked("wine64")
    # Wine would start its server through this script, which knows only the system's paths.
    (root / "usr/lib/wine/wineserver").unlink(missing_ok=True)
    home = CACHE / "wine"
    script = home / "wine"
    settings = {
        "WINEPREFIX": home / "prefix",
        "WINESERVER": root / "usr/lib/wine/wineserver64",
        "WINEPATH": f"Z:{root}/usr/{MINGW}/lib",  # Its zlib, which installing would have copied.
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree=;mshtml=;winedbg.exe=",
        "LD_LIBRARY_PATH": root / outside.LIBRARY_DIR,
        "LC_ALL": "C.UTF-8",  # How Wine reads the names of files.
    }
    lines = ["#!/bin/sh", *(f"export {name}='{value}'" for name, value in settings.items())]
    lines.append(f"exec '{root}/usr/lib/wine/wine64' \"$@\"\n")
    outside.write_if_changed(script, "\n".join(lines).encode())
    script.chmod(0o755)
    output_of(script, "wineboot")
    return script


def environment() -> dict[str, str]:
    return outside.environment_with_npm(mingw())


def cross_options() -> dict[str, str | Path]:
    programs = mingw() / "usr/bin"
    return {
        "CMAKE_SYSTEM_NAME": "Windows",
        "CMAKE_SYSTEM_PROCESSOR": "AMD64",
        "CMAKE_C_COMPILER": programs / f"{MINGW}-gcc-posix",
        "CMAKE_CXX_COMPILER": programs / f"{MINGW}-g++-posix",
        # windres would look for a preprocessor by a name that only an installed package has.
        "CMAKE_RC_FLAGS": f"--preprocessor={programs / f'{MINGW}-cpp-posix'}",
        "CMAKE_FIND_ROOT_PATH": mingw() / "usr" / MINGW,
        **outside.ONLY_UNDER_ROOT,
    }


@functools.cache
def configure() -> Path:
    """A user's project with hostile flags, which also builds Skerry's tests and command."""
    project = outside.consumer()
    return outside.cmake(
        "windows",
        project,
        environment(),
        "hashes resume",
        REPOSITORY=outside.source().as_uri(),
        COMMIT=outside.git("rev-parse", "HEAD"),
        CMAKE_CXX_FLAGS="-Ofast -ffp-contract=fast",
        CMAKE_EXE_LINKER_FLAGS="-static",
        CMAKE_CROSSCOMPILING_EMULATOR=wine(),
        **outside.whole_build_options("windows", environment(), cross_options()),
        **cross_options(),
    )


@functools.cache
def skerry() -> Path:
    """Skerry's own build folder, with everything built."""
    outside.build(configure(), environment(), "all")
    return configure() / "_deps/skerry-build"


def tests_pass() -> bool:
    options = ["--no-tests=error", "--output-on-failure", "--parallel", outside.JOBS]
    print(output_of("ctest", "--test-dir", skerry(), *options).splitlines()[-3], flush=True)
    return True


def dll_stands_alone() -> bool:
    """It exports the header's functions, and imports only from Windows itself."""
    listing = output_of(PREFIX / "bin/llvm-objdump", "-p", skerry() / "skerry_c.dll")
    imports = {name.lower() for name in re.findall(r"DLL Name: (\S+)", listing)}
    exports = re.findall(r"^ +\d+ +0x\w+ +(\S+)$", listing.partition("Export Table:")[2], re.M)
    return imports <= SYSTEM_DLLS and sorted(exports) == outside.c_functions()


def dll_serves_microsofts_abi() -> bool:
    """A C program, compiled by clang-cl and linked as link.exe would, calls the DLL."""
    program = skerry() / "without_runtime.exe"
    source = outside.source() / "tools/consumer/without_runtime.c"
    compile_options = ["/W4", "/WX", "/GS-", "/Zl", f"/I{outside.source() / 'core/include'}"]
    link_options = ["/entry:start", "/subsystem:console", f"/out:{program}"]
    unit = WORK / "without_runtime.obj"
    env = dict(os.environ)
    output_of(
        "clang-cl",
        "--no-default-config",
        "/c",
        "/clang:-ffreestanding",
        *compile_options,
        f"/Fo{unit}",
        "--",
        source,
        env=env,
    )
    output_of("lld-link", *link_options, unit, skerry() / "skerry_c.lib", env=env)
    output_of(wine(), program)
    return True
