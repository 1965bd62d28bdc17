load("//tools/build:defs.bzl", "engine_library", "skerry_library", "skerry_test")

engine_library(
    name = "snapshot",
    srcs = glob(
        ["*.cc"],
        exclude = [
            "*_test.cc",
            "samples.cc",
        ],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = ["samples.h"],
    ),
    visibility = ["//core:insiders"],
    deps = [
        "//core/backend",
        "//core/base",
        "//core/contact",
        "//core/convex",
        "//core/geometry",
        "//core/math",
        "//core/solver",
        "//core/world",
        "//simd:layout",
    ],
)

skerry_library(
    name = "samples",
    testonly = True,
    srcs = ["samples.cc"],
    hdrs = ["samples.h"],
    visibility = ["//core:insiders"],
    deps = [":snapshot"],
)

skerry_test(
    name = "snapshot_test",
    srcs = ["snapshot_test.cc"],
    data = glob(["fixtures/*"]),
    deps = [
        ":samples",
        ":snapshot",
    ],
)
