"""Gives a WORKSPACE the target that Highway's module gives: `@skerry_highway//:hwy`."""

load(":prefixes.bzl", "SET_UP_ATTRIBUTES", "set_up_prefix")

_LEAST_VERSION = [1, 0, 3]
_SYSTEM_PREFIXES = ["/usr/local", "/opt/homebrew", "/usr"]
_LIBRARY_FOLDERS = ["lib", "lib64", "lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu"]
_LIBRARY_NAMES = ["libhwy.so", "libhwy.dylib", "libhwy.a"]

_ALIAS = 'alias(name = "hwy", actual = {actual}, visibility = ["//visibility:public"])\n'
_LIBRARY = """\
load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "hwy",
    hdrs = glob(["include/hwy/**"]),
    includes = ["include"],
    linkopts = {linkopts},
    visibility = ["//visibility:public"],
)
"""

def _has_highway(context, prefix):
    version = []
    for name in ["highway.h", "base.h"]:
        header = context.path(prefix + "/include/hwy/" + name)
        for line in context.read(header).splitlines() if header.exists else []:
            if line.startswith(("#define HWY_MAJOR ", "#define HWY_MINOR ", "#define HWY_PATCH ")):
                version.append(int(line.split(" ")[2]))
    return version >= _LEAST_VERSION

def _use_prefix(context, prefix):
    context.symlink(prefix + "/include/hwy", "include/hwy")

    # The file itself is linked, since a compiler with a sysroot would not look in /usr.
    folders = [prefix + "/" + name for name in _LIBRARY_FOLDERS]
    files = [folder + "/" + name for folder in folders for name in _LIBRARY_NAMES]
    found = [file for file in files if context.path(file).exists]
    if not found:
        fail("%s has Highway's headers, but not its library" % prefix)
    linkopts = [found[0]]
    if prefix != "/usr":
        linkopts.append("-Wl,-rpath," + found[0].rpartition("/")[0])
    context.file("BUILD", _LIBRARY.format(linkopts = repr(linkopts)))

def _highway_impl(context):
    chosen = context.getenv("SKERRY_HIGHWAY")
    if context.attr.actual:
        context.file("BUILD", _ALIAS.format(actual = repr(context.attr.actual)))
    elif chosen:
        if not _has_highway(context, chosen):
            fail("SKERRY_HIGHWAY: %s/include holds no Highway from 1.0.3 on" % chosen)
        _use_prefix(context, chosen)
    elif context.getenv("SKERRY_TOOLCHAIN"):
        context.file("BUILD", _ALIAS.format(actual = repr("@toolchain//:highway")))
    else:
        found = [prefix for prefix in _SYSTEM_PREFIXES if _has_highway(context, prefix)]
        _use_prefix(context, found[0] if found else set_up_prefix(context, "--highway"))

highway_repository = repository_rule(
    implementation = _highway_impl,
    attrs = SET_UP_ATTRIBUTES | {"actual": attr.string()},
)
