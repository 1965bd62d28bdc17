load("//tools/build:defs.bzl", "listed_sources", "skerry_library")

package(default_visibility = [
    "//formats:__subpackages__",
    "//python:__pkg__",
    "//tools/cli:__pkg__",
])

URDF_SOURCES = [
    "scene_robot.cc",
    "urdf.cc",
]

URDF_HEADERS = [
    "scene_robot.h",
    "urdf.h",
]

# Makes bodies and joints of a robot's description.
skerry_library(
    name = "robot",
    srcs = [name for name in listed_sources() if name not in URDF_SOURCES],
    hdrs = glob(
        ["*.h"],
        exclude = URDF_HEADERS,
    ),
    deps = [
        "//:skerry",
        "//core/api",
        "//core/base",
        "//core/collision:shapes",
        "//core/math",
        "//core/schema",
        "//formats/scene",
    ],
)

skerry_library(
    name = "urdf",
    srcs = URDF_SOURCES,
    hdrs = URDF_HEADERS,
    deps = [
        ":robot",
        "@toolchain//:urdfdom",
    ],
)
