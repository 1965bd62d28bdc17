load("//tools/build:defs.bzl", "skerry_fuzzer")

skerry_fuzzer(
    name = "reduction_fuzzer",
    srcs = ["reduction_fuzzer.cc"],
    deps = [
        "//core/contact",
        "//core/contact:patch_area",
        "//core/math",
    ],
)

skerry_fuzzer(
    name = "hull_fuzzer",
    srcs = ["hull_fuzzer.cc"],
    deps = [
        "//core/geometry",
        "//core/geometry:testing",
    ],
)

skerry_fuzzer(
    name = "collider_fuzzer",
    srcs = ["collider_fuzzer.cc"],
    deps = [
        "//core/base",
        "//core/distance",
        "//core/geometry",
        "//core/math",
        "//core/narrowphase",
        "//core/narrowphase:grounds",
    ],
)

skerry_fuzzer(
    name = "convex_fuzzer",
    srcs = ["convex_fuzzer.cc"],
    deps = ["//core/convex:trial"],
)

skerry_fuzzer(
    name = "world_fuzzer",
    srcs = ["world_fuzzer.cc"],
    deps = [
        "//proptests:audit",
        "//proptests:edit",
    ],
)

skerry_fuzzer(
    name = "scene_fuzzer",
    srcs = ["scene_fuzzer.cc"],
    deps = ["//tools/scene"],
)

skerry_fuzzer(
    name = "snapshot_fuzzer",
    srcs = ["snapshot_fuzzer.cc"],
    deps = [
        "//core/backend",
        "//core/snapshot:samples",
        "//core/world:validate",
    ],
)
