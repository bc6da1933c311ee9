#include "fsl/workflows/predict.h"

#include "absl/strings/ascii.h"
#include "fsl/base/files.h"
#include "fsl/base/log.h"
#include "fsl/base/status.h"
#include "fsl/run/machine.h"
#include "tools/commands/commands.h"
#include "tools/commands/training_flags.h"

DEFINE_string(model, fsl::kDefaultModel,
              "A Hugging Face id, a run, or a file or folder of weights.");
DEFINE_string(support, "",
              "A folder with a folder of examples for each class.");
DEFINE_string(query, "", "The picture to classify, or a folder of them.");
DEFINE_int32(top, 1, "How many classes to give for each picture.");
DEFINE_bool(fast, false,
            "Look at each picture once and not twice, for about a point less.");

namespace fsl {
namespace {

absl::Status PredictMain(std::span<const std::string> /*arguments*/) {
  if (FLAGS_model.empty() || FLAGS_support.empty() || FLAGS_query.empty())
    return InputError("give --support and --query, and no empty --model.");
  if (FLAGS_top < 1) return InputError("--top must be at least 1.");
  const std::string extension = absl::AsciiStrToLower(
      std::filesystem::path(FLAGS_out).extension().string());
  if (!FLAGS_out.empty() && extension != ".html" && extension != ".csv")
    return InputError("--out=", FLAGS_out, " must end in .html or .csv.");
  FSL_RETURN_IF_ERROR(CheckOut());
  FSL_ASSIGN_OR_RETURN(const RunConfig overrides, OverridesFromFlags());
  Workspace workspace{DatabasePath()};
  FSL_ASSIGN_OR_RETURN(workspace.machine,
                       SetUpMachine(FLAGS_device, FLAGS_threads));
  PredictOptions options{.support = FLAGS_support,
                         .query = FLAGS_query,
                         .top = FLAGS_top,
                         .two_views = !FLAGS_fast,
                         .thumbnails = extension == ".html"};
  FSL_ASSIGN_OR_RETURN(options.bands, BandsFromFlags());
  FSL_ASSIGN_OR_RETURN(options.range, RangeFromFlags());
  FSL_ASSIGN_OR_RETURN(const Predictions found,
                       Predict({FLAGS_model, overrides}, options, workspace));
  if (extension != ".csv") FSL_RETURN_IF_ERROR(Print(PredictionsCsv(found)));
  for (const std::string& note : TrustNotes(found)) Inform(note);
  if (FLAGS_out.empty()) return absl::OkStatus();
  return WriteFileAtomically(
      FLAGS_out,
      {options.thumbnails ? PredictionsPage(found) : PredictionsCsv(found)});
}

}  // namespace

Command PredictCommand() {
  return {
      .name = "predict",
      .arguments = "--support=DIR --query=DIR",
      .help = R"(Classifies pictures from a few examples of each class.
It prints CSV with the columns file, label, score and flag, and says how far to trust
them. The default model is downloaded once (88 MB). --out=FILE.html adds a contact sheet.

  fsl predict --support=examples --query=photos > labels.csv
  fsl predict --support=examples --query=photos --top=3 --out=page.html
  fsl predict --model=3fa9 --support=examples --query=photos)",
      .flags = {"support", "query", "model", "top", "out", "fast", "bands",
                "range", "set", "db", "device", "threads"},
      .argument_count = 0,
      .run = PredictMain,
  };
}

}  // namespace fsl
