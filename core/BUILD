# Each package's `visibility` names the packages above it that may use it, so that dependencies run
# one way; docs/architecture.md draws them. These may look into any of them.
package_group(
    name = "tests",
    packages = [
        "//bench/...",
        "//core/api/tests",
        "//core/testing",
        "//fuzz",
        "//proptests",
    ],
)
