load("//tools/build:defs.bzl", "engine_library")

engine_library(
    name = "distance",
    srcs = glob(
        ["*.cc"],
        allow_empty = True,
        exclude = ["*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    visibility = ["//core:insiders"],
    deps = [
        "//core/geometry",
        "//core/include:skerry_headers",
        "//core/math",
    ],
)
