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
    srcs = [
        "mda.cc",
        "mkd.cc",
    ],
    hdrs = [
        "mda.h",
        "mkd.h",
    ],
    visibility = ["//fsl:above_3"],
    deps = [
        ":objective",
        "//fsl/config:meaning",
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
