load("//tools/build:defs.bzl", "skerry_library", "skerry_property_test")

skerry_property_test(
    name = "broad_phase_test",
    srcs = ["broad_phase_test.cc"],
    deps = [
        "//core/broadphase",
        "//core/math",
    ],
)

skerry_library(
    name = "implicit_shapes",
    testonly = True,
    srcs = ["implicit_shapes.cc"],
    hdrs = ["implicit_shapes.h"],
    deps = [
        "//core/geometry",
        "//core/math",
    ],
)

skerry_property_test(
    name = "cast_test",
    srcs = ["cast_test.cc"],
    deps = [
        ":implicit_shapes",
        "//core/base",
        "//core/cast",
    ],
)
