load("//tools/build:defs.bzl", "listed_sources", "skerry_binary", "skerry_library")

# The wheel is built by CMake. This is the same extension, for the tests.
skerry_binary(
    name = "skerry/_core.so",
    srcs = [name for name in listed_sources() if name != "robot_batch.cc"] + glob(
        ["*.h"],
        exclude = ["robot_batch.h"],
    ),
    copts = ["-O1"],
    linkshared = True,
    deps = [
        ":robot_batch",
        "//formats/model",
        "//formats/robot:urdf",
        "@toolchain//:nanobind",
    ],
)

skerry_library(
    name = "robot_batch",
    srcs = ["robot_batch.cc"],
    hdrs = ["robot_batch.h"],
    deps = [
        "//core/api",
        "//formats/robot",
    ],
)

# buildifier: disable=native-sh-test
sh_test(
    name = "package_test",
    size = "small",
    srcs = ["run_tests"],
    data = glob([
        "skerry/*.py",
        "tests/*.py",
    ]) + [
        ":skerry/_core.so",
        "//:pyproject.toml",
    ],
    # Python cannot load a library that needs a sanitizer.
    tags = [
        "no-asan",
        "no-tsan",
    ],
)
