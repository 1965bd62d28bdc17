"""Skerry's build rules: rules_cc with the project's flags. Other attributes pass through."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")
load("@skerry_manifest//:manifest.bzl", "MANIFEST")
load(
    ":flags.bzl",
    "CXX_FLAGS",
    "CXX_WARNING_FLAGS",
    "ENGINE_FLAGS",
    "FLOAT_FLAGS",
    "GCC_FLAGS",
    "GCC_X86_FLAGS",
    "GCC_X86_WINDOWS_FLAGS",
    "GUEST_FLAGS",
    "WARNING_FLAGS",
)

def listed_sources(folder = ""):
    """The sources that manifest.json lists in this package's folder, or in one below it.

    Args:
      folder: A path from the package. Folders below it are left out.

    Returns:
      Their paths from the package.
    """
    package = native.package_name() + "/"
    wanted = (package + folder).rstrip("/")
    listed = [path for paths in MANIFEST["sources"].values() for path in paths]
    return [path.removeprefix(package) for path in listed if path.rpartition("/")[0] == wanted]

def _spelt_for_compiler(flags):
    """clang-cl ignores a GNU flag unless it comes after /clang:."""
    return select({
        Label(":clang_cl"): ["/clang:" + flag for flag in flags],
        "//conditions:default": flags,
    })

def _exact_arithmetic_flags():
    for_gcc = select({
        Label(":gcc"): GCC_FLAGS,
        Label(":gcc_on_x86"): GCC_FLAGS + GCC_X86_FLAGS,
        Label(":mingw"): GCC_FLAGS + GCC_X86_FLAGS + GCC_X86_WINDOWS_FLAGS,
        "//conditions:default": [],
    })
    guest = GUEST_FLAGS if native.repo_name() else []
    return _spelt_for_compiler(guest) + for_gcc + _spelt_for_compiler(FLOAT_FLAGS)

def _compile(rule, name, copts = [], cxxopts = [], **attributes):
    rule(
        name = name,
        copts = _exact_arithmetic_flags() + _spelt_for_compiler(WARNING_FLAGS) + copts,
        cxxopts = _spelt_for_compiler(CXX_FLAGS + CXX_WARNING_FLAGS) + cxxopts,
        linkstatic = True,
        **attributes
    )

def engine_library(name, cxxopts = [], **attributes):
    """A part of the engine (core/, simd/), which builds without exceptions."""
    _compile(cc_library, name, cxxopts = ENGINE_FLAGS + cxxopts, **attributes)

def skerry_library(name, **attributes):
    """A library outside the engine: for tools, tests or benchmarks."""
    _compile(cc_library, name, **attributes)

def skerry_binary(name, **attributes):
    """A program."""
    _compile(cc_binary, name, **attributes)

def skerry_test(name, deps = [], size = "small", **attributes):
    """A GoogleTest program, with gMock's matchers and `main` provided."""
    _compile(cc_test, name, deps = deps + ["@toolchain//:gtest_main"], size = size, **attributes)

def skerry_property_test(name, deps = [], env = {}, **attributes):
    """A RapidCheck test with a fixed seed.

    RC_PARAMS in the environment replaces the default, for a longer or a different run:

        RC_PARAMS="seed=7 max_success=100000" ./bazelw test //proptests/... --test_timeout=3600
    """
    skerry_test(
        name,
        deps = deps + ["@toolchain//:rapidcheck"],
        env = {"RC_PARAMS": "seed=1"} | env,
        env_inherit = ["RC_PARAMS", "SKERRY_PROPERTY_SCALE"],
        **attributes
    )

def skerry_benchmark(name, deps = [], **attributes):
    """A Google Benchmark program, with `main` provided. It may use test-only libraries."""
    _compile(
        cc_binary,
        name,
        deps = deps + ["@toolchain//:benchmark_main"],
        testonly = True,
        **attributes
    )

def skerry_fuzzer(name, srcs, deps = [], tags = [], size = "small", **attributes):
    """A fuzz target in //fuzz, whose sources define `LLVMFuzzerTestOneInput`.

    It is a test that replays fuzz/corpus/<name>/, and fails if that is empty. Under
    `--config=fuzz` it is a libFuzzer program, which `fuzz/run` drives.
    """
    libfuzzer = Label(":libfuzzer")
    corpus = "corpus/" + name
    _compile(
        cc_test,
        name,
        srcs = srcs,
        args = select({libfuzzer: ["-runs=0"], "//conditions:default": []}) +
               [native.package_name() + "/" + corpus],
        data = native.glob([corpus + "/**"], allow_empty = True),
        deps = deps + select({libfuzzer: [], "//conditions:default": [Label(":replay_corpus")]}),
        linkopts = select({libfuzzer: ["-fsanitize=fuzzer"], "//conditions:default": []}),
        size = size,
        tags = tags + ["fuzzer"],
        **attributes
    )
