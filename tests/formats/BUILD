filegroup(
    name = "samples",
    srcs = glob(["samples/**"]),
    visibility = ["//tests:__subpackages__"],
)

SANITIZERS = [
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
]

cc_test(
    name = "fuzz_test",
    size = "medium",
    srcs = [
        "fuzz_test.cc",
        "//fsl/formats:sources",
    ],
    copts = SANITIZERS + [
        "-O1",
        "-D_GLIBCXX_ASSERTIONS",
        # With sanitizers, GCC sees this in the standard library.
        "-Wno-maybe-uninitialized",
    ],
    data = [":samples"],
    # The leak checker needs ptrace, which sandboxes may refuse. Tracking returned
    # frames gets ever slower as exceptions are thrown.
    env = {"ASAN_OPTIONS": "detect_leaks=0:detect_stack_use_after_return=0"},
    linkopts = SANITIZERS,
    deps = [
        "//fsl/base",
        "//third_party:archive",
        "//third_party:glib",
        "//third_party:gtest_main",
    ],
)
