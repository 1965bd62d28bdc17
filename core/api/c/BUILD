load("//tools/build:defs.bzl", "listed_sources", "skerry_library", "skerry_test")

# Built with exceptions, unlike the rest of core/, so that it can stop them.
skerry_library(
    name = "c",
    srcs = listed_sources() + glob(["*.h"]),
    visibility = ["//core/c_api:__pkg__"],
    deps = [
        "//:skerry",
        "//core/api",
        "//core/base",
        "//core/include:c_header",
        "//core/schema",
    ],
    alwayslink = True,
)

[
    skerry_test(
        name = name,
        srcs = [
            name + ".c",
        ],
        conlyopts = [
            "-std=c99",
            "-pedantic",
            # A struct that grows must have none, or a later field would read its garbage.
            "-Wpadded",
        ],
        deps = [
            "//core/c_api:skerry_c",
            "//core/testing:expect",
        ],
    )
    for name in [
        "c_batch_test",
        "c_games_test",
        "c_recorder_test",
        "c_solver_test",
        "c_world_test",
    ]
]

# The sanitizers bring their own `operator new`.
skerry_test(
    name = "out_of_memory_test",
    srcs = ["out_of_memory_test.cc"],
    tags = [
        "no-asan",
        "no-tsan",
    ],
    deps = ["//core/c_api:skerry_c"],
)
