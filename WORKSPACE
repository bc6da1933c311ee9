workspace(name = "fsl")

load("//third_party:repositories.bzl", "fsl_repositories")

fsl_repositories()

# Bazel's built-in Java toolchains load these three even in a C++ build. The
# stubs spare their downloads.
[
    local_repository(
        name = name,
        path = "third_party/stubs",
    )
    for name in [
        "bazel_skylib",
        "rules_cc",
        "rules_python",
    ]
]
