exports_files([
    ".clang-tidy",
    "docs/database.md",
])
