"""The external repositories, for a WORKSPACE and for MODULE.bazel."""

load("//tools/viewer:packages.bzl", "viewer_packages")
load(":highway.bzl", "highway_repository")
load(":prefixes.bzl", "SET_UP_ATTRIBUTES", "set_up_prefix")

def _toolchain_impl(context):
    prefix = context.getenv("SKERRY_TOOLCHAIN") or set_up_prefix(context)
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
    attrs = SET_UP_ATTRIBUTES | {"_build": attr.label(default = Label(":toolchain.BUILD"))},
)

def _coacd_impl(context):
    context.getenv("SKERRY_TOOLCHAIN")  # So that it moves when the toolchain does.
    library = set_up_prefix(context, "--coacd") + "/lib/lib_coacd.so"
    context.file("BUILD")
    context.file("library.bzl", "COACD_LIBRARY = " + repr(library))

# Gives the path of CoACD, which the command loads but does not link.
_coacd = repository_rule(implementation = _coacd_impl, attrs = SET_UP_ATTRIBUTES)

def _manifest_impl(context):
    manifest = json.decode(context.read(context.attr._manifest))
    context.file("BUILD")
    context.file("manifest.bzl", "MANIFEST = " + repr(manifest))

# BUILD files can load only Starlark, so this hands them manifest.json, which CMake reads too.
_manifest = repository_rule(
    implementation = _manifest_impl,
    attrs = {"_manifest": attr.label(default = Label(":manifest.json"))},
)

# The libraries need only the manifest, and Highway. The rest is for the command and the tests.
def _declare(toolchain, exists):
    for rule, name in [
        (_manifest, "skerry_manifest"),
        (_toolchain, toolchain),
        (viewer_packages, "skerry_npm"),
        (_coacd, "skerry_coacd"),
    ]:
        if not exists(name):
            rule(name = name)

def skerry_repositories(name = "toolchain", highway = None):
    """Declares what Skerry depends on. Call it from WORKSPACE. See docs/embedding.md.

    Args:
      name: The name of the pinned toolchain's repository. Skerry's targets expect the default.
      highway: Your target for Highway, such as "@highway//:hwy".
    """
    if not native.existing_rule("skerry_highway"):
        if not highway and native.existing_rule(name):
            highway = "@%s//:highway" % name
        highway_repository(name = "skerry_highway", actual = highway or "")
    _declare(name, native.existing_rule)

def _extension_impl(_context):
    _declare("toolchain", lambda name: False)

skerry_extension = module_extension(implementation = _extension_impl)
