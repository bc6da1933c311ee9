cc_library(
    name = "example",
    testonly = True,
    srcs = ["example.cc"],
    hdrs = ["example.h"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//fsl/base:files",
        "//fsl/proto:table",
        "//fsl/tracking:records",
        "//fsl/tracking:tracker",
        "//third_party:abseil",
        "//third_party:gtest",
        "//third_party:protobuf",
    ],
)

cc_test(
    name = "tracking_test",
    size = "small",
    srcs = [
        "effect_test.cc",
        "file_test.cc",
        "lease_test.cc",
        "merge_test.cc",
        "tracker_test.cc",
    ],
    data = glob(["version*.db"]),
    deps = [
        ":example",
        "//fsl/tracking:database",
        "//fsl/tracking:effect",
        "//fsl/tracking:merge",
        "//fsl/tracking:statistics",
        "//fsl/tracking:tracker",
        "//third_party:gtest_main",
    ],
)
