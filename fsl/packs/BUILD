load("//third_party:proto.bzl", "cc_proto")

package(default_visibility = [
    "//fsl:above_1",
    "//fsl/data:__pkg__",
])

cc_library(
    name = "pack",
    srcs = ["pack.cc"],
    hdrs = ["pack.h"],
)

cc_library(
    name = "fingerprint",
    srcs = ["fingerprint.cc"],
    hdrs = ["fingerprint.h"],
    deps = [
        ":pack",
        "//fsl/base:hash",
    ],
)

cc_library(
    name = "demo",
    srcs = ["demo.cc"],
    hdrs = ["demo.h"],
    # Fused multiply-adds would round differently on the CPUs that have them.
    copts = [
        "-ffp-contract=off",
        "-fno-math-errno",
    ],
    deps = [
        ":fingerprint",
        ":pack",
        "//fsl/base:random",
        "//third_party:abseil",
    ],
)

cc_proto(
    name = "pack_header",
    src = "pack_header.proto",
    visibility = ["//visibility:private"],
)

cc_library(
    name = "pack_file",
    srcs = [
        "pack_layout.h",
        "pack_reader.cc",
        "pack_writer.cc",
    ],
    hdrs = [
        "pack_reader.h",
        "pack_writer.h",
    ],
    deps = [
        ":fingerprint",
        ":pack",
        ":pack_header",
        "//fsl/base:hash",
        "//fsl/base:status",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "rotated",
    srcs = ["rotated.cc"],
    hdrs = ["rotated.h"],
    deps = [
        ":pack",
        "//fsl/base:status",
    ],
)

cc_library(
    name = "catalog",
    srcs = ["catalog.cc"],
    hdrs = ["catalog.h"],
    deps = [
        ":demo",
        ":fingerprint",
        ":pack",
        ":pack_file",
        "//fsl/base:status",
        "//third_party:abseil",
    ],
)
