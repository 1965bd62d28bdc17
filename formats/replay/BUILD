load("//tools/build:defs.bzl", "listed_sources", "skerry_library")

# Records a scene as it plays, in the form that the viewer's page reads.
skerry_library(
    name = "replay",
    srcs = listed_sources(),
    hdrs = glob(["*.h"]),
    visibility = [
        "//tools/cli:__pkg__",
        "//tools/viewer:__pkg__",
    ],
    deps = [
        "//:skerry",
        "//core/schema",
        "//formats/json",
        "//formats/scene",
    ],
)
