load("//tools/build:defs.bzl", "engine_library", "skerry_library", "skerry_test")

engine_library(
    name = "world",
    srcs = glob(
        ["*.cc"],
        exclude = [
            "*_test.cc",
            "validate*",
        ],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = [
            "validate.h",
            "yard.h",
        ],
    ),
    visibility = ["//core:insiders"],
    deps = [
        "//core/base",
        "//core/broadphase",
        "//core/cast",
        "//core/convex",
        "//core/geometry",
        "//core/math",
        "//core/narrowphase",
        "//core/solver",
        "//simd",
    ],
)

skerry_library(
    name = "validate",
    testonly = True,
    srcs = [
        "validate.cc",
        "validate_dynamics.cc",
    ],
    hdrs = ["validate.h"],
    visibility = ["//core:insiders"],
    deps = [":world"],
)

skerry_test(
    name = "sleep_and_events_test",
    srcs = [
        "events_test.cc",
        "sleep_test.cc",
        "yard.h",
    ],
    deps = [":world"],
)

skerry_test(
    name = "ghost_bump_test",
    srcs = ["ghost_bump_test.cc"],
    deps = [
        ":world",
        "//core/math",
        "//core/narrowphase:grounds",
    ],
)
