load("//tools/build:defs.bzl", "skerry_test")

# Tests of World as a whole.

skerry_test(
    name = "mechanics_test",
    srcs = [
        "drive_test.cc",
        "energy_test.cc",
        "errors_test.cc",
        "friction_test.cc",
        "geometry_test.cc",
        "impact_test.cc",
        "joint_test.cc",
        "motion_test.cc",
        "regression_test.cc",
        "renewal_test.cc",
        "resting_test.cc",
        "soundness_test.cc",
        "spin_test.cc",
        "thin_body_test.cc",
    ],
    deps = [
        "//core/base",
        "//core/collision:distance",
        "//core/testing:grounds",
        "//core/testing:random_source",
        "//core/testing:shape_builders",
        "//core/testing:test_world",
    ],
)

skerry_test(
    name = "machines_test",
    srcs = [
        "machine_joint_test.cc",
        "mechanism_test.cc",
    ],
    deps = [
        "//core/testing:grounds",
        "//core/testing:machines",
        "//core/testing:random_source",
    ],
)

skerry_test(
    name = "games_test",
    srcs = [
        "character_test.cc",
        "game_helpers_test.cc",
        "game_state_test.cc",
        "material_test.cc",
        "vehicle_test.cc",
    ],
    deps = [
        "//core/api",
        "//core/testing:cars",
        "//core/testing:grounds",
        "//core/testing:random_source",
        "//core/testing:test_world",
        "//core/testing:world_validator",
    ],
)

skerry_test(
    name = "large_worlds_test",
    size = "medium",
    srcs = [
        "batch_test.cc",
        "large_world_test.cc",
        "networking_test.cc",
        "terrain_test.cc",
    ],
    deps = [
        "//core/api",
        "//core/testing:cars",
        "//core/testing:grounds",
        "//core/testing:random_source",
        "//core/testing:sample_worlds",
        "//core/testing:test_world",
        "//core/testing:world_validator",
    ],
)

skerry_test(
    name = "sleep_and_events_test",
    srcs = [
        "events_test.cc",
        "sleep_test.cc",
        "why_awake_test.cc",
    ],
    deps = ["//core/testing:test_world"],
)

skerry_test(
    name = "crowd_test",
    srcs = ["crowd_test.cc"],
    deps = [
        "//core/api",
        "//core/collision:narrowphase",
        "//core/testing:dynamics_access",
        "//core/testing:grounds",
        "//core/testing:random_source",
        "//core/testing:serial_executor",
        "//core/testing:test_world",
        "//core/testing:world_validator",
    ],
)

skerry_test(
    name = "ghost_bump_test",
    srcs = ["ghost_bump_test.cc"],
    deps = [
        "//:skerry",
        "//core/math",
        "//core/testing:grounds",
        "//core/testing:shape_builders",
    ],
)

skerry_test(
    name = "determinism_test",
    srcs = ["determinism_test.cc"],
    deps = [
        "//core/api",
        "//core/testing:kernel_tables",
        "//core/testing:serial_executor",
        "//core/testing:test_world",
        "//tools/determinism:scenes",
    ],
)

# ThreadSanitizer's runtime has an operator new that cannot be replaced.
skerry_test(
    name = "allocation_test",
    srcs = ["allocation_test.cc"],
    tags = ["no-tsan"],
    deps = [
        "//core/testing:serial_executor",
        "//core/testing:test_world",
    ],
)

# Python cannot load a library that needs a sanitizer. The rule is not beside the C library, whose
# package users load, since Bazel 9 has no built-in sh_test.
# buildifier: disable=native-sh-test
sh_test(
    name = "ctypes_test",
    size = "small",
    srcs = ["ctypes_test.py"],
    args = [
        "$(location //core/c_api:libskerry_c.so)",
        "$(location //core/include:skerry.h)",
    ],
    data = [
        "//core/c_api:libskerry_c.so",
        "//core/include:skerry.h",
    ],
    tags = [
        "no-asan",
        "no-tsan",
    ],
)
