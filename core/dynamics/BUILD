load("//tools/build:defs.bzl", "engine_library", "listed_sources")

engine_library(
    name = "dynamics",
    srcs = listed_sources(),
    hdrs = glob(["*.h"]),
    visibility = [
        "//core:tests",
        "//core/api:__pkg__",
        "//core/backend:__pkg__",
        "//core/gameplay:__pkg__",
        "//core/recording:__pkg__",
        "//core/snapshot:__pkg__",
        "//core/world:__pkg__",
    ],
    deps = [
        "//core/base",
        "//core/contact",
        "//core/math",
        "//core/schema",
        "//simd:layout",
    ],
)
