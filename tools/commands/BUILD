load("//third_party:unity.bzl", "LIGHT", "unity_library")

package(default_visibility = ["//fsl:programs"])

cc_library(
    name = "commands",
    hdrs = ["commands.h"],
    deps = ["//tools/cli"],
)

cc_library(
    name = "bench",
    srcs = ["bench.cc"],
    copts = LIGHT,
    deps = [
        ":commands",
        "//fsl/base",
        "//fsl/config",
        "//fsl/cost",
        "//fsl/plan",
        "//fsl/run",
        "//third_party:json",
        "//tools/cli",
    ],
)

unity_library(
    name = "data",
    srcs = [
        "data_describe.cc",
        "data_get.cc",
        "data_import.cc",
        "data_importing.cc",
        "data_info.cc",
        "data_list.cc",
    ],
    hdrs = [
        "data_describe.h",
        "data_importing.h",
    ],
    copts = LIGHT,
    deps = [
        ":commands",
        "//fsl/base",
        "//fsl/importers",
        "//fsl/importers:pictures",
        "//fsl/packs",
        "//fsl/report",
        "//third_party:gflags",
        "//third_party:glog",
        "//third_party:json",
        "//tools/cli",
    ],
)

unity_library(
    name = "database",
    srcs = [
        "compare.cc",
        "delete.cc",
        "diff.cc",
        "export.cc",
        "gc.cc",
        "merge.cc",
        "name.cc",
        "print_query.cc",
        "query.cc",
        "runs.cc",
        "show.cc",
        "tag.cc",
    ],
    hdrs = ["print_query.h"],
    copts = LIGHT,
    deps = [
        ":commands",
        "//fsl/base",
        "//fsl/report",
        "//fsl/tracking",
        "//third_party:gflags",
        "//tools/cli",
    ],
)

unity_library(
    name = "training",
    srcs = [
        "embed.cc",
        "episodes_export.cc",
        "episodes_import.cc",
        "eval.cc",
        "job.cc",
        "list.cc",
        "plot.cc",
        "predict.cc",
        "publish.cc",
        "report.cc",
        "reproduce.cc",
        "run.cc",
        "submit.cc",
        "sweep.cc",
        "train.cc",
        "training_flags.cc",
        "weights_export.cc",
        "weights_import.cc",
    ],
    hdrs = ["training_flags.h"],
    copts = LIGHT,
    deps = [
        ":commands",
        "//experiments:embedded",
        "//fsl/backbones",
        "//fsl/base",
        "//fsl/cluster",
        "//fsl/config",
        "//fsl/cost",
        "//fsl/objectives",
        "//fsl/plan",
        "//fsl/proto:config",
        "//fsl/report",
        "//fsl/run",
        "//fsl/weights",
        "//fsl/workflows",
        "//third_party:gflags",
        "//tools/cli",
        "//tools/stamp",
    ],
)
