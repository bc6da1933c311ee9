cc_library(
    name = "objective",
    srcs = ["objective.cc"],
    hdrs = ["objective.h"],
    visibility = ["//fsl:above_3"],
    deps = [
        "//fsl/data:loader",
        "//fsl/learners:learner",
    ],
)

cc_library(
    name = "mda",
    srcs = ["mda.cc"],
    hdrs = ["mda.h"],
    visibility = ["//fsl:above_5"],
    deps = [
        "//fsl/nn:functions",
        "//fsl/nn:layers",
        "//fsl/proto:objective_config",
    ],
)

cc_library(
    name = "objectives",
    srcs = [
        "episodic.cc",
        "llc.cc",
        "mlmt.cc",
        "supervised.cc",
    ],
    hdrs = ["objectives.h"],
    visibility = ["//fsl:above_4"],
    deps = [
        ":mda",
        ":objective",
    ],
)
