"""Installs the Python package as its users do, and tests it beside MuJoCo and beside Ray."""

import shutil
import subprocess
from pathlib import Path

import outside
from bazel_tests import count_cases
from outside import WORK, output_of
from project import ROOT, Tally

TESTS = ROOT / "python/tests"
PIP = ["-m", "pip", "--disable-pip-version-check"]
OFFLINE = ["--no-build-isolation", "--no-deps", "--no-index", "--no-cache-dir"]


def prefix_of(name: str) -> Path:
    setup = subprocess.run(
        [ROOT / "tools/build/toolchain", f"--{name}"],
        stdout=subprocess.PIPE,
        text=True,
        check=False,
    )
    if setup.returncode != 0:
        raise OSError(f"the environment {name} could not be set up")
    return Path(setup.stdout.strip())


def environment(prefix: Path) -> dict[str, str]:
    result = outside.environment()
    return result | {"PATH": f"{prefix}/bin:{result['PATH']}", "CMAKE_PREFIX_PATH": str(prefix)}


def fresh(name: str) -> Path:
    shutil.rmtree(WORK / name, ignore_errors=True)
    return WORK / name


def install_from_git(prefix: Path) -> Path:
    """Returns the folder that holds the package. It takes the system's compiler."""
    print("Installing the Python package from a Git URL", flush=True)
    target, url = fresh("python-from-git"), f"git+{outside.source().as_uri()}"
    output_of(
        prefix / "bin/python",
        *PIP,
        "install",
        *OFFLINE,
        "--target",
        target,
        url,
        env=environment(prefix),
    )
    return target


def build_wheel(prefix: Path) -> Path:
    print("Building a wheel", flush=True)
    folder, keep = fresh("wheels"), f"--config-settings=build-dir={WORK / 'wheel-build'}"
    output_of(
        prefix / "bin/python",
        *PIP,
        "wheel",
        *OFFLINE,
        keep,
        "--wheel-dir",
        folder,
        outside.source(),
        env=environment(prefix),
    )
    return next(folder.glob("skerry-*.whl"))


def install_wheel(prefix: Path, wheel: Path) -> Path:
    target = fresh("python-from-wheel")
    output_of(prefix / "bin/python", *PIP, "install", *OFFLINE, "--target", target, wheel)
    return target


def pytest(prefix: Path, package: Path, folder: Path) -> Tally:
    report = WORK / "pytest.xml"
    report.unlink(missing_ok=True)
    options = ["--quiet", "-p", "no:cacheprovider", f"--junitxml={report}"]
    status = subprocess.run(
        [prefix / "bin/python", "-B", "-m", "pytest", *options, folder],
        cwd=WORK,
        env=environment(prefix) | {"PYTHONPATH": str(package)},
        stdin=subprocess.DEVNULL,
        check=False,
    ).returncode
    tally = count_cases(report)
    if status != 0 and not tally.failures:
        tally.record(f"pytest exited with status {status}", False)
    return tally


def check() -> Tally:
    robots, cluster = prefix_of("robots"), prefix_of("cluster")
    tally = Tally()
    from_git = install_from_git(robots)
    tally.add(pytest(robots, from_git, TESTS), "from Git")
    tally.add(pytest(robots, from_git, TESTS / "with_mujoco"), "with MuJoCo")
    from_wheel = install_wheel(cluster, build_wheel(robots))
    tally.add(pytest(cluster, from_wheel, TESTS / "with_ray"), "from a wheel, with Ray")
    return tally
