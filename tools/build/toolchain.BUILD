load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

cc_library(
    name = "prefix",
    includes = ["include"],
    linkopts = [
        "-L%{prefix}/lib",
        "-Wl,-rpath,%{prefix}/lib",
        "-pthread",
    ],
    visibility = ["//visibility:private"],
)

cc_library(
    name = "highway",
    hdrs = glob(["include/hwy/**"]),
    linkopts = ["-lhwy"],
    deps = [":prefix"],
)

cc_library(
    name = "xsimd",
    hdrs = glob(["include/xsimd/**"]),
    deps = [":prefix"],
)

cc_library(
    name = "gtest",
    hdrs = glob([
        "include/gmock/**",
        "include/gtest/**",
    ]),
    linkopts = [
        "-lgmock",
        "-lgtest",
    ],
    deps = [":prefix"],
)

cc_library(
    name = "gtest_main",
    linkopts = ["-lgtest_main"],
    deps = [":gtest"],
)

cc_library(
    name = "rapidcheck",
    hdrs = ["include/rapidcheck.h"] + glob(["include/rapidcheck/**"]),
    linkopts = ["-lrapidcheck"],
    deps = [":gtest"],
)

cc_library(
    name = "benchmark",
    hdrs = glob(["include/benchmark/**"]),
    linkopts = ["-lbenchmark"],
    deps = [":prefix"],
)

cc_library(
    name = "benchmark_main",
    linkopts = ["-lbenchmark_main"],
    deps = [":benchmark"],
)

cc_library(
    name = "rapidjson",
    hdrs = glob(["include/rapidjson/**"]),
    deps = [":prefix"],
)

cc_library(
    name = "nlohmann_json",
    hdrs = glob(["include/nlohmann/**"]),
    deps = [":prefix"],
)

cc_library(
    name = "cli11",
    hdrs = glob(["include/CLI/**"]),
    deps = [":prefix"],
)

cc_library(
    name = "tbb",
    hdrs = glob([
        "include/oneapi/**",
        "include/tbb/**",
    ]),
    linkopts = ["-ltbb"],
    deps = [":prefix"],
)

cc_library(
    name = "assimp",
    hdrs = glob(["include/assimp/**"]),
    linkopts = ["-lassimp"],
    deps = [":prefix"],
)

cc_library(
    name = "meshoptimizer",
    hdrs = ["include/meshoptimizer.h"],
    linkopts = ["-lmeshoptimizer"],
    deps = [":prefix"],
)

cc_library(
    name = "bullet",
    hdrs = glob(["include/bullet/**"]),
    includes = ["include/bullet"],
    linkopts = [
        "-lBulletDynamics",
        "-lBulletCollision",
        "-lLinearMath",
    ],
    deps = [":prefix"],
)

cc_library(
    name = "urdfdom",
    hdrs = glob([
        "include/console_bridge/**",
        "include/urdf_*/**",
    ]),
    linkopts = [
        "-lurdfdom_model",
        "-lconsole_bridge",
    ],
    deps = [":prefix"],
)

cc_library(
    name = "nanobind",
    srcs = ["nanobind/src/nb_combined.cpp"],
    hdrs = glob([
        "include/python3.11/**",
        "nanobind/ext/**",
        "nanobind/include/**",
    ]),
    copts = [
        "-std=c++20",
        "-O1",
        "-fno-strict-aliasing",
        "-w",
    ],
    includes = [
        "include/python3.11",
        "nanobind/ext/robin_map/include",
        "nanobind/include",
    ],
    textual_hdrs = glob(["nanobind/src/*"]),
)
