load("//third_party:unity.bzl", "LIGHT", "unity_library")

package(default_visibility = ["//fsl:after_learners"])

unity_library(
    name = "learners",
    srcs = [
        "feat.cc",
        "imp.cc",
        "maml.cc",
        "matchingnet.cc",
        "metaoptnet.cc",
        "protonet.cc",
        "relationnet.cc",
        "svm.cc",
    ],
    hdrs = [
        "learner.h",
        "learners.h",
        "svm.h",
    ],
    copts = LIGHT,
    implementation_deps = ["//fsl/proto:learners"],
    deps = [
        "//fsl/base",
        "//fsl/nn",
        "//fsl/proto:model_config",
        "//third_party:libtorch",
    ],
    alwayslink = True,
)
