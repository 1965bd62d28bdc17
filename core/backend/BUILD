load("//tools/build:defs.bzl", "engine_library", "skerry_test")

# The public Solver: Skerry as the back end of someone else's collision detection.
engine_library(
    name = "backend",
    srcs = glob(
        ["*.cc"],
        exclude = ["*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    visibility = ["//core:insiders"],
    deps = [
        "//core/base",
        "//core/contact",
        "//core/math",
        "//core/solver",
        "//simd",
    ],
)

skerry_test(
    name = "solver_test",
    srcs = ["solver_test.cc"],
    deps = [
        ":backend",
        "//core/math",
        "//core/snapshot",
    ],
)
