package(default_visibility = ["//visibility:public"])

cc_library(
    name = "stages",
    srcs = [
        "checks.cc",
        "data_checks.cc",
        "demands.cc",
        "stages.cc",
        "work.cc",
    ],
    hdrs = [
        "checks.h",
        "demands.h",
        "stages.h",
        "work.h",
    ],
    deps = [
        "//fsl/base:hash",
        "//fsl/base:status",
        "//fsl/config:fields",
        "//fsl/config:meaning",
        "//fsl/config:text",
        "//fsl/data:sampling",
        "//fsl/proto:config",
        "//fsl/tracking:identity",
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
        "//fsl/config:backbone_name",
        "//fsl/proto:table",
        "//fsl/report:claims",
    ],
)

# A file that uses glog includes no LibTorch, whose LOG would clash.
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
    name = "heap",
    srcs = ["heap.cc"],
    hdrs = ["heap.h"],
)

cc_library(
    name = "machine",
    srcs = ["machine.cc"],
    hdrs = ["machine.h"],
    deps = [
        ":heap",
        "//fsl/base:status",
        "//fsl/kernels:dispatch",
        "//fsl/tracking:records",
        "//third_party:libtorch",
        "//third_party:protobuf",
        "//third_party:sqlite",
    ],
)

cc_library(
    name = "execute",
    srcs = [
        "evaluation_job.cc",
        "execute.cc",
        "training_job.cc",
        "trial.cc",
    ],
    hdrs = [
        "execute.h",
        "jobs.h",
        "trial.h",
    ],
    deps = [
        ":heap",
        ":stages",
        "//fsl/backbones",
        "//fsl/eval:evaluate",
        "//fsl/eval:exhibits",
        "//fsl/learners",
        "//fsl/objectives",
        "//fsl/tracking:statistics",
        "//fsl/tracking:store",
        "//fsl/train:given_weights",
        "//fsl/train:pair_monitor",
        "//fsl/train:trainer",
    ],
)

cc_library(
    name = "runner",
    srcs = [
        "inputs.cc",
        "recorder.cc",
        "recorder.h",
        "runner.cc",
        "survey.cc",
    ],
    hdrs = [
        "inputs.h",
        "runner.h",
        "survey.h",
    ],
    deps = [
        ":execute",
        ":progress",
        ":stages",
        ":workspace",
        "//fsl/packs:catalog",
        "//fsl/packs:rotated",
        "//fsl/tracking:tracker",
        "//third_party:glog",
    ],
)

cc_library(
    name = "experiment",
    srcs = ["experiment.cc"],
    hdrs = ["experiment.h"],
    deps = [
        ":cells",
        "//fsl/report:document",
        "//fsl/report:figures",
        "//fsl/report:table_document",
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

cc_library(
    name = "dry_run",
    srcs = ["dry_run.cc"],
    hdrs = ["dry_run.h"],
    deps = [":experiment"],
)

cc_library(
    name = "workspace",
    srcs = ["workspace.cc"],
    hdrs = ["workspace.h"],
    deps = [
        "//fsl/tracking:records",
        "//fsl/tracking:store",
        "//third_party:glog",
    ],
)

cc_library(
    name = "cells",
    srcs = ["cells.cc"],
    hdrs = ["cells.h"],
    deps = [
        ":plan",
        ":runner",
    ],
)

cc_library(
    name = "sweep",
    srcs = [
        "grid.cc",
        "grid.h",
        "sweep.cc",
    ],
    hdrs = ["sweep.h"],
    deps = [
        ":experiment",
        ":single",
    ],
)

cc_library(
    name = "reproduce",
    srcs = ["reproduce.cc"],
    hdrs = ["reproduce.h"],
    deps = [
        ":machine",
        ":runner",
        "//fsl/report:differences",
    ],
)

cc_library(
    name = "episodes",
    srcs = [
        "episodes_export.cc",
        "episodes_import.cc",
    ],
    hdrs = ["episodes.h"],
    deps = [
        ":runner",
        "//fsl/base:csv",
        "//fsl/report:lineage",
        "//fsl/report:query_text",
    ],
)

cc_library(
    name = "cluster",
    srcs = ["cluster.cc"],
    hdrs = ["cluster.h"],
    deps = [
        ":cells",
        "//fsl/tracking:merge",
    ],
)

cc_library(
    name = "slurm",
    srcs = [
        "slurm.cc",
        "slurm_site.cc",
        "slurm_site.h",
    ],
    hdrs = ["slurm.h"],
    deps = [
        ":cluster",
        "//fsl/base:process",
    ],
)

cc_library(
    name = "models",
    srcs = [
        "models.cc",
        "predict.cc",
    ],
    hdrs = [
        "loaded_model.h",
        "models.h",
    ],
    deps = [
        ":execute",
        ":workspace",
        "//fsl/base:process",
        "//fsl/importers:loose_pictures",
        "//fsl/report:lineage",
        "//fsl/report:query_text",
    ],
)

cc_library(
    name = "bench",
    srcs = [
        "bench.cc",
        "workloads.cc",
    ],
    hdrs = [
        "bench.h",
        "workloads.h",
    ],
    deps = [
        ":execute",
        "//fsl/kernels:conv3x3",
        "//fsl/tracking:tracker",
    ],
)
