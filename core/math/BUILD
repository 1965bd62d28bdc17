load("//tools/build:defs.bzl", "engine_library")

engine_library(
    name = "math",
    hdrs = glob(["*.h"]),
    visibility = ["//core:insiders"],
    deps = ["//core/include:skerry_headers"],
)
