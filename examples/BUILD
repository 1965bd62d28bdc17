load("//tools/build:defs.bzl", "skerry_test")

filegroup(
    name = "scenes",
    srcs = glob(["*.json"]),
    visibility = ["//visibility:public"],
)

skerry_test(
    name = "scenes_test",
    srcs = ["scenes_test.cc"],
    data = [":scenes"],
    deps = [
        "//:skerry",
        "//formats/scene",
    ],
)
