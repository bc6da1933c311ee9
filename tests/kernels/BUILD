load("//third_party:unity.bzl", "unity_library")

# //tests/devices runs it on a GPU too.
exports_files(["first_block_test.cc"])

unity_library(
    name = "convolution_cases",
    testonly = True,
    srcs = glob(["*.cc"]),
    copts = ["-O0"],
    deps = [
        "//fsl/kernels",
        "//fsl/kernels:launch",
        "//tests/support",
        "//third_party:gtest_main",
        "//third_party:libtorch",
    ],
    alwayslink = True,
)

# With the machine's widest instructions, and with two narrower sets.
[cc_test(
    name = "convolution_%s_test" % (instructions or "native"),
    size = "small",
    env = {"ATEN_CPU_CAPABILITY": instructions} if instructions else {},
    deps = [":convolution_cases"],
) for instructions in [
    "",
    "avx2",
    "default",
]]
