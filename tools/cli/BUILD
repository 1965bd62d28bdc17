load("@skerry_coacd//:library.bzl", "COACD_LIBRARY")
load("//tools/build:defs.bzl", "listed_sources", "skerry_binary", "skerry_test")

skerry_binary(
    name = "skerry",
    srcs = listed_sources() + glob(
        ["*.h"],
        exclude = ["shell_fixture.h"],
    ),
    local_defines = ["SKERRY_COACD_LIBRARY='\"%s\"'" % COACD_LIBRARY],
    visibility = ["//visibility:public"],
    deps = [
        "//:skerry",
        "//core/schema",
        "//formats/json",
        "//formats/model",
        "//formats/replay",
        "//formats/robot:urdf",
        "//formats/scene",
        "//tools/viewer",
        "@toolchain//:cli11",
    ],
)

skerry_test(
    name = "cli_test",
    srcs = ["cli_test.cc"],
    data = [
        "fixtures/drop_1.run",
        "fixtures/drop_2.run",
        ":skerry",
        "//formats/replay:fixtures/recording_1.skr",
    ],
    deps = ["@toolchain//:nlohmann_json"],
)

skerry_test(
    name = "decomposition_test",
    srcs = [
        "decomposition_test.cc",
        "shell_fixture.h",
    ],
    data = [":skerry"],
    # CoACD is not built with the sanitizer, which then cannot follow its threads.
    tags = ["no-tsan"],
    deps = ["@toolchain//:nlohmann_json"],
)

skerry_test(
    name = "out_of_memory_test",
    srcs = [
        "out_of_memory_test.cc",
        "shell_fixture.h",
    ],
    data = [":skerry"],
    # A sanitizer cannot start in a limited address space.
    tags = [
        "no-asan",
        "no-tsan",
    ],
)
