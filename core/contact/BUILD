load("//tools/build:defs.bzl", "engine_library", "skerry_library", "skerry_test")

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

skerry_library(
    name = "patch_area",
    testonly = True,
    hdrs = ["patch_area.h"],
    visibility = ["//core:insiders"],
    deps = [":contact"],
)

skerry_test(
    name = "reduce_test",
    srcs = ["reduce_test.cc"],
    deps = [
        ":contact",
        ":patch_area",
    ],
)
