"""Compiles Skerry for platforms that cannot be run here: with clang-cl, and for macOS.

Neither Microsoft's headers nor Apple's SDK can be had on Linux, so each build takes stand-ins.
"""

import functools
import os
import re
from pathlib import Path

import debian
import outside
import windows
from outside import output_of
from project import PREFIX, further_prefix

TOOLS = PREFIX / "bin"


@functools.cache
def by_clang_cl() -> Path:
    """The C++ library for Microsoft's ABI, in a project that asks for fused multiply-adds."""
    source = outside.source()
    env = outside.environment(outside.build_tools())
    folder = outside.configure(
        "clang-cl",
        source,
        env,
        CMAKE_SYSTEM_NAME="Windows",
        CMAKE_SYSTEM_PROCESSOR="AMD64",
        CMAKE_CXX_COMPILER=TOOLS / "clang-cl",
        CMAKE_CXX_FLAGS="--no-default-config /EHsc /fp:fast /arch:AVX2",
        CMAKE_AR=TOOLS / "llvm-lib",
        CMAKE_BUILD_TYPE="Release",
        CMAKE_TRY_COMPILE_TARGET_TYPE="STATIC_LIBRARY",
        SKERRY_CLI="OFF",
        SKERRY_HIGHWAY_INCLUDE=outside.highway_headers(),
        SKERRY_HIGHWAY_LIBRARY="hwy.lib",  # Nothing is linked.
    )
    # clang-cl reads more options from CL. These give it MinGW's headers, and the macros that they
    # look for. CMake must not see them, or it would take the compiler for another.
    cpp = next(windows.mingw().glob(f"usr/lib/gcc/{windows.MINGW}/*-posix/include/c++"))
    libc = windows.mingw() / "usr" / windows.MINGW / "include"
    options = ["/X", f"/clang:-idirafter{libc}", f"/imsvc{cpp}", f"/imsvc{cpp / windows.MINGW}"]
    options += ["/clang:-fgnuc-version=12.2.0", "-fno-ms-compatibility", "/U_MSC_VER"]
    options += [
        "/D__MINGW32__",
        "/D__MINGW64__",
        "/D__MSVCRT__",
        "/D__STDC__",
        "/D__declspec=__declspec",
    ]
    outside.build(folder, env | {"CL": " ".join(options)}, "skerry")
    return folder / "skerry.lib"


@functools.cache
def for_macos() -> Path:
    """The libraries, the command and the tests for Apple silicon. Clang and libc++ are version 16,
    which is older than Xcode 16's. The C library's headers and stubs are Zig's."""
    source = outside.source()
    clang = debian.unpacked("clang-16")
    libc = further_prefix("macos-libc") / "lib/zig/libc"
    libcxx = further_prefix("macos-libcxx")
    env = outside.environment_with_npm(clang)
    headers = [libcxx / "include/c++/v1", libc / "include/any-macos-any"]
    compile_flags = f"-nostdlibinc -isystem{headers[0]} -idirafter{headers[1]}"
    # These headers are older than macOS 13.3, and so say that no macOS can print a float.
    compile_flags += " -D_LIBCPP_DISABLE_AVAILABILITY"
    link_flags = f"-fuse-ld=lld --ld-path={TOOLS}/ld64.lld -L{libc}/darwin -L{libcxx}/lib"
    # CMake sets this flag itself only where it can ask macOS for its version.
    rules = outside.WORK / "macos-rules.cmake"
    outside.write_if_changed(rules, b"set(CMAKE_SHARED_LIBRARY_RUNTIME_C_FLAG -Wl,-rpath,)\n")
    options: dict[str, str | Path] = {
        "CMAKE_SYSTEM_NAME": "Darwin",
        "CMAKE_USER_MAKE_RULES_OVERRIDE": rules,
        "CMAKE_SYSTEM_PROCESSOR": "arm64",
        "CMAKE_INSTALL_NAME_TOOL": TOOLS / "llvm-install-name-tool",
        "CMAKE_AR": TOOLS / "llvm-ar",
        "CMAKE_RANLIB": TOOLS / "llvm-ranlib",
        "CMAKE_BUILD_WITH_INSTALL_RPATH": "ON",
        "CMAKE_POLICY_DEFAULT_CMP0056": "NEW",  # So that the test of the compiler gets the linker.
        "CMAKE_FIND_ROOT_PATH": libcxx,
        **{f"CMAKE_{kind}_LINKER_FLAGS": link_flags for kind in ("EXE", "SHARED")},
        **outside.ONLY_UNDER_ROOT,
    }
    for language, program in {"C": "clang", "CXX": "clang++"}.items():
        options[f"CMAKE_{language}_COMPILER"] = clang / "usr/lib/llvm-16/bin" / program
        options[f"CMAKE_{language}_COMPILER_TARGET"] = "arm64-apple-macos13.3"
        options[f"CMAKE_{language}_FLAGS"] = compile_flags
    folder = outside.cmake(
        "macos",
        source,
        env,
        "all",
        **outside.whole_build_options("macos", env, options),
        **options,
    )
    output_of("cmake", "--install", folder, "--prefix", folder / "installed", env=env)
    return folder / "installed"


def macos_library_exports_the_header() -> bool:
    library = for_macos() / "lib/libskerry_c.dylib"
    exports = output_of(TOOLS / "llvm-nm", "-gjU", library).split()
    return sorted(name.removeprefix("_") for name in exports) == outside.c_functions()


def macos_command_finds_its_libraries() -> bool:
    listing = output_of(
        TOOLS / "llvm-otool", "-l", for_macos() / "bin/skerry", env=dict(os.environ)
    )
    return "@loader_path/../lib" in re.findall(r" path (\S+)", listing) and "ORIGIN" not in listing
