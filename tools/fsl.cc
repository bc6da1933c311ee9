#include "tools/cli/program.h"
#include "tools/commands/commands.h"

int main(int argc, char** argv) {
  return fsl::RunProgram(
      argc, argv,
      {fsl::DataImportCommand(), fsl::DataInfoCommand(), fsl::DataListCommand(),
       fsl::TrainCommand(), fsl::EvalCommand(), fsl::RunsCommand(),
       fsl::ShowCommand(), fsl::QueryCommand()});
}
