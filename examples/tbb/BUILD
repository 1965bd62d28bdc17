load("//tools/build:defs.bzl", "skerry_test")

skerry_test(
    name = "tbb_executor_test",
    srcs = [
        "tbb_executor.h",
        "tbb_executor_test.cc",
    ],
    # ThreadSanitizer cannot see the synchronisation inside a oneTBB that was built without it.
    tags = ["no-tsan"],
    deps = [
        "//:skerry",
        "//tools/determinism:scenes",
        "@toolchain//:tbb",
    ],
)
