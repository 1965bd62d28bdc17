load("//tools/build:defs.bzl", "skerry_binary", "skerry_library")

# The C library, under the names that users' builds know. Its sources are in //core/api/c.
skerry_binary(
    name = "libskerry_c.so",
    additional_linker_inputs = ["exports.map"],
    linkopts = select({
        "@platforms//os:macos": [
            "-Wl,-exported_symbol,_skerry_*",
            "-Wl,-install_name,@rpath/libskerry_c.so",
        ],
        "//conditions:default": [
            "-Wl,--version-script=$(location exports.map)",
            "-Wl,-soname,libskerry_c.so",
        ],
    }),
    linkshared = True,
    # CMake builds the DLL.
    target_compatible_with = select({
        "@platforms//os:windows": ["@platforms//:incompatible"],
        "//conditions:default": [],
    }),
    visibility = ["//visibility:public"],
    deps = ["//core/api/c"],
)

# The shared library with its header: `#include <skerry.h>`.
skerry_library(
    name = "skerry_c",
    srcs = [":libskerry_c.so"],
    visibility = ["//visibility:public"],
    deps = ["//core/include:c_header"],
)
