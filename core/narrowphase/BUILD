load("//tools/build:defs.bzl", "engine_library", "skerry_library", "skerry_test")

engine_library(
    name = "narrowphase",
    srcs = glob(
        ["*.cc"],
        exclude = ["*_test.cc"],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = ["grounds.h"],
    ),
    visibility = ["//core:insiders"],
    deps = [
        "//core/base",
        "//core/contact",
        "//core/convex",
        "//core/distance",
        "//core/geometry",
        "//core/include:skerry_headers",
        "//core/math",
    ],
)

skerry_library(
    name = "grounds",
    testonly = True,
    hdrs = ["grounds.h"],
    visibility = ["//core:insiders"],
    deps = [
        "//core/geometry",
        "//core/include:skerry_headers",
        "//core/math",
    ],
)

skerry_test(
    name = "collide_test",
    srcs = ["collide_test.cc"],
    deps = [
        ":grounds",
        ":narrowphase",
        "//core/base",
        "//core/contact:patch_area",
        "//core/math",
    ],
)
