load("//tools/build:defs.bzl", "engine_library")

engine_library(
    name = "contact",
    srcs = ["reduce.cc"],
    hdrs = [
        "manifold.h",
        "reduce.h",
    ],
    visibility = ["//core:insiders"],
    deps = [
        "//core/include:skerry_headers",
        "//core/math",
    ],
)
