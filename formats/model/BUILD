load("//tools/build:defs.bzl", "listed_sources", "skerry_library", "skerry_test")

# Reads the model files that scenes name. Apart from //formats/scene, which then needs no Assimp.
skerry_library(
    name = "model",
    srcs = listed_sources(),
    hdrs = glob(
        ["*.h"],
        exclude = ["model_fixture.h"],
    ),
    visibility = [
        "//fuzz:__pkg__",
        "//python:__pkg__",
        "//tools/cli:__pkg__",
    ],
    deps = [
        "//:skerry",
        "//core/base",
        "//formats/scene",
        "@toolchain//:assimp",
        "@toolchain//:meshoptimizer",
    ],
)

skerry_test(
    name = "model_test",
    srcs = glob(["*_test.cc"]) + ["model_fixture.h"],
    deps = [
        ":model",
        "@toolchain//:meshoptimizer",
        "@toolchain//:nlohmann_json",
    ],
)
