cc_test(
    name = "runner_test",
    size = "medium",
    timeout = "long",
    srcs = [
        "experiment_test.cc",
        "fixture.h",
        "given_weights_test.cc",
        "plan_test.cc",
        "single_test.cc",
        "tables_test.cc",
    ],
    data = [
        "//experiments:examples",
        "//experiments:presets",
        "//experiments:tables",
        "@fsl_plot//:bin/gnuplot",
    ],
    env = {
        "GNUPLOT": "$(rootpath @fsl_plot//:bin/gnuplot)",
        "OMP_NUM_THREADS": "1",
    },
    deps = [
        "//fsl/backbones",
        "//fsl/nn:backbone",
        "//fsl/packs:catalog",
        "//fsl/packs:demo",
        "//fsl/packs:pack_file",
        "//fsl/runner:dry_run",
        "//fsl/runner:experiment",
        "//fsl/runner:single",
        "//fsl/train:checkpoint",
        "//tests/support:text_proto",
        "//tests/tracking:example",
        "//third_party:gtest_main",
        "//third_party:json",
    ],
)

cc_test(
    name = "heap_test",
    size = "small",
    srcs = ["heap_test.cc"],
    deps = [
        "//fsl/runner:heap",
        "//third_party:gtest_main",
        "//third_party:libtorch",
    ],
)
