load("//third_party:unity.bzl", "LIGHT")

package(default_visibility = ["//fsl:after_python"])

cc_binary(
    name = "_core.abi3.so",
    srcs = ["core.cc"],
    copts = LIGHT + [
        "-fvisibility=hidden",
        "-fno-strict-aliasing",
    ],
    # The library's own symbols stay inside.
    linkopts = ["-Wl,--exclude-libs,ALL"],
    linkshared = True,
    deps = [
        "//fsl/analysis",
        "//fsl/base",
        "//fsl/config",
        "//fsl/episodes",
        "//fsl/packs",
        "//fsl/tracking",
        "@fsl_pypi//:nanobind",
    ],
)

genrule(
    name = "wheel",
    srcs = glob(["fsl/*"]) + [
        ":_core.abi3.so",
        "//:LICENSE",
        "//:results/published.db",
        "@fsl_cpp//:bin/python",
    ],
    outs = ["fsl-0.1.0-cp310-abi3-manylinux_2_28_x86_64.whl"],
    cmd = "PYTHONPATH=. $(location @fsl_python//:bin/python) -B $(location make_wheel.py) $@ $(location @fsl_cpp//:bin/python) $(SRCS)",
    tools = [
        "make_wheel.py",
        "//tools:bundle/licences.py",
        "@fsl_python//:bin/python",
    ],
)

exports_files(["examples/protonet.py"])
