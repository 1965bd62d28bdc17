load("//tools/build:defs.bzl", "skerry_binary", "skerry_test")

skerry_binary(
    name = "skerry",
    srcs = glob(
        [
            "*.cc",
            "*.h",
        ],
        exclude = ["*_test.cc"],
    ),
    visibility = ["//visibility:public"],
    deps = [
        "//:skerry",
        "//tools/scene",
        "//tools/viewer",
        "@toolchain//:assimp",
        "@toolchain//:cli11",
    ],
)

skerry_test(
    name = "cli_test",
    srcs = ["cli_test.cc"],
    data = [
        "fixtures/drop_1.run",
        ":skerry",
    ],
    deps = ["@toolchain//:nlohmann_json"],
)
