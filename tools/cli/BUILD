package(default_visibility = ["//fsl:above_5"])

cc_library(
    name = "program",
    srcs = [
        "arguments.cc",
        "arguments.h",
        "help.cc",
        "help.h",
        "paths.cc",
        "program.cc",
    ],
    hdrs = ["program.h"],
    deps = [
        "//fsl/base:status",
        "//third_party:abseil",
        "//third_party:gflags",
        "//third_party:glog",
    ],
)

cc_library(
    name = "shared_flags",
    srcs = ["shared_flags.cc"],
    hdrs = ["shared_flags.h"],
    deps = [
        "//fsl/base:status",
        "//fsl/packs:pack",
        "//third_party:gflags",
    ],
)
