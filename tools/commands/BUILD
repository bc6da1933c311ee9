package(default_visibility = ["//tools:__subpackages__"])

cc_library(
    name = "commands",
    hdrs = ["commands.h"],
    deps = ["//tools/cli:program"],
)
