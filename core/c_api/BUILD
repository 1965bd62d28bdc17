load("//tools/build:defs.bzl", "skerry_binary", "skerry_library", "skerry_test")

# Built with exceptions, unlike the rest of core/, so that it can stop them.
skerry_library(
    name = "c_api",
    srcs = glob(
        [
            "*.cc",
            "*.h",
        ],
        exclude = [
            "*_test.cc",
            "expect.h",
        ],
    ),
    deps = [
        "//:skerry",
        "//core/base",
        "//core/include:c_header",
    ],
    alwayslink = True,
)

skerry_binary(
    name = "libskerry_c.so",
    additional_linker_inputs = ["exports.map"],
    linkopts = [
        "-Wl,--version-script=$(location exports.map)",
        "-Wl,-soname,libskerry_c.so",
    ],
    linkshared = True,
    visibility = ["//visibility:public"],
    deps = [":c_api"],
)

# The shared library with its header: `#include <skerry.h>`.
skerry_library(
    name = "skerry_c",
    srcs = [":libskerry_c.so"],
    visibility = ["//visibility:public"],
    deps = ["//core/include:c_header"],
)

[
    skerry_test(
        name = name,
        srcs = [
            "expect.h",
            name + ".c",
        ],
        conlyopts = [
            "-std=c99",
            "-pedantic",
        ],
        deps = [":skerry_c"],
    )
    for name in [
        "solver_test",
        "world_test",
    ]
]

# The sanitizers bring their own `operator new`, and Python cannot load a library that needs them.
UNSANITIZED = [
    "no-asan",
    "no-tsan",
]

skerry_test(
    name = "out_of_memory_test",
    srcs = ["out_of_memory_test.cc"],
    tags = UNSANITIZED,
    deps = [":skerry_c"],
)

# buildifier: disable=native-sh-test
sh_test(
    name = "ctypes_test",
    size = "small",
    srcs = ["ctypes_test.py"],
    args = [
        "$(location :libskerry_c.so)",
        "$(location //core/include:skerry.h)",
    ],
    data = [
        ":libskerry_c.so",
        "//core/include:skerry.h",
    ],
    tags = UNSANITIZED,
)
