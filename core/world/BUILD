load("//tools/build:defs.bzl", "engine_library", "listed_sources")

engine_library(
    name = "world",
    srcs = listed_sources(),
    hdrs = glob(["*.h"]),
    visibility = [
        "//core:tests",
        "//core/api:__pkg__",
        "//core/gameplay:__pkg__",
        "//core/recording:__pkg__",
        "//core/snapshot:__pkg__",
    ],
    deps = [
        "//core/base",
        "//core/collision:broadphase",
        "//core/collision:cast",
        "//core/collision:convex",
        "//core/collision:distance",
        "//core/collision:narrowphase",
        "//core/collision:shapes",
        "//core/dynamics",
        "//core/math",
        "//core/schema",
        "//simd",
        "//simd:layout",
    ],
)
