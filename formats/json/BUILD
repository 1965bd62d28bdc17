load("//tools/build:defs.bzl", "skerry_library")

# RapidJSON, as every format uses it.
skerry_library(
    name = "json",
    hdrs = glob(["*.h"]),
    visibility = [
        "//formats:__subpackages__",
        "//tools/cli:__pkg__",
    ],
    deps = [
        "//:skerry",
        "@toolchain//:rapidjson",
    ],
)
