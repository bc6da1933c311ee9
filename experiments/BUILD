load("//third_party:unity.bzl", "LIGHT")
load(":experiment.bzl", "experiment")

package(default_visibility = ["//fsl:programs"])

# Each is a target: llc/table1.textproto is llc_table1.
OF_THE_PAPERS = [
    file.removesuffix(".textproto").replace("/", "_")
    for file in glob([
        "llc/*.textproto",
        "mlmt/*.textproto",
    ])
]

ALIASES = {
    "llc_figure4": "inner_steps",
    "llc_table7": "gamma_sweep",
    "llc_table9": "similarity",
    "mlmt_table2": "mda_alternatives",
    "mlmt_table3": "external_queries",
}

OTHERS = [
    "audit_llc",
    "audit_mlmt",
    "baselines",
    "calibration",
    "calibration_pretrained",
    "everything",
    "foundation",
    "table1_mini",
]

[experiment(
    name = name,
    alias = ALIASES.get(name),
) for name in OF_THE_PAPERS + OTHERS]

filegroup(
    name = "programs",
    srcs = OF_THE_PAPERS + OTHERS,
)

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

genrule(
    name = "embed",
    srcs = [
        ":presets",
        ":tables",
        "@fsl_plot//:bin/gnuplot",
    ],
    outs = ["embedded_files.cc"],
    cmd = "$(location embed.sh) $(location @fsl_plot//:bin/gnuplot) '$(locations :tables)' '$(locations :presets)' >$@",
    tools = ["embed.sh"],
)

cc_library(
    name = "embedded",
    srcs = [
        "embedded.cc",
        "embedded_files.cc",
        "embedded_files.h",
    ],
    hdrs = ["embedded.h"],
    copts = LIGHT,
    deps = [
        "//fsl/base",
        "//fsl/config",
        "//fsl/plan",
    ],
)
