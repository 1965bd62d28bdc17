load("//tools/build:defs.bzl", "engine_library", "listed_sources")

# Takes frames of a world, and defines the file that holds them. See docs/recording.md.
engine_library(
    name = "recording",
    srcs = listed_sources(),
    hdrs = glob(["*.h"]),
    visibility = [
        "//core:tests",
        "//core/api:__pkg__",
        "//formats/replay:__pkg__",
    ],
    deps = [
        "//core/base",
        "//core/dynamics",
        "//core/gameplay",
        "//core/math",
        "//core/schema",
        "//core/snapshot",
        "//core/snapshot:envelope",
        "//core/world",
    ],
)
