load("//tools/build:defs.bzl", "engine_library", "listed_sources", "skerry_test")

engine_library(
    name = "platform",
    srcs = ["platform.cc"],
    hdrs = ["platform.h"],
    visibility = ["//core/math:__pkg__"],
)

engine_library(
    name = "base",
    srcs = [name for name in listed_sources() if name != "platform.cc"],
    hdrs = glob(
        ["*.h"],
        exclude = ["platform.h"],
    ),
    visibility = [
        "//core:tests",
        "//core/api:__pkg__",
        "//core/api/c:__pkg__",
        "//core/backend:__pkg__",
        "//core/collision:__pkg__",
        "//core/dynamics:__pkg__",
        "//core/gameplay:__pkg__",
        "//core/recording:__pkg__",
        "//core/schema:__pkg__",
        "//core/snapshot:__pkg__",
        "//core/world:__pkg__",
        "//formats/model:__pkg__",
        "//formats/robot:__pkg__",
        "//simd:__pkg__",
    ],
    deps = [
        ":platform",
        "//core/include:skerry_headers",
        "//core/math",
    ],
)

skerry_test(
    name = "threads_test",
    srcs = ["threads_test.cc"],
    deps = [
        ":base",
        "//core/testing:serial_executor",
    ],
)

skerry_test(
    name = "tracked_array_test",
    srcs = ["tracked_array_test.cc"],
    deps = [
        ":base",
        "//core/testing:random_source",
    ],
)

skerry_test(
    name = "huge_pages_test",
    srcs = ["huge_pages_test.cc"],
    deps = [":base"],
)
