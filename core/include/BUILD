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
