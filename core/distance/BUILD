load("//tools/build:defs.bzl", "engine_library", "skerry_library", "skerry_test")

engine_library(
    name = "distance",
    srcs = glob(
        ["*.cc"],
        exclude = [
            "*_test.cc",
            "oracle.cc",
        ],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = ["oracle.h"],
    ),
    visibility = ["//core:insiders"],
    deps = [
        "//core/geometry",
        "//core/include:skerry_headers",
        "//core/math",
    ],
)

skerry_library(
    name = "oracle",
    testonly = True,
    srcs = ["oracle.cc"],
    hdrs = ["oracle.h"],
    visibility = ["//core:insiders"],
    deps = [
        ":distance",
        "//core/geometry",
    ],
)

skerry_test(
    name = "distance_test",
    srcs = ["distance_test.cc"],
    deps = [
        ":distance",
        ":oracle",
        "//core/math",
    ],
)
