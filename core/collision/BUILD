load("//tools/build:defs.bzl", "engine_library", "listed_sources", "skerry_test")

engine_library(
    name = "shapes",
    srcs = listed_sources("shapes"),
    hdrs = glob(["shapes/*.h"]),
    visibility = [
        "//core:tests",
        "//core/api:__pkg__",
        "//core/gameplay:__pkg__",
        "//core/snapshot:__pkg__",
        "//core/world:__pkg__",
        "//formats/robot:__pkg__",
        "//simd:__pkg__",
    ],
    deps = [
        "//core/base",
        "//core/include:skerry_headers",
        "//core/math",
        "//core/schema",
    ],
)

engine_library(
    name = "distance",
    srcs = listed_sources("distance"),
    hdrs = glob(["distance/*.h"]),
    visibility = [
        "//core:tests",
        "//core/gameplay:__pkg__",
        "//core/world:__pkg__",
    ],
    deps = [
        ":shapes",
        "//core/include:skerry_headers",
        "//core/math",
    ],
)

engine_library(
    name = "convex",
    srcs = listed_sources("convex"),
    hdrs = glob(["convex/*.h"]),
    visibility = [
        "//core:tests",
        "//core/gameplay:__pkg__",
        "//core/snapshot:__pkg__",
        "//core/world:__pkg__",
    ],
    deps = [
        ":distance",
        ":shapes",
        "//core/contact",
        "//core/include:skerry_headers",
        "//core/math",
    ],
)

engine_library(
    name = "narrowphase",
    srcs = listed_sources("narrowphase"),
    hdrs = glob(["narrowphase/*.h"]),
    visibility = [
        "//core:tests",
        "//core/gameplay:__pkg__",
        "//core/world:__pkg__",
    ],
    deps = [
        ":convex",
        ":distance",
        ":shapes",
        "//core/base",
        "//core/contact",
        "//core/include:skerry_headers",
        "//core/math",
        "//simd",
        "//simd:layout",
    ],
)

engine_library(
    name = "broadphase",
    srcs = listed_sources("broadphase"),
    hdrs = glob(["broadphase/*.h"]),
    visibility = [
        "//core:tests",
        "//core/gameplay:__pkg__",
        "//core/world:__pkg__",
    ],
    deps = [
        "//core/base",
        "//core/include:skerry_headers",
        "//core/math",
    ],
)

engine_library(
    name = "cast",
    srcs = listed_sources("cast"),
    hdrs = glob(["cast/*.h"]),
    visibility = [
        "//core:tests",
        "//core/gameplay:__pkg__",
        "//core/world:__pkg__",
    ],
    deps = [
        ":distance",
        ":shapes",
        "//core/base",
        "//core/include:skerry_headers",
        "//core/math",
        "//simd:layout",
    ],
)

skerry_test(
    name = "shapes_test",
    srcs = glob(["shapes/*_test.cc"]),
    deps = [
        ":cast",
        ":distance",
        ":shapes",
        "//core/testing:grounds",
        "//core/testing:random_source",
        "//core/testing:sample_shapes",
        "//core/testing:shape_builders",
        "//core/testing:shape_validator",
    ],
)

skerry_test(
    name = "distance_test",
    srcs = ["distance/distance_test.cc"],
    deps = [
        ":distance",
        "//core/math",
        "//core/testing:distance_oracle",
    ],
)

skerry_test(
    name = "collide_convex_test",
    srcs = ["convex/collide_convex_test.cc"],
    deps = [
        ":convex",
        ":shapes",
        "//core/base",
        "//core/testing:convex_case",
        "//core/testing:shape_builders",
    ],
)

skerry_test(
    name = "collide_test",
    srcs = glob(["narrowphase/*_test.cc"]),
    deps = [
        ":distance",
        ":narrowphase",
        "//core/base",
        "//core/math",
        "//core/testing:grounds",
        "//core/testing:kernel_tables",
        "//core/testing:patch_area",
        "//core/testing:random_source",
        "//core/testing:shape_builders",
    ],
)

skerry_test(
    name = "static_impacts_test",
    srcs = ["cast/static_impacts_test.cc"],
    deps = [
        ":cast",
        "//core/testing:grounds",
        "//core/testing:random_source",
        "//core/testing:shape_builders",
        "//simd",
    ],
)
