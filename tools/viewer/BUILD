load("//tools/build:defs.bzl", "listed_sources", "skerry_library")

genrule(
    name = "bundle_page",
    srcs = glob(["page/*"]) + [
        "bundle",
        "@skerry_npm//:node_modules/three/LICENSE",
        "@skerry_npm//:packages",
    ],
    outs = ["page_template.cc"],
    cmd = "license=$(location @skerry_npm//:node_modules/three/LICENSE); " +
          "$(location bundle) $${license%/three/LICENSE} >$@",
)

skerry_library(
    name = "viewer",
    srcs = listed_sources() + ["page_template.cc"],
    hdrs = glob(["*.h"]),
    visibility = ["//tools/cli:__pkg__"],
    deps = ["//formats/replay"],
)
