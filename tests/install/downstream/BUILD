cc_binary(
    name = "own_learner",
    srcs = ["own_learner.cc"],
    deps = ["@fsl//fsl"],
)
