load("//tools/build:defs.bzl", "listed_sources", "skerry_binary", "skerry_test")

skerry_binary(
    name = "skerry",
    srcs = listed_sources() + glob(["*.h"]),
    visibility = ["//visibility:public"],
    deps = [
        "//:skerry",
        "//core/schema",
        "//formats/json",
        "//formats/model",
        "//formats/replay",
        "//formats/robot:urdf",
        "//formats/scene",
        "//tools/viewer",
        "@toolchain//:cli11",
    ],
)

skerry_test(
    name = "cli_test",
    srcs = ["cli_test.cc"],
    data = [
        "fixtures/drop_1.run",
        "fixtures/drop_2.run",
        ":skerry",
        "//formats/replay:fixtures/recording_1.skr",
    ],
    deps = ["@toolchain//:nlohmann_json"],
)
