load("//tools/build:defs.bzl", "engine_library", "listed_sources", "skerry_test")
load("//tools/build:flags.bzl", "KERNEL_FLAGS")

package(default_visibility = ["//core:tests"])

# Compiled once for each back end.
KERNEL_SOURCES = [name for name in listed_sources() if name != "dispatch.cc"]

KERNEL_HEADERS = glob(["*-inl.h"]) + ["each_target.h"]

engine_library(
    name = "layout",
    hdrs = [
        "direct_plan.h",
        "kernels.h",
        "lane_table.h",
        "layout.h",
        "surface.h",
    ],
    visibility = [
        "//core:tests",
        "//core/collision:__pkg__",
        "//core/dynamics:__pkg__",
        "//core/world:__pkg__",
    ],
    deps = [
        "//core/base",
        "//core/collision:shapes",
        "//core/math",
    ],
)

engine_library(
    name = "highway_kernels",
    srcs = KERNEL_SOURCES,
    copts = KERNEL_FLAGS,
    textual_hdrs = KERNEL_HEADERS + KERNEL_SOURCES,
    deps = [
        ":layout",
        "@skerry_highway//:hwy",
    ],
)

config_setting(
    name = "xsimd_on_x86",
    constraint_values = ["@platforms//cpu:x86_64"],
    define_values = {"lanes": "xsimd"},
    visibility = ["//visibility:private"],
)

# xsimd has one target, fixed when it is compiled: AVX2 if it is the build's back end, and the
# CPU family's baseline when it is there only to be compared in tests.
engine_library(
    name = "xsimd_kernels",
    srcs = KERNEL_SOURCES + KERNEL_HEADERS,
    copts = KERNEL_FLAGS + select({
        ":xsimd_on_x86": ["-mavx2"],
        "//conditions:default": [],
    }),
    local_defines = ["SKERRY_XSIMD_LANES"],
    deps = [
        ":layout",
        "@toolchain//:xsimd",
    ],
)

engine_library(
    name = "simd",
    srcs = ["dispatch.cc"],
    local_defines = select({
        "//tools/build:xsimd": ["SKERRY_USE_XSIMD"],
        "//conditions:default": [],
    }),
    visibility = [
        "//core:tests",
        "//core/api:__pkg__",
        "//core/collision:__pkg__",
        "//core/world:__pkg__",
    ],
    deps = [":layout"] + select({
        "//tools/build:xsimd": [":xsimd_kernels"],
        "//conditions:default": [":highway_kernels"],
    }),
)

skerry_test(
    name = "kernels_test",
    srcs = ["kernels_test.cc"],
    local_defines = select({
        "//tools/build:xsimd": ["SKERRY_USE_XSIMD"],
        "//conditions:default": [],
    }),
    deps = [
        ":simd",
        "//core/testing:kernel_case",
        "//core/testing:kernel_tables",
    ],
)

# The probe is compiled wrongly here, and the linker takes this copy in place of the library's.
skerry_test(
    name = "fused_build_test",
    srcs = [
        "fused_build_test.cc",
        "fusion_probe.cc",
    ],
    copts = [
        "-O2",
        "-ffp-contract=fast",
    ],
    tags = ["no-xsimd"],
    deps = [
        ":highway_kernels",
        "//:skerry",
    ],
)
