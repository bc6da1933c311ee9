package(default_visibility = [
    "//fsl:above_1",
    "//fsl/report:__pkg__",
])

cc_library(
    name = "records",
    srcs = ["records.cc"],
    hdrs = ["records.h"],
)

cc_library(
    name = "identity",
    srcs = ["identity.cc"],
    hdrs = ["identity.h"],
    deps = [
        ":records",
        "//fsl/base:hash",
        "//fsl/config:fields",
        "//fsl/config:meaning",
    ],
)

cc_library(
    name = "statistics",
    srcs = ["statistics.cc"],
    hdrs = ["statistics.h"],
)

cc_library(
    name = "database",
    srcs = ["database.cc"],
    hdrs = ["database.h"],
    deps = [
        "//fsl/base:status",
        "//third_party:abseil",
        "//third_party:glog",
        "//third_party:sqlite",
    ],
)

cc_library(
    name = "schema",
    srcs = [
        "gaps.cc",
        "schema.cc",
        "schema_steps.h",
        "stored_runs.cc",
    ],
    hdrs = [
        "gaps.h",
        "schema.h",
        "stored_runs.h",
    ],
    deps = [
        ":database",
        ":identity",
        "//fsl/base:status",
        "//fsl/config:backbone_name",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "tracker",
    srcs = [
        "tracker.cc",
        "tracker_merge.cc",
        "tracker_runs.cc",
        "tracker_tables.cc",
    ],
    hdrs = ["tracker.h"],
    deps = [
        ":database",
        ":records",
        ":schema",
        ":statistics",
        "//fsl/base:status",
        "//fsl/proto:table",
        "//third_party:abseil",
        "//third_party:protobuf",
    ],
)

cc_library(
    name = "effect",
    srcs = ["effect.cc"],
    hdrs = ["effect.h"],
    deps = [":statistics"],
)

cc_library(
    name = "store",
    srcs = ["lease.cc"],
    hdrs = [
        "lease.h",
        "store.h",
    ],
    deps = ["//fsl/base:status"],
)

cc_library(
    name = "merge",
    srcs = ["merge.cc"],
    hdrs = ["merge.h"],
    deps = [
        ":store",
        ":tracker",
    ],
)
