package(default_visibility = ["//fsl:above_5"])

cc_library(
    name = "data",
    srcs = [
        "describe.cc",
        "describe.h",
        "get.cc",
        "import.cc",
        "importing.cc",
        "importing.h",
        "info.cc",
        "list.cc",
    ],
    deps = [
        "//fsl/base:status",
        "//fsl/importers:contact_sheet",
        "//fsl/importers:download",
        "//fsl/importers:import",
        "//fsl/packs:catalog",
        "//fsl/packs:pack",
        "//fsl/report:query_text",
        "//third_party:abseil",
        "//third_party:gflags",
        "//third_party:glog",
        "//third_party:json",
        "//tools/cli:program",
        "//tools/cli:shared_flags",
        "//tools/commands",
    ],
)
