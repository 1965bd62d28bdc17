load("//tools/build:defs.bzl", "skerry_binary")

skerry_binary(
    name = "skerry",
    srcs = glob(
        [
            "*.cc",
            "*.h",
        ],
        exclude = ["*_test.cc"],
    ),
    tags = ["manual"],
    visibility = ["//visibility:public"],
    deps = [
        "//:skerry",
        "//tools/scene",
        "@toolchain//:assimp",
        "@toolchain//:cli11",
    ],
)
