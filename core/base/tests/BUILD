load("//tools/build:defs.bzl", "skerry_library", "skerry_test")

skerry_library(
    name = "serial_executor",
    testonly = True,
    hdrs = ["serial_executor.h"],
    visibility = ["//core:insiders"],
    deps = ["//core/include:skerry_headers"],
)

skerry_test(
    name = "threads_test",
    srcs = ["threads_test.cc"],
    deps = [
        ":serial_executor",
        "//core/base",
    ],
)
