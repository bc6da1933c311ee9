sh_test(
    name = "record_test",
    size = "medium",
    srcs = ["@fsl_cpp//:bin/python"],
    args = [
        "$(location record_test.py)",
        "$(location //tools:fsl)",
    ],
    data = [
        "record_test.py",
        "//:CITATION.cff",
        "//:README.md",
        "//:docs/methods.md",
        "//:record",
        "//tests/tracking:compact1.db",
        "//tests/tracking:compact2.db",
        "//tools:fsl",
    ],
)
