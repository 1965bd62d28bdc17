load("//tools/build:defs.bzl", "engine_library")

engine_library(
    name = "skerry_headers",
    hdrs = glob(["skerry/*.h"]),
    strip_include_prefix = ".",
    visibility = [
        "//:__pkg__",
        "//core:__subpackages__",
        "//simd:__pkg__",
    ],
)

engine_library(
    name = "c_header",
    hdrs = ["skerry.h"],
    strip_include_prefix = ".",
    visibility = [
        "//core/api/c:__pkg__",
        "//core/c_api:__pkg__",
    ],
)

exports_files(
    ["skerry.h"],
    visibility = ["//core/api/tests:__pkg__"],
)
