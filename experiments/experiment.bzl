"""A table as a Bazel target."""

# As the data of a test, the script has that test's runfiles.
_SCRIPT = """#!/usr/bin/env bash
files=$(readlink -f "$0").runfiles
[[ -d $files/{workspace} ]] || files=$TEST_SRCDIR
in_files() {{ readlink -f "$files/{workspace}/$1"; }}
exec "$(in_files {program})" run {table} "$@"
"""

def _experiment_impl(ctx):
    table = ctx.label.name
    if ctx.file.table:
        table += '="$(in_files %s)"' % ctx.file.table.short_path
    script = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.write(
        script,
        _SCRIPT.format(workspace = ctx.workspace_name, program = ctx.executable.program.short_path, table = table),
        is_executable = True,
    )
    return [DefaultInfo(executable = script, runfiles = ctx.runfiles([ctx.executable.program] + ctx.files.table))]

_experiment = rule(
    implementation = _experiment_impl,
    attrs = {
        "program": attr.label(default = "//tools:fsl", executable = True, cfg = "target"),
        "table": attr.label(allow_single_file = True),
    },
    executable = True,
)

def experiment(name, table = None, alias = None, **kwargs):
    """A target that stands for `fsl run`.

    Args:
      name: of the target, and of the experiment in the database.
      table: a file that holds a Table in Protobuf text; by default the built-in one of that name.
      alias: a second name for the target.
      **kwargs: such as `program`, for an fsl with methods of your own.
    """
    _experiment(name = name, table = table, **kwargs)
    if alias:
        native.alias(name = alias, actual = name)
