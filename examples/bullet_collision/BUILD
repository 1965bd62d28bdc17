load("//tools/build:defs.bzl", "skerry_benchmark", "skerry_binary", "skerry_library", "skerry_test")

skerry_library(
    name = "simulation",
    srcs = [
        "bullet_parts.h",
        "solved_by_bullet.cc",
        "solved_by_skerry.cc",
    ],
    hdrs = ["simulation.h"],
    deps = [
        "//:skerry",
        "@toolchain//:bullet",
    ],
)

skerry_binary(
    name = "bullet_collision",
    srcs = ["main.cc"],
    deps = [":simulation"],
)

skerry_test(
    name = "bullet_collision_test",
    srcs = ["bullet_collision_test.cc"],
    deps = [":simulation"],
)

skerry_benchmark(
    name = "bullet_collision_bench",
    srcs = ["bullet_collision_bench.cc"],
    deps = [":simulation"],
)
