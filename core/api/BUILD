load("//tools/build:defs.bzl", "engine_library", "listed_sources", "skerry_test")

# The World and Solver facades.
engine_library(
    name = "api",
    srcs = listed_sources(),
    hdrs = glob(["*.h"]),
    visibility = [
        "//:__pkg__",
        "//core:tests",
        "//core/api/c:__pkg__",
        "//formats/replay:__pkg__",
        "//formats/robot:__pkg__",
        "//python:__pkg__",
    ],
    deps = [
        "//core/backend",
        "//core/base",
        "//core/dynamics",
        "//core/gameplay",
        "//core/include:skerry_headers",
        "//core/recording",
        "//core/snapshot",
        "//core/world",
        "//simd",
    ],
)

skerry_test(
    name = "solver_test",
    srcs = ["solver_test.cc"],
    deps = [
        ":api",
        "//core/math",
    ],
)
