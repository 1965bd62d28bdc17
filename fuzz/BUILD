load("//tools/build:defs.bzl", "skerry_fuzzer")

skerry_fuzzer(
    name = "reduction_fuzzer",
    srcs = ["reduction_fuzzer.cc"],
    deps = [
        "//core/contact",
        "//core/contact:patch_area",
        "//core/math",
    ],
)
