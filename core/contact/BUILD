load("//tools/build:defs.bzl", "engine_library", "listed_sources", "skerry_test")

# Manifolds and their reduction: what collision detection and dynamics have in common.
engine_library(
    name = "contact",
    srcs = listed_sources(),
    hdrs = glob(["*.h"]),
    visibility = [
        "//core:tests",
        "//core/backend:__pkg__",
        "//core/collision:__pkg__",
        "//core/dynamics:__pkg__",
    ],
    deps = [
        "//core/include:skerry_headers",
        "//core/math",
    ],
)

skerry_test(
    name = "reduce_test",
    srcs = ["reduce_test.cc"],
    deps = [
        ":contact",
        "//core/testing:patch_area",
    ],
)
