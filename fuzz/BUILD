load("//tools/build:defs.bzl", "skerry_fuzzer")

skerry_fuzzer(
    name = "reduction_fuzzer",
    srcs = ["reduction_fuzzer.cc"],
    deps = [
        "//core/contact",
        "//core/math",
        "//core/testing:patch_area",
        "//core/testing:require",
    ],
)

skerry_fuzzer(
    name = "hull_fuzzer",
    srcs = ["hull_fuzzer.cc"],
    deps = [
        "//core/collision:shapes",
        "//core/testing:fuzz_input",
        "//core/testing:random_source",
        "//core/testing:require",
        "//core/testing:sample_shapes",
        "//core/testing:shape_validator",
    ],
)

skerry_fuzzer(
    name = "collider_fuzzer",
    srcs = ["collider_fuzzer.cc"],
    deps = [
        "//core/base",
        "//core/collision:distance",
        "//core/collision:narrowphase",
        "//core/collision:shapes",
        "//core/math",
        "//core/testing:grounds",
        "//core/testing:require",
    ],
)

skerry_fuzzer(
    name = "convex_fuzzer",
    srcs = ["convex_fuzzer.cc"],
    deps = [
        "//core/testing:convex_case",
        "//core/testing:require",
    ],
)

skerry_fuzzer(
    name = "world_fuzzer",
    srcs = ["world_fuzzer.cc"],
    deps = [
        "//core/testing:audit",
        "//core/testing:edit",
    ],
)

skerry_fuzzer(
    name = "scene_fuzzer",
    srcs = ["scene_fuzzer.cc"],
    deps = [
        "//core/testing:require",
        "//formats/scene",
    ],
)

skerry_fuzzer(
    name = "snapshot_fuzzer",
    srcs = ["snapshot_fuzzer.cc"],
    deps = [
        "//core/api",
        "//core/testing:sample_worlds",
        "//core/testing:world_validator",
    ],
)

skerry_fuzzer(
    name = "changes_fuzzer",
    srcs = ["changes_fuzzer.cc"],
    deps = [
        "//core/snapshot",
        "//core/snapshot:envelope",
        "//core/testing:require",
        "//core/testing:sample_worlds",
    ],
)

skerry_fuzzer(
    name = "recording_fuzzer",
    srcs = ["recording_fuzzer.cc"],
    deps = [
        "//core/recording",
        "//core/testing:require",
        "//formats/replay",
        "@toolchain//:rapidjson",
    ],
)

skerry_fuzzer(
    name = "model_fuzzer",
    srcs = ["model_fuzzer.cc"],
    deps = [
        "//core/testing:require",
        "//formats/model",
        "//formats/scene",
    ],
)
