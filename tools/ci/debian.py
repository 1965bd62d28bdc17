"""Unpacks Debian packages beside the toolchain. It needs no root, and installs nothing."""

import getpass
import hashlib
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Callable
from pathlib import Path

from project import CACHE


def apt(state: Path, *arguments: str) -> str:
    """Runs apt-get with private package lists, as if nothing were installed."""
    command = ["apt-get", "-c", str(state / "apt.conf"), "-q", *arguments]
    result = subprocess.run(
        command, cwd=state, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False
    )
    if result.returncode != 0:
        raise OSError(f"apt-get {' '.join(arguments)} failed: {result.stderr.strip()}")
    return result.stdout


def start_apt(state: Path) -> None:
    for folder in ("lists/partial", "cache/archives/partial"):
        (state / folder).mkdir(parents=True)
    (state / "status").touch()
    (state / "apt.conf").write_text(
        f'Dir::State::Lists "{state}/lists";\n'
        f'Dir::State::status "{state}/status";\n'
        f'Dir::Cache "{state}/cache";\n'
        f'APT::Sandbox::User "{getpass.getuser()}";\n'
        "#clear APT::Update::Pre-Invoke;\n"
        "#clear APT::Update::Post-Invoke;\n"
        "#clear APT::Update::Post-Invoke-Success;\n"
    )
    apt(state, "update")


def add_source_lists(state: Path) -> None:
    """Lets apt find source packages wherever it finds this system's binary ones."""
    where = "$(REPO_URI) $(RELEASE) $(COMPONENT)"
    targets = apt(
        state, "indextargets", f"--format={where}", "Identifier: Packages", "Component: main"
    )
    targets += apt(
        state, "indextargets", f"--format={where}", "Identifier: Packages", "Component: universe"
    )
    lines = {f"deb-src {target}\n" for target in targets.splitlines()}
    (state / "sources.list").write_text("".join(sorted(lines)))
    with (state / "apt.conf").open("a") as settings:
        settings.write(
            f'Dir::Etc::SourceList "{state}/sources.list";\nDir::Etc::SourceParts "-";\n'
        )
    apt(state, "update")


def with_dependencies(state: Path, packages: list[str]) -> set[str]:
    plan = apt(state, "install", "--simulate", "--no-install-recommends", *packages)
    return {line.split()[1] for line in plan.splitlines() if line.startswith("Inst ")}


def once(name: str, unpack: Callable[[Path], Path]) -> Path:
    """Keeps the folder that `unpack` makes in a fresh state of apt."""
    root = CACHE / "debian" / hashlib.sha256(name.encode()).hexdigest()[:12]
    if root.exists():
        return root
    if not shutil.which("apt-get"):
        raise OSError(f"this needs Debian or Ubuntu, for {name}")
    print(f"Unpacking {name} (once)", flush=True)
    root.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=root.parent) as folder:
        start_apt(Path(folder))
        unpack(Path(folder)).rename(root)
    return root


def unpacked(*packages: str) -> Path:
    """A folder laid out like /, with the packages and all they need beyond what g++ needs."""

    def unpack(state: Path) -> Path:
        wanted = with_dependencies(state, ["g++", *packages]) - with_dependencies(state, ["g++"])
        apt(state, "download", *sorted(wanted))
        for archive in state.glob("*.deb"):
            if subprocess.run(["dpkg", "-x", archive, state / "root"], check=False).returncode:
                raise OSError(f"{archive.name} does not unpack")
        return state / "root"

    return once(" ".join(packages), unpack)


def source(package: str) -> Path:
    """The source of a package as its authors released it, without Debian's patches."""

    def unpack(state: Path) -> Path:
        add_source_lists(state)
        apt(state, "source", "--download-only", package)
        with tarfile.open(next(state.glob("*.orig.tar.?z"))) as archive:
            archive.extractall(state / "root", filter="data")
        return next((state / "root").iterdir())

    return once(f"the source of {package}", unpack)
