load("//tools/build:defs.bzl", "skerry_binary", "skerry_library", "skerry_test")

# These use the public API alone, so any compiler that builds the engine builds them.
skerry_library(
    name = "scenes",
    srcs = ["scenes.cc"],
    hdrs = [
        "recorder.h",
        "scenes.h",
    ],
    visibility = [
        "//core:tests",
        "//examples:__subpackages__",
    ],
    deps = ["//:skerry"],
)

skerry_binary(
    name = "hashes",
    srcs = ["hashes.cc"],
    deps = [":scenes"],
)

skerry_binary(
    name = "resume",
    srcs = ["resume.cc"],
    deps = [":scenes"],
)

skerry_test(
    name = "recorded_hashes_test",
    srcs = ["recorded_hashes_test.cc"],
    data = ["recorded_hashes.txt"],
    deps = [":scenes"],
)
