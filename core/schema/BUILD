load("//tools/build:defs.bzl", "engine_library", "skerry_test")

engine_library(
    name = "schema",
    hdrs = glob(["*.h"]),
    visibility = [
        "//core:tests",
        "//core/api:__subpackages__",
        "//core/backend:__pkg__",
        "//core/collision:__pkg__",
        "//core/dynamics:__pkg__",
        "//core/gameplay:__pkg__",
        "//core/recording:__pkg__",
        "//core/snapshot:__pkg__",
        "//core/world:__pkg__",
        "//formats:__subpackages__",
        "//tools/cli:__pkg__",
    ],
    deps = [
        "//core/base",
        "//core/include:skerry_headers",
    ],
)

skerry_test(
    name = "schema_test",
    srcs = ["schema_test.cc"],
    deps = [":schema"],
)
