package(default_visibility = ["//fsl:above_1"])

# For the fuzzer, which compiles them with sanitizers.
filegroup(
    name = "sources",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
)

cc_library(
    name = "bytes",
    srcs = ["bytes.cc"],
    hdrs = ["bytes.h"],
    deps = ["//fsl/base:status"],
)

cc_library(
    name = "archive",
    srcs = ["archive.cc"],
    hdrs = ["archive.h"],
    deps = [
        ":bytes",
        "//third_party:archive",
        "//third_party:glib",
    ],
)

cc_library(
    name = "pickle",
    srcs = [
        "numpy.cc",
        "pickle.cc",
        "python_text.cc",
    ],
    hdrs = [
        "numpy.h",
        "pickle.h",
        "python_text.h",
    ],
    deps = [":bytes"],
)

cc_library(
    name = "tensors",
    srcs = [
        "tensors.cc",
        "torch_file.cc",
    ],
    hdrs = ["tensors.h"],
    deps = [
        ":archive",
        ":pickle",
        "//fsl/base:files",
        "//third_party:json",
    ],
)
