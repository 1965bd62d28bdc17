"""The npm packages that go into the viewer's page, as `@skerry_npm//:packages`."""

_BUILD = """
exports_files(["node_modules/three/LICENSE"])

filegroup(
    name = "packages",
    srcs = glob([
        "node_modules/@esbuild/*/bin/esbuild",
        "node_modules/three/LICENSE",
        "node_modules/three/build/three.core.js",
        "node_modules/three/build/three.module.js",
        "node_modules/three/examples/jsm/controls/OrbitControls.js",
        "node_modules/three/package.json",
    ]),
    visibility = ["//visibility:public"],
)
"""

def _packages_impl(context):
    for manifest in context.attr._manifests:
        context.file(manifest.name, context.read(manifest), executable = False)

    # npm takes the registry from the user's configuration, and checks the lock file's hashes.
    with_node = context.path(context.attr._with_node)
    result = context.execute([with_node, "npm", "ci", "--omit=dev", "--ignore-scripts"], timeout = 1800)
    if result.return_code != 0:
        fail("Could not install the viewer's npm packages:\n" + result.stderr)
    context.file("BUILD", _BUILD, executable = False)

viewer_packages = repository_rule(
    implementation = _packages_impl,
    attrs = {
        "_manifests": attr.label_list(default = [Label(":package.json"), Label(":package-lock.json")]),
        "_with_node": attr.label(default = Label(":with_node")),
    },
)
