// The subcommands of `fsl`, each defined in the file of its name.

#ifndef TOOLS_COMMANDS_COMMANDS_H_
#define TOOLS_COMMANDS_COMMANDS_H_

#include "tools/cli/program.h"

namespace fsl {

Command DataImportCommand();
Command DataInfoCommand();
Command DataListCommand();
Command DataGetCommand();
Command WeightsImportCommand();
Command WeightsExportCommand();
Command PredictCommand();
Command EmbedCommand();
Command RunTablesCommand();
Command ListCommand();
Command PublishCommand();
Command TrainCommand();
Command EvalCommand();
Command RunsCommand();
Command ShowCommand();
Command NameCommand();
Command TagCommand();
Command DeleteCommand();
Command GcCommand();
Command PlotCommand();
Command ExportCommand();
Command QueryCommand();
Command SweepCommand();
Command ReproduceCommand();
Command EpisodesExportCommand();
Command EpisodesImportCommand();
Command DiffCommand();
Command CompareCommand();
Command ReportCommand();
Command MergeCommand();
Command SubmitCommand();
Command JobCommand();
Command BenchCommand();

}  // namespace fsl

#endif  // TOOLS_COMMANDS_COMMANDS_H_
