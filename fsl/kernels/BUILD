package(default_visibility = [
    "//fsl:above_1",
    "//fsl/nn:__pkg__",
])

cc_library(
    name = "batch_norm",
    srcs = [
        "batch_norm.cc",
        "norm_relu_pool.cc",
        "norm_relu_pool_rows.h",
        "vectorize.h",
    ],
    hdrs = ["batch_norm.h"],
    # Lets the compiler turn comparisons into vector selects.
    copts = ["-fno-trapping-math"],
    deps = ["//third_party:libtorch"],
)
