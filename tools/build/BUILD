load(":defs.bzl", "skerry_library")

package(default_visibility = ["//visibility:public"])

config_setting(
    name = "xsimd",
    define_values = {"lanes": "xsimd"},
)

config_setting(
    name = "libfuzzer",
    define_values = {"fuzzer": "libfuzzer"},
)

config_setting(
    name = "gcc",
    flag_values = {"@bazel_tools//tools/cpp:compiler": "gcc"},
)

config_setting(
    name = "gcc_on_x86",
    constraint_values = ["@platforms//cpu:x86_64"],
    flag_values = {"@bazel_tools//tools/cpp:compiler": "gcc"},
)

config_setting(
    name = "mingw",
    flag_values = {"@bazel_tools//tools/cpp:compiler": "mingw-gcc"},
)

config_setting(
    name = "clang_cl",
    flag_values = {"@bazel_tools//tools/cpp:compiler": "clang-cl"},
)

skerry_library(
    name = "replay_corpus",
    testonly = True,
    srcs = ["replay_corpus.cc"],
    # Built only for the fuzz targets that link it.
    tags = ["manual"],
)
