"""The macros that make tables programs."""

_GNUPLOT = "@fsl_plot//:bin/gnuplot"

_ENTRY = """{{ printf '{{"%s", R"fsl(' {name}; cat $<; echo ')fsl"}},'; }} >$@"""

_EMBED = """{{
  echo '#include "experiments/embedded.h"'
  echo 'const std::initializer_list<fsl::EmbeddedTable> fsl::kTables = {{'
  cat {entries}
  echo '}};'
  printf 'const char* const fsl::kPresetsText = R"fsl('
  cat $(locations //experiments:presets)
  echo ')fsl";'
  printf 'const char* const fsl::kGnuplot = R"fsl(%s)fsl";' "{gnuplot}"
}} >$@"""

def _embed(name, entries, draws):
    native.genrule(
        name = name + "_embed",
        srcs = entries + ["//experiments:presets"] + ([_GNUPLOT] if draws else []),
        outs = [name + "_embedded.cc"],
        cmd = _EMBED.format(
            entries = " ".join(["$(location %s)" % entry for entry in entries]),
            gnuplot = "$$(readlink -f $(location %s))" % _GNUPLOT if draws else "",
        ),
    )

def _program(name, entries, draws):
    _embed(name, entries, draws)
    native.cc_binary(
        name = name,
        srcs = [name + "_embedded.cc"],
        deps = ["//experiments:main"],
    )

def _entries_so_far():
    return [rule for rule in native.existing_rules() if rule.endswith("_entry")]

def experiment(name, table, alias = None, draws = False):
    """A binary that runs one table.

    Args:
      name: of the target, and of the experiment in the database.
      table: a file that holds a Table in Protobuf text.
      alias: a second name for the target.
      draws: whether the table has figures, for which gnuplot is installed.
    """
    native.genrule(
        name = name + "_entry",
        srcs = [table],
        outs = [name + ".inc"],
        cmd = _ENTRY.format(name = name),
    )
    _program(name, [name + "_entry"], draws)
    if alias:
        native.alias(name = alias, actual = name)

def experiments_so_far(name):
    """A binary that runs every table declared above it in the package."""
    _program(name, _entries_so_far(), True)

def tables_so_far(name):
    """A library that embeds every table declared above it, and gnuplot's path."""
    _embed(name, _entries_so_far(), True)
    native.cc_library(
        name = name,
        srcs = [name + "_embedded.cc"],
        deps = ["//experiments:embedded"],
        alwayslink = True,
    )

def programs_so_far(name):
    """Every binary declared above it in the package."""
    rules = native.existing_rules().values()
    native.filegroup(name = name, srcs = [rule["name"] for rule in rules if rule["kind"] == "cc_binary"])
