"""The macro that makes a table a program."""

_EMBED = """
define() {{ printf 'const char* const fsl::%s = R"fsl(' "$$1"; cat; echo ')fsl";'; }}
{{
  echo '#include "experiments/embedded.h"'
  printf %s {name} | define kExperimentName
  define kTableText <$(location {table})
  cat $(locations //experiments:presets) | define kPresetsText
}} >$@
"""

def experiment(name, table):
    """A binary that runs `table`, a Table in Protobuf text."""
    native.genrule(
        name = name + "_embed",
        srcs = [table, "//experiments:presets"],
        outs = [name + "_embedded.cc"],
        cmd = _EMBED.format(name = name, table = table),
    )
    native.cc_binary(
        name = name,
        srcs = [name + "_embedded.cc"],
        deps = ["//experiments:main"],
    )
