load("//tools/build:defs.bzl", "engine_library")

engine_library(
    name = "solver",
    srcs = glob(
        ["*.cc"],
        exclude = ["*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    visibility = ["//core:insiders"],
    deps = [
        "//core/base",
        "//core/contact",
        "//core/islands",
        "//core/math",
        "//simd:layout",
    ],
)
