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

skerry_fuzzer(
    name = "hull_fuzzer",
    srcs = ["hull_fuzzer.cc"],
    deps = [
        "//core/geometry",
        "//core/geometry:testing",
    ],
)
