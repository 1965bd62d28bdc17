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

genrule(
    name = "c_snippet",
    srcs = ["c-api.md"],
    outs = ["c_snippet_test.c"],
    cmd = "sed -n '/^```c$$/,/^```$$/{/^```/!p}' $< > $@",
)

skerry_test(
    name = "c_snippet_test",
    srcs = ["c_snippet_test.c"],
    conlyopts = [
        "-std=c99",
        "-pedantic",
    ],
    deps = ["//core/c_api:skerry_c"],
)
