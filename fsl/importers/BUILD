package(default_visibility = ["//fsl:above_2"])

cc_library(
    name = "image",
    hdrs = ["image.h"],
)

cc_library(
    name = "decode",
    srcs = ["decode.cc"],
    hdrs = ["decode.h"],
    deps = [
        ":image",
        "//fsl/base:files",
        "//fsl/base:status",
        "//third_party:abseil",
        "//third_party:vips",
    ],
)

cc_library(
    name = "resize",
    srcs = ["resize.cc"],
    hdrs = ["resize.h"],
    # Fused multiply-adds would round differently on the CPUs that have them.
    copts = ["-ffp-contract=off"],
    deps = [
        ":image",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "listing",
    srcs = ["listing.cc"],
    hdrs = ["listing.h"],
    deps = [
        "//fsl/packs:pack",
        "//third_party:vips",  # for GLib
    ],
)

cc_library(
    name = "class_folders",
    srcs = ["class_folders.cc"],
    hdrs = ["class_folders.h"],
    deps = [
        ":decode",
        ":listing",
        "//fsl/base:status",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "label_table",
    srcs = ["label_table.cc"],
    hdrs = ["label_table.h"],
    deps = [
        "//fsl/base:csv",
        "//fsl/base:status",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "csv_lists",
    srcs = ["csv_lists.cc"],
    hdrs = ["csv_lists.h"],
    deps = [
        ":label_table",
        ":listing",
        "//fsl/base:status",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "benchmarks",
    srcs = ["benchmarks.cc"],
    hdrs = ["benchmarks.h"],
    deps = [
        "//fsl/packs:pack",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "class_split",
    srcs = ["class_split.cc"],
    hdrs = ["class_split.h"],
    deps = [
        ":benchmarks",
        ":listing",
        "//fsl/base:random",
        "//fsl/base:status",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "import",
    srcs = ["import.cc"],
    hdrs = ["import.h"],
    deps = [
        ":class_folders",
        ":class_split",
        ":csv_lists",
        ":decode",
        ":resize",
        "//fsl/base:status",
        "//fsl/packs:catalog",
        "//fsl/packs:pack",
        "//fsl/packs:pack_file",
        "//third_party:abseil",
    ],
)
