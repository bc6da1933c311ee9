cc_test(
    name = "runner_test",
    size = "medium",
    srcs = [
        "experiment_test.cc",
        "fixture.h",
        "plan_test.cc",
        "single_test.cc",
    ],
    data = [
        "//experiments:examples",
        "//experiments:presets",
        "//experiments:table1_mini.textproto",
    ],
    env = {"OMP_NUM_THREADS": "1"},
    deps = [
        "//fsl/packs:catalog",
        "//fsl/packs:demo",
        "//fsl/packs:pack_file",
        "//fsl/runner:experiment",
        "//fsl/runner:single",
        "//tests/support:text_proto",
        "//tests/tracking:example",
        "//third_party:gtest_main",
    ],
)
