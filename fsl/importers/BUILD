package(default_visibility = ["//fsl:above_2"])

cc_library(
    name = "image",
    hdrs = ["image.h"],
)

cc_library(
    name = "decode",
    srcs = [
        "colours.cc",
        "colours.h",
        "decode.cc",
    ],
    hdrs = ["decode.h"],
    deps = [
        ":image",
        "//fsl/base:files",
        "//fsl/base:status",
        "//fsl/formats:bytes",
        "//fsl/packs:pack",
        "//third_party:abseil",
        "//third_party:tiff",
        "//third_party:turbojpeg",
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
        "//fsl/formats:bytes",
        "//fsl/packs:pack",
        "//third_party:glib",
    ],
)

cc_library(
    name = "class_folders",
    srcs = [
        "class_folders.cc",
        "tree.cc",
    ],
    hdrs = [
        "class_folders.h",
        "tree.h",
    ],
    deps = [
        ":copies",
        ":decode",
        ":listing",
    ],
)

cc_library(
    name = "copies",
    srcs = ["copies.cc"],
    hdrs = ["copies.h"],
    deps = [":listing"],
)

cc_library(
    name = "label_table",
    srcs = [
        "label_table.cc",
        "picture_index.cc",
        "sheets.cc",
    ],
    hdrs = [
        "label_table.h",
        "picture_index.h",
        "sheets.h",
    ],
    deps = [
        ":class_folders",
        "//fsl/base:csv",
        "//third_party:json",
    ],
)

cc_library(
    name = "forms",
    srcs = [
        "boxes.cc",
        "cars.cc",
        "cross_domain.cc",
        "csv_lists.cc",
        "csv_lists.h",
        "forms.cc",
        "json_lists.cc",
        "listed_files.cc",
        "listed_files.h",
        "pickled.cc",
        "table_search.cc",
        "table_search.h",
        "tables_or_folders.cc",
    ],
    hdrs = ["forms.h"],
    deps = [
        ":class_folders",
        ":class_split",
        ":label_table",
        "//fsl/base:random",
        "//fsl/formats:archive",
        "//fsl/formats:pickle",
        "//third_party:json",
        "//third_party:matio",
    ],
)

cc_library(
    name = "class_split",
    srcs = [
        "benchmarks.cc",
        "class_split.cc",
        "split_file.cc",
        "standard_splits.cc",
    ],
    hdrs = [
        "benchmarks.h",
        "class_split.h",
    ],
    deps = [
        ":listing",
        "//fsl/base:csv",
        "//fsl/base:random",
    ],
)

cc_library(
    name = "squares",
    srcs = [
        "squares.cc",
        "value_range.cc",
    ],
    hdrs = [
        "squares.h",
        "value_range.h",
    ],
    deps = [
        ":decode",
        ":listing",
        ":resize",
    ],
)

cc_library(
    name = "loose_pictures",
    srcs = ["loose_pictures.cc"],
    hdrs = ["loose_pictures.h"],
    deps = [
        ":class_folders",
        ":squares",
    ],
)

cc_library(
    name = "contact_sheet",
    srcs = ["contact_sheet.cc"],
    hdrs = ["contact_sheet.h"],
    deps = [
        ":decode",
        "//fsl/packs:pack",
    ],
)

cc_library(
    name = "download",
    srcs = ["download.cc"],
    hdrs = ["download.h"],
    deps = [
        "//fsl/formats:bytes",
        "//third_party:crypto",
        "//third_party:curl",
    ],
)

cc_library(
    name = "import",
    srcs = [
        "import.cc",
        "packing.cc",
        "packing.h",
    ],
    hdrs = ["import.h"],
    deps = [
        ":class_split",
        ":forms",
        ":squares",
        "//fsl/packs:catalog",
        "//fsl/packs:pack_file",
        "//fsl/tracking:store",
    ],
)
