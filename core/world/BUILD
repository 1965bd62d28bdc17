load("//tools/build:defs.bzl", "engine_library")

engine_library(
    name = "world",
    srcs = glob(
        ["*.cc"],
        exclude = ["*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    visibility = ["//core:insiders"],
    deps = [
        "//core/base",
        "//core/broadphase",
        "//core/cast",
        "//core/convex",
        "//core/geometry",
        "//core/math",
        "//core/narrowphase",
        "//core/solver",
        "//simd",
    ],
)
