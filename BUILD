exports_files([
    ".clang-tidy",
    "docs/database.md",
])

filegroup(
    name = "manual",
    srcs = glob(["docs/*.md"]) + [
        "LICENSE",
        "README.md",
    ],
    visibility = ["//tools:__pkg__"],
)
