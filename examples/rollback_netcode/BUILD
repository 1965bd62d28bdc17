load("//tools/build:defs.bzl", "skerry_binary", "skerry_test")

SOURCES = [
    "game.h",
    "link.h",
    "peer.h",
    "session.h",
]

skerry_binary(
    name = "rollback_netcode",
    srcs = SOURCES + ["main.cc"],
    deps = ["//:skerry"],
)

skerry_test(
    name = "session_test",
    size = "medium",
    srcs = SOURCES + ["session_test.cc"],
    tags = ["no-debug"],
    deps = ["//:skerry"],
)
