load("//tools/build:defs.bzl", "engine_library")

exports_files([
    "LICENSE",
    "README.md",
])

# The library, as its users see it: `#include <skerry/skerry.h>`.
engine_library(
    name = "skerry",
    linkopts = select({
        "//tools/build:clang_cl": [],
        "//conditions:default": ["-pthread"],
    }),
    visibility = ["//visibility:public"],
    deps = [
        "//core/api",
        "//core/include:skerry_headers",
    ],
)

exports_files(
    ["pyproject.toml"],
    visibility = ["//python:__pkg__"],
)
