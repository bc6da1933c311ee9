load(":experiment.bzl", "experiment", "experiments_so_far", "programs_so_far", "tables_so_far")

package(default_visibility = ["//fsl:above_5"])

filegroup(
    name = "tables",
    srcs = glob([
        "*.textproto",
        "llc/*.textproto",
        "mlmt/*.textproto",
    ]),
)

filegroup(
    name = "presets",
    srcs = glob(["presets/*.textproto"]),
)

filegroup(
    name = "examples",
    srcs = glob(["examples/*.textproto"]),
)

cc_library(
    name = "embedded",
    srcs = ["embedded.cc"],
    hdrs = ["embedded.h"],
    deps = ["//fsl/runner:plan"],
)

cc_library(
    name = "main",
    srcs = ["main.cc"],
    deps = [
        ":embedded",
        "//fsl/runner:dry_run",
        "//fsl/runner:experiment",
        "//tools/cli:program",
        "//tools/stamp:version",
        "//tools/training:flags",
    ],
)

experiment(
    name = "llc_table1",
    table = "llc/table1.textproto",
)

experiment(
    name = "llc_table2",
    table = "llc/table2.textproto",
)

experiment(
    name = "llc_table3",
    table = "llc/table3.textproto",
)

experiment(
    name = "llc_table4",
    table = "llc/table4.textproto",
)

experiment(
    name = "llc_table5",
    table = "llc/table5.textproto",
)

experiment(
    name = "llc_table6",
    table = "llc/table6.textproto",
)

experiment(
    name = "llc_table7",
    alias = "gamma_sweep",
    table = "llc/table7.textproto",
)

experiment(
    name = "llc_table8",
    table = "llc/table8.textproto",
)

experiment(
    name = "llc_table9",
    alias = "similarity",
    table = "llc/table9.textproto",
)

experiment(
    name = "llc_table10",
    table = "llc/table10.textproto",
)

experiment(
    name = "llc_table11",
    table = "llc/table11.textproto",
)

experiment(
    name = "llc_table15",
    table = "llc/table15.textproto",
)

experiment(
    name = "llc_figure2",
    draws = True,
    table = "llc/figure2.textproto",
)

experiment(
    name = "llc_figure4",
    alias = "inner_steps",
    draws = True,
    table = "llc/figure4.textproto",
)

experiment(
    name = "llc_figure5",
    draws = True,
    table = "llc/figure5.textproto",
)

experiment(
    name = "mlmt_table1",
    table = "mlmt/table1.textproto",
)

experiment(
    name = "mlmt_table2",
    alias = "mda_alternatives",
    table = "mlmt/table2.textproto",
)

experiment(
    name = "mlmt_table3",
    alias = "external_queries",
    table = "mlmt/table3.textproto",
)

experiment(
    name = "mlmt_figure3",
    draws = True,
    table = "mlmt/figure3.textproto",
)

experiment(
    name = "mlmt_figure4",
    draws = True,
    table = "mlmt/figure4.textproto",
)

experiment(
    name = "mlmt_figure7",
    draws = True,
    table = "mlmt/figure7.textproto",
)

experiments_so_far(name = "everything")

experiment(
    name = "table1_mini",
    table = "table1_mini.textproto",
)

experiment(
    name = "calibration",
    table = "calibration.textproto",
)

tables_so_far(name = "all_tables")

programs_so_far(name = "programs")
