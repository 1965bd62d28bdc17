load("//tools/build:defs.bzl", "engine_library", "listed_sources")

# What games ask of a world, beyond rigid bodies.
engine_library(
    name = "gameplay",
    srcs = listed_sources(),
    hdrs = glob(["*.h"]),
    visibility = [
        "//core:tests",
        "//core/api:__pkg__",
        "//core/recording:__pkg__",
        "//core/snapshot:__pkg__",
    ],
    deps = [
        "//core/base",
        "//core/collision:cast",
        "//core/collision:distance",
        "//core/collision:shapes",
        "//core/dynamics",
        "//core/math",
        "//core/schema",
        "//core/world",
    ],
)
