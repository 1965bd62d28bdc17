load("//tools/build:defs.bzl", "engine_library")

engine_library(
    name = "math",
    hdrs = glob(["*.h"]),
    visibility = [
        "//core:tests",
        "//core/api:__pkg__",
        "//core/backend:__pkg__",
        "//core/base:__pkg__",
        "//core/collision:__pkg__",
        "//core/contact:__pkg__",
        "//core/dynamics:__pkg__",
        "//core/gameplay:__pkg__",
        "//core/recording:__pkg__",
        "//core/snapshot:__pkg__",
        "//core/world:__pkg__",
        "//formats/robot:__pkg__",
        "//simd:__pkg__",
    ],
    deps = [
        "//core/base:platform",
        "//core/include:skerry_headers",
    ],
)
