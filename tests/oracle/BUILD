cc_library(
    name = "golden",
    testonly = True,
    srcs = ["golden.cc"],
    hdrs = ["golden.h"],
    data = glob(["golden/*.json"]),
    deps = [
        "//tests/support:noise",
        "//third_party:gtest",
        "//third_party:json",
        "//third_party:protobuf",
    ],
)

cc_test(
    name = "methods_test",
    size = "medium",
    srcs = ["methods_test.cc"],
    env = {"OMP_NUM_THREADS": "1"},
    deps = [
        ":golden",
        "//fsl/backbones",
        "//fsl/eval:evaluate",
        "//fsl/eval:exhibits",
        "//fsl/learners",
        "//fsl/learners:svm",
        "//fsl/objectives",
        "//fsl/objectives:objective",
        "//tests/support:tensors",
        "//third_party:gtest_main",
        "//third_party:libtorch",
    ],
)

cc_test(
    name = "images_test",
    size = "small",
    srcs = ["images_test.cc"],
    deps = [
        ":golden",
        "//fsl/data:augment",
        "//tests/support:noise",
        "//third_party:gtest_main",
    ],
)
