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

skerry_library(
    name = "cases",
    testonly = True,
    hdrs = ["cases.h"],
    deps = ["@toolchain//:rapidcheck"],
)

skerry_property_test(
    name = "islands_test",
    srcs = ["islands_test.cc"],
    deps = [
        ":cases",
        "//core/islands",
    ],
)

skerry_library(
    name = "edit",
    testonly = True,
    srcs = [
        "dice.cc",
        "dice.h",
        "edit.cc",
        "fingerprint.cc",
    ],
    hdrs = ["edit.h"],
    visibility = ["//core:insiders"],
    deps = [
        "//:skerry",
        "//core/base",
        "//core/math",
    ],
)

skerry_library(
    name = "audit",
    testonly = True,
    srcs = [
        "audit.cc",
        "audit_events.cc",
        "audit_sleep.cc",
        "view.cc",
    ],
    hdrs = [
        "audit.h",
        "view.h",
    ],
    visibility = ["//core:insiders"],
    deps = [
        ":edit",
        "//core/world:validate",
    ],
)

skerry_property_test(
    name = "world_test",
    srcs = ["world_test.cc"],
    deps = [
        ":audit",
        ":cases",
        ":edit",
    ],
)

skerry_property_test(
    name = "saved_world_test",
    srcs = ["saved_world_test.cc"],
    deps = [
        ":cases",
        ":edit",
        "//core/snapshot:samples",
        "//core/world:validate",
    ],
)

skerry_property_test(
    name = "continuous_test",
    srcs = ["continuous_test.cc"],
    deps = [
        ":implicit_shapes",
        "//:skerry",
        "//core/math",
    ],
)

skerry_property_test(
    name = "queries_test",
    srcs = ["queries_test.cc"],
    deps = [
        ":implicit_shapes",
        "//:skerry",
        "//core/cast",
        "//core/math",
    ],
)
