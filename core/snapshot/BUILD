load("//tools/build:defs.bzl", "engine_library", "listed_sources", "skerry_test")

engine_library(
    name = "snapshot",
    srcs = listed_sources(),
    hdrs = glob(["*.h"]),
    visibility = [
        "//core:tests",
        "//core/api:__pkg__",
    ],
    deps = [
        "//core/backend",
        "//core/base",
        "//core/collision:convex",
        "//core/collision:shapes",
        "//core/contact",
        "//core/dynamics",
        "//core/math",
        "//core/world",
    ],
)

skerry_test(
    name = "snapshot_test",
    srcs = ["snapshot_test.cc"],
    data = glob(["fixtures/*"]),
    deps = [
        ":snapshot",
        "//core/testing:sample_worlds",
    ],
)
