cc_library(
    name = "stamp",
    srcs = ["stamp.cc"],
    hdrs = ["stamp.h"],
    visibility = ["//visibility:public"],
)

cc_library(
    name = "version",
    srcs = ["version.cc"],
    hdrs = ["version.h"],
    visibility = ["//fsl:programs"],
    deps = [
        ":stamp",
        "//fsl/plan",
        "//third_party:libtorch",
    ],
)

# The keys are missing in a workspace that does not run status.sh.
genrule(
    name = "fill_in",
    srcs = ["stamp.cc.in"],
    outs = ["stamp.cc"],
    cmd = """
        commit=$$(sed -n 's/^STABLE_COMMIT //p' bazel-out/stable-status.txt)
        dirty=$$(sed -n 's/^STABLE_DIRTY //p' bazel-out/stable-status.txt)
        sed "s/@COMMIT@/$$commit/; s/@DIRTY@/$${dirty:-false}/" $< >$@
    """,
    stamp = True,
)
