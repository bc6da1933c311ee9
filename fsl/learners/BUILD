cc_library(
    name = "learner",
    hdrs = ["learner.h"],
    visibility = ["//fsl:above_2"],
    deps = [
        "//fsl/nn:backbone",
        "//fsl/nn:functions",
    ],
)

cc_library(
    name = "svm",
    srcs = ["svm.cc"],
    hdrs = ["svm.h"],
    visibility = ["//fsl:above_5"],
    deps = ["//third_party:libtorch"],
)

cc_library(
    name = "learners",
    srcs = [
        "feat.cc",
        "imp.cc",
        "maml.cc",
        "matchingnet.cc",
        "metaoptnet.cc",
        "protonet.cc",
        "relationnet.cc",
    ],
    hdrs = ["learners.h"],
    visibility = ["//fsl:above_4"],
    deps = [
        ":learner",
        ":svm",
        "//fsl/nn:inner_loop",
    ],
)
