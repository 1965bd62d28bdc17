"""Builds a Bazel project on Skerry with only a compiler and Highway: by WORKSPACE, or by module."""

import shutil
from pathlib import Path

import outside
from outside import WORK, output_of
from project import PREFIX

RULES = PREFIX.parent / "rules"
# Bazel's own tools depend on these, but a C++ build loads nothing from them.
UNUSED_MODULES = [
    "apple_support",
    "buildozer",
    "protobuf",
    "rules_java",
    "rules_license",
    "rules_proto",
    "zlib",
]
HIGHWAY_BUILD = """cc_library(
    name = "hwy",
    srcs = ["libhwy.so.1"],
    hdrs = glob(["hwy/**"]),
    visibility = ["//visibility:public"],
)
"""
PLATFORMS_MODULE = """host = use_extension("//host:extension.bzl", "host_platform")
use_repo(host, "host_platform")
"""


def bazel(project: Path, *arguments: str, **settings: str) -> str:
    """Unlike bazelw, this hides the toolchain from Skerry, and leaves it nowhere to set one up."""
    env = {
        name: value for name, value in outside.environment().items() if name != "SKERRY_TOOLCHAIN"
    }
    env |= {
        "JAVA_HOME": f"{PREFIX}/lib/jvm",
        "CC": f"{PREFIX}/bin/clang",
        "SKERRY_CACHE": "/dev/null",
    }
    startup = [f"--output_user_root={PREFIX}/share/bazel", f"--bazelrc={PREFIX.parent}/bazelrc"]
    return output_of(
        PREFIX / "bin/bazel-real", *startup, *arguments, env=env | settings, cwd=project
    )


def write_project(name: str, root_file: str) -> Path:
    project = WORK / name
    consumer = outside.consumer()
    sources = [consumer / "BUILD", consumer / "rivals.cc", *consumer.glob("tools/determinism/*")]
    for path in sources:
        outside.write_if_changed(project / path.relative_to(consumer), path.read_bytes())
    template = (consumer / f"{root_file}.template").read_text()
    text = template.format(
        repository=outside.source().as_uri(), commit=outside.git("rev-parse", "HEAD")
    )
    outside.write_if_changed(project / root_file, text.encode())
    return project


def build(project: Path, options: list[str], **settings: str) -> Path:
    print(f"Building {project.name}", flush=True)
    options = [*options, f"--jobs={outside.JOBS}", "--incompatible_strict_action_env"]
    options += ["--noincompatible_sandbox_hermetic_tmp", "--linkopt=-fuse-ld=lld"]
    options += [
        f"--{kind}={flag}" for flag in outside.HOSTILE_FLAGS for kind in ("copt", "linkopt")
    ]
    try:
        bazel(project, "build", *options, "//:hashes", "@skerry//core/c_api:skerry_c", **settings)
    finally:
        bazel(project, "shutdown")
    return project / "bazel-bin"


def from_workspace() -> Path:
    project = write_project("bazel-workspace", "WORKSPACE")
    return build(project, ["--noenable_bzlmod"], SKERRY_HIGHWAY=str(PREFIX))


def local_modules() -> Path:
    """Stand-ins for a registry's modules, so that this needs no network."""
    folder = WORK / "bazel-local-modules"
    if folder.exists():
        return folder
    draft = folder.with_suffix(".draft")
    shutil.rmtree(draft, ignore_errors=True)
    installed = next(PREFIX.glob("share/bazel/install/*/platforms"))
    for name, source in {
        "platforms": installed,
        "rules_cc": RULES / "usr/share/bazel/rules/cc",
        "rules_python": RULES / "rules_python",
        "highway/hwy": PREFIX / "include/hwy",
    }.items():
        shutil.copytree(source, draft / name)
    shutil.copy(PREFIX / "lib/libhwy.so.1", draft / "highway")
    (draft / "highway/BUILD").write_text(HIGHWAY_BUILD)
    for name in UNUSED_MODULES:
        (draft / name).mkdir()
    for module in draft.iterdir():
        more = PLATFORMS_MODULE if module.name == "platforms" else ""
        (module / "MODULE.bazel").write_text(f'module(name = "{module.name}")\n{more}')
    return draft.rename(folder)


def with_modules() -> Path:
    project = write_project("bazel-modules", "MODULE.bazel")
    options = ["--enable_bzlmod", "--noenable_workspace", f"--registry={local_modules().as_uri()}"]
    options += [
        f"--override_module={path.name}={path}" for path in sorted(local_modules().iterdir())
    ]
    return build(project, options)
