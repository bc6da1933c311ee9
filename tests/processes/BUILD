cc_test(
    name = "processes_test",
    size = "medium",
    timeout = "long",
    srcs = [
        "process.h",
        "resume_test.cc",
        "submit_test.cc",
    ],
    data = [
        "//experiments:examples",
        "//experiments:table1_mini",
        "//tools:fsl",
    ],
    deps = [
        "//fsl/base:random",
        "//fsl/tracking:store",
        "//tests/tracking:example",
        "//third_party:gtest_main",
    ],
)
