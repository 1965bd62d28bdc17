# Who may use the engine's parts directly. Everyone else uses //:skerry.
package_group(
    name = "insiders",
    packages = [
        "//",
        "//bench/...",
        "//core/...",
        "//fuzz/...",
        "//proptests/...",
        "//simd/...",
    ],
)
