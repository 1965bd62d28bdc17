load("//tools/build:defs.bzl", "skerry_benchmark", "skerry_binary", "skerry_library")

skerry_benchmark(
    name = "broad_phase_bench",
    srcs = ["broad_phase_bench.cc"],
    deps = [
        "//core/collision:broadphase",
        "//core/math",
        "//core/testing:random_source",
    ],
)

skerry_benchmark(
    name = "reduction_bench",
    srcs = ["reduction_bench.cc"],
    deps = [
        "//core/api",
        "//core/contact",
        "//core/math",
        "//core/testing:grounds",
        "//core/testing:patch_area",
        "//core/testing:random_source",
    ],
)

skerry_benchmark(
    name = "convex_bench",
    srcs = ["convex_bench.cc"],
    deps = [
        "//core/base",
        "//core/collision:convex",
        "//core/collision:distance",
        "//core/testing:random_source",
    ],
)

skerry_benchmark(
    name = "shape_bench",
    srcs = ["shape_bench.cc"],
    deps = [
        "//core/collision:shapes",
        "//core/testing:grounds",
        "//core/testing:random_source",
        "//core/testing:sample_shapes",
        "//core/testing:shape_validator",
    ],
)

skerry_benchmark(
    name = "collider_bench",
    srcs = ["collider_bench.cc"],
    deps = [
        "//core/base",
        "//core/collision:narrowphase",
        "//core/testing:grounds",
        "//core/testing:random_source",
        "//core/testing:shape_builders",
    ],
)

skerry_benchmark(
    name = "kernel_bench",
    srcs = ["kernel_bench.cc"],
    deps = [
        "//core/dynamics",
        "//simd:highway_kernels",
        "//simd:layout",
        "//simd:xsimd_kernels",
    ],
)

skerry_library(
    name = "worlds",
    testonly = True,
    srcs = ["worlds.cc"],
    hdrs = ["worlds.h"],
    deps = [
        "//:skerry",
        "@toolchain//:benchmark",
    ],
)

skerry_benchmark(
    name = "islands_bench",
    srcs = ["islands_bench.cc"],
    deps = [
        ":worlds",
        "//core/api",
        "//core/dynamics",
        "//core/testing:dynamics_access",
    ],
)

skerry_benchmark(
    name = "scaling_bench",
    srcs = ["scaling_bench.cc"],
    deps = [":worlds"],
)

skerry_benchmark(
    name = "mechanism_bench",
    srcs = ["mechanism_bench.cc"],
    deps = [":worlds"],
)

skerry_benchmark(
    name = "rollback_bench",
    srcs = ["rollback_bench.cc"],
    deps = [":worlds"],
)

skerry_benchmark(
    name = "large_world_bench",
    srcs = ["large_world_bench.cc"],
    deps = [
        ":worlds",
        "//core/math",
    ],
)

skerry_benchmark(
    name = "terrain_bench",
    srcs = ["terrain_bench.cc"],
    deps = [
        ":worlds",
        "//core/testing:grounds",
        "//core/testing:random_source",
    ],
)

skerry_benchmark(
    name = "cliffs_bench",
    srcs = ["cliffs_bench.cc"],
    deps = [
        ":worlds",
        "//core/testing:grounds",
        "//core/testing:shape_builders",
    ],
)

skerry_benchmark(
    name = "game_bench",
    srcs = ["game_bench.cc"],
    deps = [
        "//core/testing:cars",
        "//core/testing:grounds",
        "//core/testing:random_source",
    ],
)

skerry_benchmark(
    name = "batch_bench",
    srcs = ["batch_bench.cc"],
    deps = [":worlds"],
)

skerry_binary(
    name = "recording_bench",
    testonly = True,
    srcs = ["recording_bench.cc"],
    deps = [
        "//:skerry",
        "//formats/scene",
    ],
)
