load("//third_party:unity.bzl", "unity_test")

unity_test(
    name = "cli_test",
    size = "small",
    srcs = [
        "database_commands_test.cc",
        "invoke.h",
        "program_test.cc",
    ],
    deps = [
        "//tests/tracking:example",
        "//third_party:gflags",
        "//third_party:glog",
        "//third_party:gtest_main",
        "//tools/cli",
        "//tools/commands",
        "//tools/commands:database",
    ],
)
