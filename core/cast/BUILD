load("//tools/build:defs.bzl", "engine_library")

engine_library(
    name = "cast",
    srcs = glob(
        ["*.cc"],
        exclude = ["*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    visibility = ["//core:insiders"],
    deps = [
        "//core/base",
        "//core/distance",
        "//core/geometry",
        "//core/include:skerry_headers",
        "//core/math",
    ],
)
