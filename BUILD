exports_files([
    ".clang-tidy",
    "CITATION.cff",
    "LICENSE",
    "README.md",
    "results/published.db",
    "docs/methods.md",
    "docs/database.md",
])

filegroup(
    name = "manual",
    srcs = glob(["docs/*.md"]) + [
        "CHANGELOG.md",
        "CITATION.cff",
        "LICENSE",
        "README.md",
    ],
    visibility = ["//tools:__pkg__"],
)

filegroup(
    name = "record",
    srcs = [
        "results/cells.csv",
        "results/claims.csv",
        "results/findings.svg",
        "results/published.db",
        "results/report.md",
    ],
    visibility = ["//fsl:programs"],
)
