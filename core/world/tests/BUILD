load("//tools/build:defs.bzl", "skerry_library", "skerry_test")

# Tests of World as a whole.

skerry_library(
    name = "lab",
    testonly = True,
    hdrs = ["lab.h"],
    deps = [
        "//:skerry",
        "//core/base",
        "//core/math",
        "@toolchain//:gtest",
    ],
)

skerry_test(
    name = "mechanics_test",
    srcs = [
        "drive_test.cc",
        "errors_test.cc",
        "friction_test.cc",
        "geometry_test.cc",
        "impact_test.cc",
        "joint_test.cc",
        "motion_test.cc",
        "regression_test.cc",
        "resting_test.cc",
        "spin_test.cc",
    ],
    deps = [":lab"],
)

skerry_test(
    name = "determinism_test",
    srcs = ["determinism_test.cc"],
    deps = [
        ":lab",
        "//core/backend",
        "//core/base/tests:serial_executor",
        "//core/world",
        "//simd:highway_kernels",
        "//simd:xsimd_kernels",
        "//tools/determinism:scenes",
    ],
)

skerry_test(
    name = "allocation_test",
    srcs = ["allocation_test.cc"],
    # ThreadSanitizer's runtime has an operator new that cannot be replaced.
    tags = ["no-tsan"],
    deps = [
        ":lab",
        "//core/base/tests:serial_executor",
    ],
)
