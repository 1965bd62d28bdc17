load("//tools/build:defs.bzl", "skerry_property_test")

# Unoptimised, these take many minutes. The asan configuration runs them with assertions.
SLOW = ["no-debug"]

skerry_property_test(
    name = "broad_phase_test",
    srcs = ["broad_phase_test.cc"],
    deps = [
        "//core/collision:broadphase",
        "//core/math",
        "//core/testing:random_source",
    ],
)

skerry_property_test(
    name = "cast_test",
    srcs = ["cast_test.cc"],
    deps = [
        "//core/base",
        "//core/collision:cast",
        "//core/testing:implicit_shapes",
    ],
)

skerry_property_test(
    name = "islands_test",
    srcs = ["islands_test.cc"],
    deps = [
        "//core/dynamics",
        "//core/testing:cases",
    ],
)

skerry_property_test(
    name = "world_test",
    srcs = ["world_test.cc"],
    tags = SLOW,
    deps = [
        "//core/testing:audit",
        "//core/testing:cases",
        "//core/testing:edit",
    ],
)

skerry_property_test(
    name = "saved_world_test",
    srcs = ["saved_world_test.cc"],
    deps = [
        "//core/testing:cases",
        "//core/testing:edit",
        "//core/testing:sample_worlds",
        "//core/testing:world_validator",
    ],
)

skerry_property_test(
    name = "rollback_test",
    srcs = ["rollback_test.cc"],
    tags = SLOW,
    deps = [
        "//core/snapshot",
        "//core/testing:cars",
        "//core/testing:cases",
        "//core/testing:edit",
        "//core/testing:grounds",
        "//core/testing:random_source",
        "//core/testing:sample_worlds",
        "//core/testing:serial_executor",
        "//core/testing:world_validator",
    ],
)

skerry_property_test(
    name = "continuous_test",
    srcs = ["continuous_test.cc"],
    deps = [
        "//:skerry",
        "//core/math",
        "//core/testing:implicit_shapes",
        "//core/testing:shape_builders",
    ],
)

skerry_property_test(
    name = "queries_test",
    srcs = ["queries_test.cc"],
    deps = [
        "//:skerry",
        "//core/collision:cast",
        "//core/math",
        "//core/testing:implicit_shapes",
    ],
)

skerry_property_test(
    name = "laws_test",
    srcs = ["laws_test.cc"],
    tags = SLOW,
    deps = [
        "//core/testing:cases",
        "//core/testing:grounds",
        "//core/testing:machines",
        "//core/testing:random_scenes",
        "//core/testing:test_world",
    ],
)

skerry_property_test(
    name = "batch_test",
    srcs = ["batch_test.cc"],
    tags = SLOW,
    deps = [
        "//core/api",
        "//core/testing:cars",
        "//core/testing:cases",
        "//core/testing:edit",
        "//core/testing:random_source",
        "//core/testing:serial_executor",
        "//core/testing:shape_builders",
    ],
)

skerry_property_test(
    name = "factorisation_test",
    srcs = ["factorisation_test.cc"],
    deps = [
        "//:skerry",
        "//core/math",
        "//core/testing:cases",
        "//core/testing:random_scenes",
        "//core/testing:shape_builders",
    ],
)

skerry_property_test(
    name = "symmetry_test",
    srcs = ["symmetry_test.cc"],
    tags = SLOW,
    deps = [
        "//core/testing:cases",
        "//core/testing:random_scenes",
        "//core/testing:test_world",
    ],
)

skerry_property_test(
    name = "walking_test",
    srcs = ["walking_test.cc"],
    deps = [
        "//:skerry",
        "//core/testing:grounds",
        "//core/testing:random_source",
    ],
)
