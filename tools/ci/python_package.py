"""Installs the Python package as its users do, and tests it beside MuJoCo and beside Ray."""

import shutil
import subprocess
from pathlib import Path

import outside
from bazel_tests import count_cases
from outside import WORK, output_of
from project import ROOT, Tally, further_prefix

TESTS = ROOT / "python/tests"
OFFLINE = ["--no-build-isolation", "--no-deps", "--no-index", "--no-cache-dir"]


def environment(prefix: Path) -> dict[str, str]:
    result = outside.environment()
    return result | {"PATH": f"{prefix}/bin:{result['PATH']}", "CMAKE_PREFIX_PATH": str(prefix)}


def fresh(name: str) -> Path:
    shutil.rmtree(WORK / name, ignore_errors=True)
    return WORK / name


def pip(prefix: Path, command: str, *arguments: str | Path) -> None:
    """Runs pip with no network. A build takes the system's compiler."""
    program: list[str | Path] = [prefix / "bin/python", "-m", "pip", "--disable-pip-version-check"]
    output_of(*program, command, *OFFLINE, *arguments, env=environment(prefix))


def install_from_git(prefix: Path) -> Path:
    """Returns the folder that holds the package."""
    print("Installing the Python package from a Git URL", flush=True)
    target = fresh("python-from-git")
    pip(prefix, "install", "--target", target, f"git+{outside.source().as_uri()}")
    return target


def build_wheel(prefix: Path) -> Path:
    print("Building a wheel", flush=True)
    folder, keep = fresh("wheels"), f"--config-settings=build-dir={WORK / 'wheel-build'}"
    pip(prefix, "wheel", keep, "--wheel-dir", folder, outside.source())
    return next(folder.glob("skerry-*.whl"))


def install_wheel(prefix: Path, wheel: Path) -> Path:
    target = fresh("python-from-wheel")
    pip(prefix, "install", "--target", target, wheel)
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
    robots, cluster = further_prefix("robots"), further_prefix("cluster")
    tally = Tally()
    from_git = install_from_git(robots)
    tally.add(pytest(robots, from_git, TESTS), "from Git")
    tally.add(pytest(robots, from_git, TESTS / "with_mujoco"), "with MuJoCo")
    from_wheel = install_wheel(cluster, build_wheel(robots))
    tally.add(pytest(cluster, from_wheel, TESTS / "with_ray"), "from a wheel, with Ray")
    return tally
