load("@fsl_cpp//:env.bzl", "PREFIX")
load("//third_party:proto.bzl", "cc_proto")

cc_proto(
    name = "inner",
    src = "inner.proto",
)

cc_proto(
    name = "outer",
    src = "outer.proto",
    deps = [":inner"],
)

cc_test(
    name = "toolchain_test",
    size = "small",
    srcs = ["toolchain_test.cc"],
    local_defines = ['FSL_PREFIX=\\"%s\\"' % PREFIX],
    deps = [
        ":outer",
        "//third_party:gtest_main",
        "//third_party:libtorch",
    ],
)

sh_test(
    name = "install_test",
    size = "small",
    srcs = ["@fsl_cpp//:bin/python"],
    args = ["$(location install_test.py)"],
    data = [
        "install_test.py",
        "//third_party/conda:scripts",
    ],
)

LIGHT_PACKAGES = [
    "//fsl/analysis",
    "//fsl/episodes",
    "//fsl/report",
    "//fsl/tracking",
]

genquery(
    name = "their_libraries",
    expression = "filter(//third_party:, deps(set(%s)))" % " ".join(LIGHT_PACKAGES),
    scope = LIGHT_PACKAGES,
)

sh_test(
    name = "no_libtorch_test",
    size = "small",
    srcs = ["no_libtorch_test.sh"],
    args = ["$(location :their_libraries)"],
    data = [":their_libraries"],
)
