"""Builds Skerry as its users do: outside the checkout, with the system's GCC and CMake.

The builds persist, and read a copy of the checkout in which only files whose content differs are
touched. So a repeat run, from any checkout, compiles only what changed.
"""

import fcntl
import functools
import os
import re
import shutil
import subprocess
from pathlib import Path

import debian
import lint
from project import CACHE, PREFIX, ROOT

WORK = CACHE / "outside"
LIBRARY_DIR = "usr/lib/x86_64-linux-gnu"
# What a game might set for its whole project.
HOSTILE_FLAGS = ["-Ofast", "-ffast-math", "-march=native", "-ffp-contract=fast", "-flto"]
# Keeps a cross build from finding this system's libraries.
ONLY_UNDER_ROOT = {
    f"CMAKE_FIND_ROOT_PATH_MODE_{kind}": "ONLY" for kind in ("INCLUDE", "LIBRARY", "PACKAGE")
}
JOBS = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(len(os.sched_getaffinity(0))))


def libraries() -> Path:
    return debian.unpacked(
        "libhwy-dev",
        "libassimp-dev",
        "libcli11-dev",
        "libmeshoptimizer-dev",
        "liburdfdom-dev",
        "rapidjson-dev",
    )


def environment(*roots: Path) -> dict[str, str]:
    """The user's PATH without the pinned toolchain, and the programs and libraries of `roots`."""
    folders = [name for name in os.environ["PATH"].split(":") if name != str(PREFIX / "bin")]
    result = {
        name: value
        for name, value in os.environ.items()
        if name not in ("CC", "CXX", "CFLAGS", "CXXFLAGS", "LDFLAGS", "LD_LIBRARY_PATH")
        and not name.startswith(("SKERRY_SIMD", "CMAKE_", "PKG_CONFIG_"))
    }
    result["PATH"] = ":".join([*(str(root / "usr/bin") for root in roots), *folders])
    if roots:
        result["LD_LIBRARY_PATH"] = ":".join(str(root / LIBRARY_DIR) for root in roots)
    return result


def build_tools() -> Path:
    for program in ("g++", "cmake", "git"):
        if not shutil.which(program):
            raise OSError(f"this needs {program} on PATH")
    return debian.unpacked("ninja-build", "pkgconf")


def output_of(*command: str | Path, env: dict[str, str] | None = None, cwd: Path = WORK) -> str:
    """Runs a command that must succeed, and returns what it printed."""
    result = subprocess.run(
        command,
        cwd=cwd,
        env=env or environment(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    if result.returncode != 0:
        print((result.stdout + result.stderr)[-8000:], flush=True)
        words = " ".join(map(str, command))
        raise OSError(f"exit status {result.returncode} from {words}")
    return result.stdout.strip()


@functools.cache
def npm() -> Path:
    return Path(output_of(ROOT / "tools/viewer/with_node", "sh", "-c", "command -v npm", cwd=ROOT))


def environment_with_npm(root: Path) -> dict[str, str]:
    """For a build of the command, which fetches the viewer's packages."""
    env = environment(build_tools(), root)
    return env | {"PATH": f"{env['PATH']}:{npm().parent}"}


def write_if_changed(path: Path, content: bytes) -> None:
    if not path.exists() or path.read_bytes() != content:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def mirror(files: list[Path], target: Path) -> None:
    for name in files:
        write_if_changed(target / name, (ROOT / name).read_bytes())
        shutil.copymode(ROOT / name, target / name)
    wanted = set(files)
    for path in list(target.rglob("*")):
        name = path.relative_to(target)
        if path.is_file() and name.parts[0] != ".git" and name not in wanted:
            path.unlink()


@functools.cache
def source() -> Path:
    """A Git repository whose HEAD is the checkout as it stands. The first call takes the lock."""
    repository = WORK / "skerry"
    repository.mkdir(parents=True, exist_ok=True)
    # Held until this process ends.
    fcntl.flock(os.open(WORK / "lock", os.O_CREAT | os.O_WRONLY), fcntl.LOCK_EX)
    mirror(lint.all_files(), repository)
    git("init", "--quiet")
    git("add", "--all", "--force")
    if git("status", "--porcelain"):
        git("commit", "--quiet", "--no-verify", "--message=Copy the checkout")
    return repository


def git(*arguments: str) -> str:
    settings = ["user.name=Skerry", "user.email=", "commit.gpgSign=false"]
    options = [word for setting in settings for word in ("-c", setting)]
    # In a Git hook, these variables would point at the checkout.
    env = {name: value for name, value in environment().items() if not name.startswith("GIT_")}
    return output_of("git", *options, *arguments, env=env, cwd=WORK / "skerry")


def consumer() -> Path:
    """A user's project, made of tools/consumer and the determinism scenes."""
    project = WORK / "consumer"
    for path in (source() / "tools/consumer").iterdir():
        write_if_changed(project / path.name.removesuffix(".in"), path.read_bytes())
    for path in (source() / "tools/determinism").iterdir():
        if path.suffix in (".cc", ".h"):
            write_if_changed(project / "tools/determinism" / path.name, path.read_bytes())
    return project


def configure(name: str, project: Path, env: dict[str, str], **options: str | Path) -> Path:
    """Returns the project's build folder."""
    print(f"Building {name}", flush=True)
    definitions = [f"-D{option}={value}" for option, value in options.items()]
    output_of("cmake", "-S", project, "-B", WORK / name, "-GNinja", *definitions, env=env)
    return WORK / name


def build(folder: Path, env: dict[str, str], targets: str) -> None:
    output_of(
        "cmake", "--build", folder, "--parallel", JOBS, "--", "-k0", *targets.split(), env=env
    )


def cmake(
    name: str, project: Path, env: dict[str, str], targets: str, **options: str | Path
) -> Path:
    """Configures and builds the targets of a project, and returns its build folder."""
    folder = configure(name, project, env, **options)
    build(folder, env, targets)
    return folder


def highway_headers() -> Path:
    """The pinned ones, without the toolchain's other headers, which are for Linux."""
    folder = WORK / "highway-headers"
    if not folder.exists():
        folder.mkdir()
        (folder / "hwy").symlink_to(PREFIX / "include/hwy")
    return folder


def whole_build_options(
    name: str, env: dict[str, str], cross_options: dict[str, str | Path]
) -> dict[str, str | Path]:
    """Makes a cross build include the tests, and the command without Assimp and urdfdom."""
    meshoptimizer = debian.source("meshoptimizer")
    built = cmake(f"{name}-meshoptimizer", meshoptimizer, env, "all", **cross_options)
    return {
        "FETCHCONTENT_SOURCE_DIR_HIGHWAY": debian.source("highway"),
        "FETCHCONTENT_SOURCE_DIR_GOOGLETEST": debian.source("googletest"),
        "SKERRY_TESTS": "ON",
        "SKERRY_CLI": "ON",
        "SKERRY_CLI11_INCLUDE": libraries() / "usr/include",
        "SKERRY_RAPIDJSON_INCLUDE": libraries() / "usr/include",
        "SKERRY_MESHOPTIMIZER_INCLUDE": meshoptimizer / "src",
        "SKERRY_MESHOPTIMIZER_LIBRARY": built / "libmeshoptimizer.a",
    }


def c_functions() -> list[str]:
    """Those that <skerry.h> declares, sorted."""
    header = (ROOT / "core/include/skerry.h").read_text()
    return sorted(
        re.findall(r"\b(skerry_\w+)\([^)]*\);", re.sub(r"/\*.*?\*/", "", header, flags=re.S))
    )
