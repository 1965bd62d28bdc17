load("//tools/build:defs.bzl", "skerry_library")

# The helpers, oracles and validators that only tests use. Being test-only keeps them out of the
# product, whoever can see them.
package(
    default_testonly = True,
    default_visibility = ["//:__subpackages__"],
)

skerry_library(
    name = "serial_executor",
    hdrs = ["serial_executor.h"],
    deps = ["//core/include:skerry_headers"],
)

skerry_library(
    name = "expect",
    hdrs = ["expect.h"],
)

skerry_library(
    name = "require",
    hdrs = ["require.h"],
)

skerry_library(
    name = "fuzz_input",
    hdrs = ["fuzz_input.h"],
    deps = ["//core/include:skerry_headers"],
)

skerry_library(
    name = "cases",
    hdrs = ["cases.h"],
    deps = ["@toolchain//:rapidcheck"],
)

skerry_library(
    name = "test_world",
    hdrs = ["test_world.h"],
    deps = [
        ":shape_builders",
        "//:skerry",
        "//core/base",
        "//core/math",
        "@toolchain//:gtest",
    ],
)

skerry_library(
    name = "machines",
    hdrs = ["machines.h"],
    deps = [":test_world"],
)

skerry_library(
    name = "patch_area",
    hdrs = ["patch_area.h"],
    deps = ["//core/contact"],
)

skerry_library(
    name = "random_source",
    hdrs = ["random_source.h"],
    deps = [
        "//core/include:skerry_headers",
        "//core/math",
    ],
)

skerry_library(
    name = "shape_builders",
    hdrs = ["shape_builders.h"],
    deps = [
        "//core/include:skerry_headers",
        "//core/math",
    ],
)

skerry_library(
    name = "random_scenes",
    srcs = ["random_scenes.cc"],
    hdrs = ["random_scenes.h"],
    deps = [
        ":random_source",
        ":shape_builders",
        "//:skerry",
    ],
)

skerry_library(
    name = "sample_shapes",
    hdrs = ["sample_shapes.h"],
    deps = [
        ":random_source",
        "//core/include:skerry_headers",
        "//core/math",
    ],
)

skerry_library(
    name = "shape_validator",
    srcs = ["shape_validator.cc"],
    hdrs = ["shape_validator.h"],
    deps = ["//core/collision:shapes"],
)

skerry_library(
    name = "distance_oracle",
    srcs = ["distance_oracle.cc"],
    hdrs = ["distance_oracle.h"],
    deps = [
        "//core/collision:distance",
        "//core/collision:shapes",
    ],
)

skerry_library(
    name = "convex_case",
    srcs = [
        "convex_case.cc",
        "convex_case_decoder.cc",
        "convex_case_decoder.h",
    ],
    hdrs = ["convex_case.h"],
    deps = [
        ":distance_oracle",
        ":fuzz_input",
        "//core/base",
        "//core/collision:convex",
        "//core/collision:distance",
        "//core/math",
    ],
)

skerry_library(
    name = "cars",
    hdrs = ["cars.h"],
    deps = [
        ":shape_builders",
        "//:skerry",
    ],
)

skerry_library(
    name = "grounds",
    hdrs = ["grounds.h"],
    deps = [
        ":shape_builders",
        "//core/collision:shapes",
        "//core/include:skerry_headers",
        "//core/math",
    ],
)

skerry_library(
    name = "implicit_shapes",
    srcs = ["implicit_shapes.cc"],
    hdrs = ["implicit_shapes.h"],
    deps = [
        ":random_source",
        "//core/collision:shapes",
        "//core/math",
    ],
)

skerry_library(
    name = "kernel_case",
    srcs = [
        "kernel_case.cc",
        "kernel_reference.cc",
        "rigid_pair.h",
    ],
    hdrs = ["kernel_case.h"],
    deps = [
        ":random_source",
        ":shape_builders",
        "//core/math",
        "//simd:layout",
    ],
)

skerry_library(
    name = "world_validator",
    srcs = [
        "dynamics_validator.cc",
        "world_validator.cc",
    ],
    hdrs = ["world_validator.h"],
    deps = [
        ":dynamics_access",
        "//core/api",
        "//core/dynamics",
        "//core/world",
    ],
)

skerry_library(
    name = "sample_worlds",
    srcs = ["sample_worlds.cc"],
    hdrs = ["sample_worlds.h"],
    deps = [
        "//:skerry",
        "//core/snapshot:envelope",
    ],
)

skerry_library(
    name = "edit",
    srcs = [
        "edit.cc",
        "edit_decoder.cc",
        "edit_decoder.h",
        "fingerprint.cc",
    ],
    hdrs = ["edit.h"],
    deps = [
        "//:skerry",
        "//core/base",
        "//core/math",
    ],
)

skerry_library(
    name = "audit",
    srcs = [
        "audit.cc",
        "audit_energy.cc",
        "audit_events.cc",
        "audit_sleep.cc",
        "view.cc",
    ],
    hdrs = [
        "audit.h",
        "view.h",
    ],
    deps = [
        ":edit",
        ":world_validator",
    ],
)

skerry_library(
    name = "dynamics_access",
    hdrs = ["dynamics_access.h"],
    deps = ["//core/dynamics"],
)

skerry_library(
    name = "kernel_tables",
    hdrs = ["kernel_tables.h"],
    deps = [
        "//simd:highway_kernels",
        "//simd:xsimd_kernels",
    ],
)
