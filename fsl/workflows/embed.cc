#include "absl/strings/str_format.h"
#include "fsl/base/log.h"
#include "fsl/base/status.h"
#include "fsl/report/query_text.h"
#include "fsl/workflows/picture_encoder.h"
#include "fsl/workflows/predict.h"

namespace fsl {

absl::Status Embed(const ModelChoice& choice, const PredictOptions& options,
                   const Workspace& workspace,
                   const std::function<void(const std::string&)>& write) {
  constexpr int64_t kPictures = 64;
  FSL_ASSIGN_OR_RETURN(LoosePictures pictures,
                       LoosePictures::Below(options.query));
  FSL_ASSIGN_OR_RETURN(LoadedModel loaded, LoadModel(choice, workspace));
  for (const std::string& note : loaded.notes) Inform(note);
  loaded.config.clear_learner();
  const PictureEncoder encoder(loaded, /*two_views=*/false,
                               at::Device(workspace.machine.device));
  pictures.Use(
      encoder.Recipe({.bands = options.bands, .range = options.range}));
  Bulletin bulletin;
  int64_t written = 0;
  for (int64_t first = 0; first < pictures.size(); first += kPictures) {
    std::vector<std::string> files;
    std::vector<Square> squares;
    for (int64_t i = first;
         auto& square : pictures.Read(
             Places(first, std::min(first + kPictures, pictures.size())))) {
      const std::string file = pictures.File(i++);
      if (!square.ok()) {
        Warn(std::string(square.status().message()));
        continue;
      }
      files.push_back(file);
      squares.push_back(*std::move(square));
    }
    if (squares.empty()) continue;
    const at::Tensor features = encoder.Encode(squares)[0].cpu().contiguous();
    const int64_t d = features.size(1);
    if (written == 0) {
      std::string header = "file";
      for (int64_t j = 0; j < d; ++j) absl::StrAppend(&header, ",f", j);
      write(header + "\n");
    }
    const float* value = features.const_data_ptr<float>();
    for (const std::string& file : files) {
      std::string line = CsvLine({file});
      line.pop_back();
      for (int64_t j = 0; j < d; ++j)
        absl::StrAppendFormat(&line, ",%.7g", *value++);
      write(line + "\n");
    }
    written += std::ssize(files);
    bulletin.Post(absl::StrCat("Embedded ", written, " of ", pictures.size(),
                               " pictures"));
  }
  if (written > 0) return absl::OkStatus();
  return InputError("no picture in ", options.query.string(),
                    " can be read. Replace them.");
}

}  // namespace fsl
