load("//tools/build:defs.bzl", "listed_sources", "skerry_library", "skerry_test")

package(default_visibility = [
    "//bench:__subpackages__",
    "//examples:__subpackages__",
    "//formats:__subpackages__",
    "//fuzz:__pkg__",
    "//proptests:__pkg__",
    "//tools:__subpackages__",
])

# Reads scene files (reader.h), plays them (player.h) and saves runs of them (saved_run.h).
skerry_library(
    name = "scene",
    srcs = listed_sources(),
    hdrs = glob(["*.h"]),
    deps = [
        "//:skerry",
        "//core/schema",
        "//core/snapshot:envelope",
        "//formats/json",
        "@toolchain//:rapidjson",
    ],
)

skerry_test(
    name = "scene_test",
    srcs = ["scene_test.cc"],
    deps = [
        ":scene",
        "//:skerry",
    ],
)

skerry_test(
    name = "decimal_test",
    srcs = ["decimal_test.cc"],
    deps = [":scene"],
)
