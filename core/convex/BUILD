load("//tools/build:defs.bzl", "engine_library", "skerry_library", "skerry_test")

engine_library(
    name = "convex",
    srcs = glob(
        ["*.cc"],
        exclude = [
            "*_test.cc",
            "trial*",
        ],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = ["trial*"],
    ),
    visibility = ["//core:insiders"],
    deps = [
        "//core/contact",
        "//core/distance",
        "//core/geometry",
        "//core/include:skerry_headers",
        "//core/math",
    ],
)

skerry_library(
    name = "trial",
    testonly = True,
    srcs = [
        "trial.cc",
        "trial_source.cc",
        "trial_source.h",
    ],
    hdrs = ["trial.h"],
    visibility = ["//fuzz:__subpackages__"],
    deps = [
        ":convex",
        "//core/base",
        "//core/distance",
        "//core/distance:oracle",
        "//core/math",
    ],
)

skerry_test(
    name = "collide_convex_test",
    srcs = ["collide_convex_test.cc"],
    deps = [
        ":convex",
        ":trial",
        "//core/base",
        "//core/geometry",
    ],
)
