package(default_visibility = ["//visibility:public"])

cc_library(
    name = "stages",
    srcs = [
        "checks.cc",
        "stages.cc",
        "work.cc",
    ],
    hdrs = [
        "checks.h",
        "stages.h",
        "work.h",
    ],
    deps = [
        "//fsl/base:hash",
        "//fsl/base:status",
        "//fsl/config:fields",
        "//fsl/config:text",
        "//fsl/data:sampling",
        "//fsl/proto:config",
        "//fsl/tracking:records",
    ],
)

cc_library(
    name = "plan",
    srcs = ["plan.cc"],
    hdrs = ["plan.h"],
    deps = [
        ":stages",
        "//fsl/base:cell_label",
        "//fsl/proto:table",
    ],
)

# The only user of glog here. It includes no LibTorch, whose LOG would clash.
cc_library(
    name = "progress",
    srcs = ["progress.cc"],
    hdrs = ["progress.h"],
    deps = [
        "//third_party:abseil",
        "//third_party:glog",
    ],
)

cc_library(
    name = "machine",
    srcs = ["machine.cc"],
    hdrs = ["machine.h"],
    deps = [
        "//fsl/base:status",
        "//fsl/tracking:records",
        "//third_party:libtorch",
        "//third_party:protobuf",
        "//third_party:sqlite",
    ],
)

cc_library(
    name = "execute",
    srcs = ["execute.cc"],
    hdrs = ["execute.h"],
    deps = [
        ":stages",
        "//fsl/backbones",
        "//fsl/eval:evaluate",
        "//fsl/learners",
        "//fsl/objectives",
        "//fsl/tracking:statistics",
        "//fsl/train:trainer",
    ],
)

cc_library(
    name = "runner",
    srcs = [
        "runner.cc",
        "survey.cc",
    ],
    hdrs = [
        "runner.h",
        "survey.h",
    ],
    deps = [
        ":execute",
        ":progress",
        ":stages",
        "//fsl/tracking:tracker",
    ],
)

cc_library(
    name = "experiment",
    srcs = ["experiment.cc"],
    hdrs = ["experiment.h"],
    deps = [
        ":plan",
        ":runner",
        "//fsl/packs:catalog",
        "//fsl/report:table_text",
    ],
)

cc_library(
    name = "single",
    srcs = ["single.cc"],
    hdrs = ["single.h"],
    deps = [
        ":runner",
        "//fsl/packs:catalog",
    ],
)
