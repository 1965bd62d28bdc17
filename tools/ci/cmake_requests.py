"""Checks what CMake finds. These only configure, so they are quick."""

import shutil
from pathlib import Path

import builds
import outside
from outside import WORK

START = "cmake_minimum_required(VERSION 3.21)\nproject(user CXX)\n"


def configure(script: str, **options: str | Path) -> Path:
    project = WORK / "request"
    shutil.rmtree(WORK / "request-build", ignore_errors=True)
    outside.write_if_changed(project / "CMakeLists.txt", (START + script).encode())
    return outside.configure(
        "request-build", project, outside.environment(outside.build_tools()), **options
    )


def versions_are_matched() -> bool:
    """A request takes its own minor release alone, unless it is a range or the first release's."""
    prefix = builds.unpacked_package()
    major, minor, patch = map(int, prefix.name.split("-")[1].split("."))
    expected = {
        "": True,
        f"{major}.{minor}": True,
        f"{major}.{minor}.{patch + 1}": False,
        f"{major}.{minor + 1}": False,
        f"{major + 1}.0": False,
        "0.0": False,
        "0.1.1": False,
        "0.1 EXACT": False,
        "0.1": True,
        f"0.1...<{major + 1}": True,
        f"0.1...<{major}.{minor}": False,
    }
    script = "".join(
        f'find_package(skerry {request} QUIET NO_DEFAULT_PATH PATHS "{prefix}")\n'
        'file(APPEND ${CMAKE_BINARY_DIR}/found "${skerry_FOUND}")\n'
        for request in expected
    )
    found = (configure(script) / "found").read_text()
    return found == "".join(str(int(wanted)) for wanted in expected.values())


def highway_is_found_without_its_package() -> bool:
    """As upstream installs 1.0.3: headers and a library, with nothing for CMake."""
    prefix = WORK / "bare-highway"
    for link, target in {
        "include/hwy": "usr/include/hwy",
        "lib/libhwy.so": f"{outside.LIBRARY_DIR}/libhwy.so",
    }.items():
        (prefix / link).parent.mkdir(parents=True, exist_ok=True)
        (prefix / link).unlink(missing_ok=True)
        (prefix / link).symlink_to(outside.libraries() / target)
    folder = configure(
        f'add_subdirectory("{outside.source()}" skerry)\n',
        CMAKE_PREFIX_PATH=prefix,
        CMAKE_FIND_USE_CMAKE_SYSTEM_PATH="OFF",
        FETCHCONTENT_SOURCE_DIR_HIGHWAY=prefix / "absent",  # So a fetch would fail.
    )
    return str(prefix / "include") in (folder / "build.ninja").read_text()
