load("//tools/build:defs.bzl", "skerry_test")

skerry_test(
    name = "kernels_test",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    local_defines = select({
        "//tools/build:xsimd": ["SKERRY_USE_XSIMD"],
        "//conditions:default": [],
    }),
    deps = [
        "//core/geometry",
        "//simd",
        "//simd:highway_kernels",
        "//simd:xsimd_kernels",
    ],
)
