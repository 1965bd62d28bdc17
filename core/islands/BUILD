load("//tools/build:defs.bzl", "engine_library")

engine_library(
    name = "islands",
    srcs = ["island_graph.cc"],
    hdrs = ["island_graph.h"],
    visibility = [
        "//bench:__pkg__",
        "//core/solver:__pkg__",
        "//proptests:__pkg__",
    ],
    deps = ["//core/base"],
)
