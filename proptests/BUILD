load("//tools/build:defs.bzl", "skerry_property_test")

skerry_property_test(
    name = "broad_phase_test",
    srcs = ["broad_phase_test.cc"],
    deps = [
        "//core/broadphase",
        "//core/math",
    ],
)
