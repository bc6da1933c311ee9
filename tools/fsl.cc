#include "tools/cli/program.h"
#include "tools/commands/commands.h"
#include "tools/stamp/version.h"

int main(int argc, char** argv) {
  return fsl::RunProgram(
      argc, argv, {fsl::RunTablesCommand(),      fsl::ListCommand(),
                   fsl::DataImportCommand(),     fsl::DataGetCommand(),
                   fsl::DataInfoCommand(),       fsl::DataListCommand(),
                   fsl::TrainCommand(),          fsl::EvalCommand(),
                   fsl::SweepCommand(),          fsl::PredictCommand(),
                   fsl::WeightsImportCommand(),  fsl::WeightsExportCommand(),
                   fsl::EpisodesExportCommand(), fsl::EpisodesImportCommand(),
                   fsl::RunsCommand(),           fsl::ShowCommand(),
                   fsl::DiffCommand(),           fsl::QueryCommand(),
                   fsl::ReportCommand(),         fsl::CompareCommand(),
                   fsl::PublishCommand(),        fsl::ReproduceCommand(),
                   fsl::SubmitCommand(),         fsl::JobCommand(),
                   fsl::MergeCommand(),          fsl::BenchCommand()},
      fsl::Version());
}
