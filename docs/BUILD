load("//tools/build:defs.bzl", "skerry_test")

genrule(
    name = "snippets",
    srcs = glob(["*.md"]) + ["//:README.md"],
    outs = ["snippets_test.cc"],
    cmd = "awk -f $(location snippets.awk) $(SRCS) > $@",
    tools = ["snippets.awk"],
)

skerry_test(
    name = "snippets_test",
    srcs = [
        "snippet_context.h",
        "snippets_test.cc",
    ],
    copts = [
        "-Wno-shadow",
        "-Wno-unused-variable",
    ],
    deps = ["//:skerry"],
)
