load("//tools/build:defs.bzl", "engine_library", "listed_sources")

# What a Solver adds to the dynamics: the pairs of someone else's collision detection.
engine_library(
    name = "backend",
    srcs = listed_sources(),
    hdrs = glob(["*.h"]),
    visibility = [
        "//core:tests",
        "//core/api:__pkg__",
        "//core/snapshot:__pkg__",
    ],
    deps = [
        "//core/base",
        "//core/contact",
        "//core/dynamics",
        "//core/math",
        "//core/schema",
    ],
)
