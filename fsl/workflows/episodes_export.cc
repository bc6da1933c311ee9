#include <map>
#include <ranges>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "fsl/analysis/lineage.h"
#include "fsl/base/files.h"
#include "fsl/base/status.h"
#include "fsl/data/loader.h"
#include "fsl/episodes/sampling.h"
#include "fsl/plan/stages.h"
#include "fsl/report/query_text.h"
#include "fsl/run/inputs.h"
#include "fsl/workflows/episodes.h"

namespace fsl {
namespace {

constexpr int64_t kMaxViewBytes = int64_t{8} << 30;

// NumPy's format 1.0, for bytes.
std::string ArrayHeader(const std::vector<int64_t>& shape) {
  constexpr std::string_view kStart("\x93NUMPY\x01\x00\x76\x00", 10);
  return absl::StrFormat(
      "%s%-117s\n", kStart,  // 0x76 bytes
      absl::StrFormat("{'descr': '|u1', 'fortran_order': False, 'shape': (%s)}",
                      absl::StrJoin(shape, ", ")));
}

// [episodes, views, supports, size, size, 3]
absl::Status WriteViews(const RunConfig& config, const Pack& pack,
                        const std::filesystem::path& file) {
  const EvalConfig& eval = config.eval();
  const int64_t size = config.input().size(),
                supports =
                    int64_t{config.episode().ways()} * config.episode().shots();
  if (1.0 * eval.episodes() * eval.views() * supports * ImageBytes(size) >
      kMaxViewBytes)
    return InputError(
        "--views would pass 8 GiB. Export a run of fewer episodes; its first "
        "ones are the same.");
  InputConfig in_bytes = config.input();
  in_bytes.set_bgr(false);
  in_bytes.set_normalization(InputConfig::CUSTOM);
  in_bytes.mutable_mean()->Clear();
  in_bytes.mutable_deviation()->Clear();
  for (int c = 0; c < 3; ++c) {
    in_bytes.add_mean(0);
    in_bytes.add_deviation(1.0 / 255);
  }
  const Loader loader(pack, EvalClasses(eval, pack), in_bytes, at::kCPU);
  std::string array =
      ArrayHeader({eval.episodes(), eval.views(), supports, size, size, 3});
  for (int i = 0; i < eval.episodes(); ++i) {
    const RandomKey key = TestKey(eval.seed()).Fork(i);
    const at::Tensor views =
        loader
            .SupportViews(DrawEpisode(loader.classes(), config.episode(), key),
                          eval.views(), eval.augment(), key.Fork("views"))
            .round()
            .clamp(0, 255)
            .to(at::kByte);
    array.append(static_cast<const char*>(views.const_data_ptr()),
                 views.nbytes());
  }
  return WriteFileAtomically(file, {array});
}

// [images, size, size, 3]
absl::Status WriteArray(const Pack& pack, const std::vector<PackClass>& classes,
                        const std::filesystem::path& file) {
  const int size = pack.info().size;
  const std::string header = ArrayHeader({CountImages(classes), size, size, 3});
  std::vector<std::string_view> parts = {header};
  for (const PackClass& c : classes) {
    parts.emplace_back(
        reinterpret_cast<const char*>(pack.Pixels(c.first).data()),
        c.count * ImageBytes(size));
  }
  return WriteFileAtomically(file, parts);
}

void WriteEpisodes(const std::string& id, const RunConfig& config,
                   const Pack& pack, std::vector<PackClass> classes,
                   const std::function<void(const std::string&)>& write) {
  // Numbered as in the array; a draw takes the same places within each class.
  std::map<int64_t, std::string> names;
  const std::vector<std::string_view> all = pack.Files();
  std::vector<std::string> files;
  int64_t first = 0;
  for (PackClass& c : classes) {
    files.insert(files.end(), all.begin() + c.first,
                 all.begin() + c.first + c.count);
    c.first = first;
    first += c.count;
    names[first] = c.name;
  }
  write("run,episode,role,label,class,image,file\n");
  for (int64_t i = 0; i < config.eval().episodes(); ++i) {
    const Draw draw = DrawEpisode(classes, config.episode(),
                                  TestKey(config.eval().seed()).Fork(i));
    for (const auto& [role, images] :
         {std::pair("support", draw.support), {"query", draw.query}}) {
      for (int64_t j = 0; j < std::ssize(images); ++j) {
        write(CsvLine({id, i, role, j * draw.ways / std::ssize(images),
                       names.upper_bound(images[j])->second, images[j],
                       files[images[j]]}));
      }
    }
  }
}

}  // namespace

absl::Status ExportEpisodes(
    const std::string& run, const std::filesystem::path& images,
    const std::filesystem::path& views, const Workspace& workspace,
    const std::function<void(const std::string&)>& write) {
  for (const std::filesystem::path& file : {images, views}) {
    if (!file.empty() && file.extension() != ".npy")
      return InputError(file.string(), " must end in .npy.");
  }
  FSL_ASSIGN_OR_RETURN(const Tracker tracker,
                       Tracker::OpenReadOnly(workspace.database));
  FSL_ASSIGN_OR_RETURN(const Lineage lineage, ResolveEvaluation(tracker, run));
  const RunRecord& test = lineage.back();
  const RunConfig config = StoredConfig(test);
  if (IsTiming(config) || test.numerics_version != kNumericsVersion) {
    return InputError("run ", test.id,
                      " measures time, or has another numerics version, so its "
                      "episodes are unknown. Name another run.");
  }
  FSL_ASSIGN_OR_RETURN(const Pack pack,
                       OpenAs(config.input(), workspace.data_dir,
                              DatasetOf(test, workspace.data_dir)));
  if (pack.info().fingerprint != test.data_fingerprint) {
    return InputError("data set \"", test.dataset, "\" has changed since run ",
                      test.id, ". Import the earlier one, under any name.");
  }
  const std::vector<PackClass> classes = EvalClasses(config.eval(), pack);
  if (!views.empty()) FSL_RETURN_IF_ERROR(WriteViews(config, pack, views));
  if (!images.empty()) FSL_RETURN_IF_ERROR(WriteArray(pack, classes, images));
  WriteEpisodes(test.id, config, pack, classes, write);
  return absl::OkStatus();
}

}  // namespace fsl
