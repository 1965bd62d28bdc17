load("//tools/build:defs.bzl", "engine_library", "skerry_library", "skerry_test")

engine_library(
    name = "geometry",
    srcs = glob(
        ["*.cc"],
        exclude = [
            "*_test.cc",
            "validate.cc",
        ],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = [
            "samples.h",
            "validate.h",
        ],
    ),
    visibility = ["//core:insiders"],
    deps = [
        "//core/base",
        "//core/include:skerry_headers",
        "//core/math",
    ],
)

skerry_library(
    name = "testing",
    testonly = True,
    srcs = ["validate.cc"],
    hdrs = [
        "samples.h",
        "validate.h",
    ],
    visibility = ["//core:insiders"],
    deps = [":geometry"],
)

skerry_test(
    name = "geometry_test",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":geometry",
        ":testing",
    ],
)
