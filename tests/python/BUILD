sh_test(
    name = "wheel_test",
    size = "medium",
    srcs = ["wheel_test.sh"],
    args = [
        "$(location @fsl_python//:bin/python)",
        "$(location //fsl/python:wheel)",
        "$(locations @fsl_pypi//:wheels)",
    ],
    data = [
        "wheel_test.py",
        "//fsl/python:examples/protonet.py",
        "//fsl/python:wheel",
        "//tools:fsl",
        "@fsl_plot//:bin/gnuplot",
        "@fsl_pypi//:wheels",
        "@fsl_python//:bin/python",
    ],
    env = {"OMP_NUM_THREADS": "1"},
)
