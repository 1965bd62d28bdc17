load("//tools/build:defs.bzl", "engine_library")

engine_library(
    name = "convex",
    srcs = glob(
        ["*.cc"],
        allow_empty = True,
        exclude = ["*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    visibility = ["//core:insiders"],
    deps = [
        "//core/contact",
        "//core/distance",
        "//core/geometry",
        "//core/include:skerry_headers",
        "//core/math",
    ],
)
