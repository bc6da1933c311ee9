cc_library(
    name = "scratch",
    testonly = True,
    hdrs = ["scratch.h"],
    visibility = ["//tests/importers:__pkg__"],
    deps = [
        "//third_party:abseil",
        "//third_party:gtest",
    ],
)

cc_test(
    name = "packs_test",
    size = "small",
    srcs = [
        "demo_test.cc",
        "pack_file_test.cc",
        "rotated_test.cc",
    ],
    data = ["version1.pack"],
    deps = [
        ":scratch",
        "//fsl/base:files",
        "//fsl/packs:catalog",
        "//fsl/packs:demo",
        "//fsl/packs:pack_file",
        "//fsl/packs:rotated",
        "//third_party:gtest_main",
    ],
)
