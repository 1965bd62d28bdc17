"""Unpacks Debian packages beside the toolchain. It needs no root, and installs nothing."""

import getpass
import hashlib
import shutil
import subprocess
import tempfile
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


def with_dependencies(state: Path, packages: list[str]) -> set[str]:
    plan = apt(state, "install", "--simulate", "--no-install-recommends", *packages)
    return {line.split()[1] for line in plan.splitlines() if line.startswith("Inst ")}


def unpacked(*packages: str) -> Path:
    """A folder laid out like /, with the packages and all they need beyond what g++ needs."""
    root = CACHE / "debian" / hashlib.sha256(" ".join(packages).encode()).hexdigest()[:12]
    if root.exists():
        return root
    if not shutil.which("apt-get"):
        raise OSError(f"this needs Debian or Ubuntu, for its packages {', '.join(packages)}")
    print(f"Unpacking {', '.join(packages)} (once)", flush=True)
    root.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=root.parent) as folder:
        state = Path(folder)
        start_apt(state)
        wanted = with_dependencies(state, ["g++", *packages]) - with_dependencies(state, ["g++"])
        apt(state, "download", *sorted(wanted))
        for archive in state.glob("*.deb"):
            if subprocess.run(["dpkg", "-x", archive, state / "root"], check=False).returncode:
                raise OSError(f"{archive.name} does not unpack")
        (state / "root").rename(root)
    return root
