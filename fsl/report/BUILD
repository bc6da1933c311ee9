package(default_visibility = ["//fsl:above_1"])

cc_library(
    name = "document",
    srcs = [
        "document.cc",
        "html.cc",
        "latex.cc",
        "markdown.cc",
    ],
    hdrs = [
        "document.h",
        "html.h",
        "latex.h",
        "markdown.h",
    ],
    deps = ["//third_party:abseil"],
)

cc_library(
    name = "lineage",
    srcs = ["lineage.cc"],
    hdrs = ["lineage.h"],
    deps = [
        "//fsl/config:backbone_name",
        "//fsl/tracking:identity",
        "//fsl/tracking:tracker",
    ],
)

cc_library(
    name = "measured_table",
    srcs = [
        "measured_table.cc",
        "stored_selections.cc",
    ],
    hdrs = ["measured_table.h"],
    deps = [
        ":lineage",
        "//fsl/base:cell_label",
        "//fsl/tracking:statistics",
    ],
)

cc_library(
    name = "findings",
    srcs = [
        "findings.cc",
        "findings_document.cc",
    ],
    hdrs = [
        "findings.h",
        "findings_document.h",
    ],
    deps = [
        ":document",
        ":lineage",
        "//fsl/tracking:effect",
    ],
)

cc_library(
    name = "claims",
    srcs = ["claims.cc"],
    hdrs = ["claims.h"],
    deps = [
        ":findings",
        ":measured_table",
    ],
)

cc_library(
    name = "table_document",
    srcs = [
        "table_document.cc",
        "table_figures.cc",
    ],
    hdrs = [
        "table_document.h",
        "table_figures.h",
    ],
    deps = [
        ":claims",
        "//fsl/base:hash",
    ],
)

cc_library(
    name = "table_rows",
    srcs = ["table_rows.cc"],
    hdrs = ["table_rows.h"],
    deps = [":table_document"],
)

cc_library(
    name = "query_text",
    srcs = ["query_text.cc"],
    hdrs = ["query_text.h"],
    deps = [
        ":document",
        "//fsl/tracking:database",
        "//third_party:json",
    ],
)

cc_library(
    name = "run_text",
    srcs = ["run_text.cc"],
    hdrs = ["run_text.h"],
    deps = [
        ":document",
        ":lineage",
        "//fsl/tracking:store",
    ],
)

cc_library(
    name = "differences",
    srcs = ["differences.cc"],
    hdrs = ["differences.h"],
    deps = [
        ":document",
        ":lineage",
    ],
)

cc_library(
    name = "comparison",
    srcs = ["comparison.cc"],
    hdrs = ["comparison.h"],
    deps = [
        ":differences",
        ":findings",
    ],
)

cc_library(
    name = "figures",
    srcs = [
        "charts.cc",
        "curves.cc",
        "figures.cc",
        "gnuplot.cc",
        "panels.h",
        "pictures.cc",
    ],
    hdrs = [
        "figures.h",
        "gnuplot.h",
    ],
    deps = [
        ":document",
        ":measured_table",
        "//fsl/base:files",
        "//fsl/base:process",
    ],
)

cc_library(
    name = "page",
    srcs = [
        "cell_document.cc",
        "cell_document.h",
        "page.cc",
    ],
    hdrs = ["page.h"],
    deps = [
        ":figures",
        ":table_document",
    ],
)

cc_library(
    name = "report",
    srcs = ["report.cc"],
    hdrs = ["report.h"],
    deps = [
        ":page",
        ":query_text",
        ":table_rows",
    ],
)
