cc_test(
    name = "runner_test",
    size = "medium",
    timeout = "long",
    srcs = [
        "cluster_test.cc",
        "episodes_test.cc",
        "experiment_test.cc",
        "fixture.h",
        "given_weights_test.cc",
        "plan_test.cc",
        "reproduce_test.cc",
        "single_test.cc",
        "stale_test.cc",
        "sweep_test.cc",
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
        "//fsl/report",
        "//fsl/report:comparison",
        "//fsl/runner:cluster",
        "//fsl/runner:dry_run",
        "//fsl/runner:episodes",
        "//fsl/runner:experiment",
        "//fsl/runner:reproduce",
        "//fsl/runner:single",
        "//fsl/runner:sweep",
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

# Apart from the others, since a failed check lasts as long as its process.
cc_test(
    name = "bench_test",
    size = "small",
    srcs = [
        "bench_test.cc",
        "fixture.h",
    ],
    data = ["//experiments:examples"],
    env = {
        "GNUPLOT": "unused",
        "OMP_NUM_THREADS": "1",
    },
    deps = [
        "//fsl/runner:bench",
        "//fsl/runner:experiment",
        "//fsl/runner:single",
        "//tests/support:text_proto",
        "//tests/tracking:example",
        "//third_party:gtest_main",
    ],
)

cc_test(
    name = "published_test",
    size = "small",
    srcs = [
        "fixture.h",
        "published_test.cc",
    ],
    data = [
        "//:record",
        "//experiments:presets",
        "//experiments:tables",
    ],
    deps = [
        "//fsl/runner:experiment",
        "//tests/support:text_proto",
        "//tests/tracking:example",
        "//third_party:gtest_main",
    ],
)
