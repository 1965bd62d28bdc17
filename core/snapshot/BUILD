load("//tools/build:defs.bzl", "engine_library", "listed_sources", "skerry_test")

ENVELOPE_HEADERS = [
    "archive.h",
    "envelope.h",
    "tagged.h",
]

# The container of saved worlds, solvers and runs. It knows nothing of what it holds.
engine_library(
    name = "envelope",
    srcs = ["envelope.cc"],
    hdrs = ENVELOPE_HEADERS,
    visibility = [
        "//core:tests",
        "//core/recording:__pkg__",
        "//formats:__subpackages__",
    ],
    deps = [
        "//core/base",
        "//core/schema",
    ],
)

engine_library(
    name = "snapshot",
    srcs = [name for name in listed_sources() if name != "envelope.cc"],
    hdrs = glob(
        ["*.h"],
        exclude = ENVELOPE_HEADERS,
    ),
    visibility = [
        "//core:tests",
        "//core/api:__pkg__",
        "//core/recording:__pkg__",
    ],
    deps = [
        ":envelope",
        "//core/backend",
        "//core/base",
        "//core/collision:convex",
        "//core/collision:shapes",
        "//core/dynamics",
        "//core/gameplay",
        "//core/math",
        "//core/schema",
        "//core/world",
    ],
)

skerry_test(
    name = "snapshot_test",
    srcs = ["snapshot_test.cc"],
    data = glob(["fixtures/*"]),
    deps = [
        ":envelope",
        ":snapshot",
        "//core/testing:sample_worlds",
    ],
)

skerry_test(
    name = "envelope_test",
    srcs = ["envelope_test.cc"],
    deps = [":envelope"],
)
