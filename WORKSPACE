workspace(name = "skerry")

load("//tools/build:repositories.bzl", "skerry_repositories")

skerry_repositories()
