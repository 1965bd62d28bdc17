load("//tools/build:defs.bzl", "listed_sources", "skerry_library", "skerry_test")

# Turns a recording, or a scene as it plays, into the form that the viewer's page reads.
skerry_library(
    name = "replay",
    srcs = listed_sources(),
    hdrs = glob(["*.h"]),
    visibility = [
        "//fuzz:__pkg__",
        "//tools/cli:__pkg__",
        "//tools/viewer:__pkg__",
    ],
    deps = [
        "//:skerry",
        "//core/api",
        "//core/recording",
        "//core/schema",
        "//formats/json",
        "//formats/scene",
    ],
)

exports_files(
    ["fixtures/recording_1.skr"],
    visibility = ["//tools/cli:__pkg__"],
)

skerry_test(
    name = "recording_test",
    srcs = ["recording_test.cc"],
    data = ["fixtures/recording_1.skr"],
    deps = [
        ":replay",
        "//:skerry",
        "//core/recording",
        "//core/testing:cars",
        "//core/testing:edit",
        "//core/testing:random_source",
        "//core/testing:test_world",
    ],
)
