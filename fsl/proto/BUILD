load("//third_party:proto.bzl", "cc_proto")

package(default_visibility = ["//visibility:public"])

cc_proto(
    name = "options",
    src = "options.proto",
)

cc_proto(
    name = "data_config",
    src = "data_config.proto",
    deps = [":options"],
)

cc_proto(
    name = "model_config",
    src = "model_config.proto",
    deps = [":options"],
)

cc_proto(
    name = "learners",
    src = "learners.proto",
    deps = [
        ":model_config",
        ":options",
    ],
    alwayslink = True,
)

cc_proto(
    name = "rivals",
    src = "rivals.proto",
    deps = [
        ":model_config",
        ":options",
    ],
    alwayslink = True,
)

cc_proto(
    name = "objectives",
    src = "objectives.proto",
    deps = [
        ":data_config",
        ":model_config",
        ":options",
    ],
    alwayslink = True,
)

cc_proto(
    name = "config",
    src = "config.proto",
    deps = [
        ":data_config",
        ":model_config",
        ":options",
    ],
)

cc_proto(
    name = "table",
    src = "table.proto",
    deps = [
        ":claim",
        ":config",
        ":figure",
    ],
)

cc_proto(
    name = "claim",
    src = "claim.proto",
)

cc_proto(
    name = "figure",
    src = "figure.proto",
)
