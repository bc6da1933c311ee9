# Here for the linters. `downstream.sh` builds it in a workspace of its own.
cc_binary(
    name = "own_learner",
    srcs = ["own_learner.cc"],
    deps = ["//fsl"],
)

sh_test(
    name = "bundle_test",
    size = "medium",
    srcs = ["@fsl_cpp//:bin/python"],
    args = ["$(location bundle_test.py)"],
    data = [
        "bundle_test.py",
        "//tools:bundle",
    ],
)
