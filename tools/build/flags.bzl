"""Compiler flags for Skerry's own code. Those that CMake needs too are in manifest.json."""

load("@skerry_manifest//:manifest.bzl", "MANIFEST")

def _flags(name):
    return [flag for entry in MANIFEST["flags"][name] for flag in entry["flags"]]

CXX_FLAGS = _flags("language")
FLOAT_FLAGS = _flags("float")
ENGINE_FLAGS = _flags("engine")
KERNEL_FLAGS = _flags("kernels")
GUEST_FLAGS = _flags("guest")
GCC_FLAGS = _flags("gcc")
GCC_X86_FLAGS = _flags("gcc_x86")
GCC_X86_WINDOWS_FLAGS = _flags("gcc_x86_windows")

WARNING_FLAGS = [
    "-Wall",
    "-Wextra",
    "-Wshadow",
    "-Wformat=2",
    "-Wimplicit-fallthrough",
    "-Wvla",
    # Definition structs are meant to be initialised by naming only some of their fields.
    "-Wno-missing-field-initializers",
]

CXX_WARNING_FLAGS = [
    "-Wnon-virtual-dtor",
    "-Woverloaded-virtual",
]
