load("//tools/build:defs.bzl", "listed_sources", "skerry_library")

# Reads the model files that scenes name. Apart from //formats/scene, which then needs no Assimp.
skerry_library(
    name = "model",
    srcs = listed_sources() + ["model_length.h"],
    hdrs = ["model_file.h"],
    visibility = [
        "//python:__pkg__",
        "//tools/cli:__pkg__",
    ],
    deps = [
        "//:skerry",
        "//core/base",
        "//formats/scene",
        "@toolchain//:assimp",
    ],
)
