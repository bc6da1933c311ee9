package(default_visibility = ["//fsl:above_1"])

cc_library(
    name = "markdown",
    srcs = ["markdown.cc"],
    hdrs = ["markdown.h"],
    deps = ["//third_party:abseil"],
)

cc_library(
    name = "measured_table",
    srcs = ["measured_table.cc"],
    hdrs = ["measured_table.h"],
    deps = [
        "//fsl/base:cell_label",
        "//fsl/base:status",
        "//fsl/proto:table",
        "//fsl/tracking:records",
        "//fsl/tracking:statistics",
        "//fsl/tracking:tracker",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "table_text",
    srcs = [
        "table_figures.cc",
        "table_figures.h",
        "table_text.cc",
    ],
    hdrs = ["table_text.h"],
    deps = [
        ":markdown",
        ":measured_table",
        "//fsl/base:status",
        "//fsl/proto:table",
        "//fsl/tracking:records",
        "//fsl/tracking:tracker",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "query_text",
    srcs = ["query_text.cc"],
    hdrs = ["query_text.h"],
    deps = [
        ":markdown",
        "//fsl/base:status",
        "//fsl/tracking:database",
        "//third_party:abseil",
        "//third_party:json",
    ],
)

cc_library(
    name = "run_text",
    srcs = ["run_text.cc"],
    hdrs = ["run_text.h"],
    deps = [
        ":markdown",
        "//fsl/base:status",
        "//fsl/tracking:records",
        "//fsl/tracking:tracker",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "figures",
    srcs = [
        "charts.cc",
        "figures.cc",
        "gnuplot.cc",
        "gnuplot.h",
        "panels.h",
        "pictures.cc",
    ],
    hdrs = ["figures.h"],
    deps = [
        ":measured_table",
        "//fsl/base:files",
    ],
)
