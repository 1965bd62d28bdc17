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

skerry_library(
    name = "replay_corpus",
    testonly = True,
    srcs = ["replay_corpus.cc"],
    # Built only for the fuzz targets that link it.
    tags = ["manual"],
)
