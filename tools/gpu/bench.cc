#include "tools/cli/program.h"
#include "tools/commands/commands.h"
#include "tools/stamp/version.h"

int main(int argc, char** argv) {
  return fsl::RunProgram(argc, argv, {fsl::BenchCommand()}, fsl::Version());
}
