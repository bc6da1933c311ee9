#include "tools/cli/program.h"
#include "tools/commands/commands.h"

int main(int argc, char** argv) {
  return fsl::RunProgram(argc, argv, {fsl::BenchCommand()});
}
