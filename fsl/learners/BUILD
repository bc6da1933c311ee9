load("//third_party:unity.bzl", "LIGHT", "unity_library")

package(default_visibility = ["//fsl:after_learners"])

INTERFACE = [
    "learner.h",
    "learners.h",
    "maml.h",
]

USES = [
    "//fsl/base",
    "//fsl/nn",
    "//fsl/proto:model_config",
    "//third_party:libtorch",
]

# Each is a folder, and is compiled apart.
FAMILIES = [
    "adaptive",
    "frozen",
    "metric",
    "spatial",
    "transductive",
]

unity_library(
    name = "learners",
    srcs = [
        "feat.cc",
        "imp.cc",
        "matchingnet.cc",
        "metaoptnet.cc",
        "protonet.cc",
        "relationnet.cc",
        "svm.cc",
    ],
    hdrs = INTERFACE + ["svm.h"],
    copts = LIGHT,
    implementation_deps = FAMILIES + ["//fsl/proto:learners"],
    deps = USES,
    alwayslink = True,
)

cc_library(
    name = "maml",
    srcs = ["maml.cc"],
    hdrs = INTERFACE,
    copts = LIGHT,
    visibility = ["//visibility:private"],
    deps = USES,
    alwayslink = True,
)

[unity_library(
    name = family,
    srcs = glob([family + "/*.cc"]),
    copts = LIGHT,
    visibility = ["//visibility:private"],
    deps = USES + [
        ":maml",
        "//fsl/proto:rivals",
    ],
    alwayslink = True,
) for family in FAMILIES]
