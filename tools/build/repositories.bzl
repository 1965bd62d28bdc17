"""The external libraries, as `@toolchain//:<name>`."""

load("//tools/viewer:packages.bzl", "viewer_packages")

_SET_UP_ATTRIBUTES = {
    "_pins": attr.label(default = Label(":toolchain.txt")),
    "_script": attr.label(default = Label(":toolchain")),
}

def _set_up_prefix(context, *arguments):
    context.watch(context.attr._pins)
    command = [context.path(context.attr._script)] + list(arguments)
    result = context.execute(command, timeout = 3600, quiet = False)
    if result.return_code != 0:
        fail("Could not set up Skerry's toolchain:\n" + result.stderr)
    return result.stdout.strip()

def _toolchain_impl(context):
    prefix = context.getenv("SKERRY_TOOLCHAIN") or _set_up_prefix(context)
    for entry in _HEADERS:
        context.symlink(prefix + "/include/" + entry, "include/" + entry)
    context.symlink(prefix + "/lib/python3.11/site-packages/nanobind", "nanobind")
    context.template("BUILD", context.attr._build, {"%{prefix}": prefix}, executable = False)

# What the libraries own in the prefix's include directory, which holds much else.
_HEADERS = [
    "CLI",
    "assimp",
    "benchmark",
    "bullet",
    "console_bridge",
    "gmock",
    "gtest",
    "hwy",
    "meshoptimizer.h",
    "nlohmann",
    "oneapi",
    "python3.11",
    "rapidcheck",
    "rapidcheck.h",
    "rapidjson",
    "tbb",
    "urdf_exception",
    "urdf_model",
    "urdf_parser",
    "urdf_sensor",
    "urdf_world",
    "xsimd",
]

_toolchain = repository_rule(
    implementation = _toolchain_impl,
    attrs = _SET_UP_ATTRIBUTES | {"_build": attr.label(default = Label(":toolchain.BUILD"))},
)

def _coacd_impl(context):
    context.getenv("SKERRY_TOOLCHAIN")  # So that it moves when the toolchain does.
    library = _set_up_prefix(context, "--coacd") + "/lib/lib_coacd.so"
    context.file("BUILD")
    context.file("library.bzl", "COACD_LIBRARY = " + repr(library))

# Gives the path of CoACD, which the command loads but does not link.
_coacd = repository_rule(implementation = _coacd_impl, attrs = _SET_UP_ATTRIBUTES)

def _manifest_impl(context):
    manifest = json.decode(context.read(context.attr._manifest))
    context.file("BUILD")
    context.file("manifest.bzl", "MANIFEST = " + repr(manifest))

# BUILD files can load only Starlark, so this hands them manifest.json, which CMake reads too.
_manifest = repository_rule(
    implementation = _manifest_impl,
    attrs = {"_manifest": attr.label(default = Label(":manifest.json"))},
)

def skerry_repositories(name = "toolchain"):
    """Declares what Skerry depends on. Call it from WORKSPACE.

    The libraries come from the prefix in $SKERRY_TOOLCHAIN, which `bazelw` sets. Without that,
    the pinned toolchain is set up.

    Args:
      name: The repository's name. Skerry's targets expect the default.
    """
    if not native.existing_rule(name):
        _toolchain(name = name)

    if not native.existing_rule("skerry_manifest"):
        _manifest(name = "skerry_manifest")

    # Fetched only by builds of the command line.
    if not native.existing_rule("skerry_npm"):
        viewer_packages(name = "skerry_npm")
    if not native.existing_rule("skerry_coacd"):
        _coacd(name = "skerry_coacd")
