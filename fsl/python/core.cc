// The module fsl._core, which fsl/_core.pyi describes.

#include <algorithm>
#include <set>

#include "absl/strings/str_join.h"
#include "fsl/analysis/rows.h"
#include "fsl/base/status.h"
#include "fsl/config/text.h"
#include "fsl/episodes/sampling.h"
#include "fsl/packs/catalog.h"
#include "fsl/tracking/imported.h"
#include "nanobind/nanobind.h"
#include "nanobind/stl/map.h"
#include "nanobind/stl/optional.h"
#include "nanobind/stl/pair.h"
#include "nanobind/stl/string.h"
#include "nanobind/stl/tuple.h"
#include "nanobind/stl/variant.h"
#include "nanobind/stl/vector.h"

namespace fsl {
namespace {

namespace nb = nanobind;

void OrRaise(const absl::Status& status) {
  if (status.ok()) return;
  const std::string message(status.message());
  PyErr_SetObject(
      absl::IsNotFound(status) ? PyExc_FileNotFoundError : PyExc_ValueError,
      nb::steal(
          PyUnicode_DecodeUTF8(message.data(), std::ssize(message), "replace"))
          .ptr());
  nb::raise_python_error();
}

template <typename T>
T OrRaise(absl::StatusOr<T> result) {
  OrRaise(result.status());
  return *std::move(result);
}

struct NamedPack {
  std::vector<PackClass> Classes(const std::string& split) const {
    for (const Split each : {Split::kTrain, Split::kVal, Split::kTest}) {
      if (split == SplitName(each)) return pack.Classes(each);
    }
    if (split != "all")
      OrRaise(InputError("the split \"", split,
                         "\" is not train, val, test or all."));
    return pack.info().classes;
  }

  nb::bytes Pixels(const std::vector<int64_t>& images) const {
    std::string all;
    for (const int64_t image : images) {
      if (image < 0 || image >= pack.images())
        throw nb::index_error("the pack has no such image");
      all.append(reinterpret_cast<const char*>(pack.Pixels(image).data()),
                 pack.Pixels(image).size());
    }
    return nb::bytes(all.data(), all.size());
  }

  std::string name;
  Pack pack;
};

class Sampler {
 public:
  Sampler(const NamedPack& data, const std::string& split, int ways, int shots,
          int queries, uint32_t seed)
      : classes_(data.Classes(split)), seed_(seed) {
    shape_.set_ways(ways);
    shape_.set_shots(shots);
    shape_.set_queries(queries);
    if (ways < 2 || shots < 1 || queries < 1)
      OrRaise(
          InputError("an episode needs 2 ways, 1 shot and 1 query at least."));
    if (std::ssize(classes_) < ways)
      OrRaise(InputError(data.name, " has ", classes_.size(), " ", split,
                         " classes, and an episode needs ", ways,
                         ". Lower the ways."));
    if (const PackClass& c =
            *std::ranges::min_element(classes_, {}, &PackClass::count);
        c.count < int64_t{shots} + queries)
      OrRaise(InputError("class \"", c.name, "\" of ", data.name, " has ",
                         c.count, " images. Lower the shots or queries."));
    config_.set_dataset(data.name);
    *config_.mutable_episode() = shape_;
    config_.mutable_eval()->set_seed(seed);
    config_.mutable_eval()->set_split(split == "test"  ? EvalConfig::TEST
                                      : split == "val" ? EvalConfig::VAL
                                                       : EvalConfig::ALL);
    fingerprint_ = data.pack.info().fingerprint;
  }

  auto Sample(const std::string& purpose, int64_t index, int64_t task) const {
    const Draw draw =
        DrawEpisode(classes_, shape_,
                    purpose == "train"
                        ? TrainingKey(seed_).Fork("data").Fork(index).Fork(task)
                    : purpose == "test" ? TestKey(seed_).Fork(index)
                                        : ValidationKey().Fork(index));
    return std::tuple(draw.support, draw.query, draw.classes);
  }

  // A test of that many of them.
  RunRecord Test(int episodes) const {
    RunConfig config = config_;
    config.mutable_eval()->set_episodes(episodes);
    return {.stage = Stage::kEval,
            .config = ToText(config),
            .dataset = config.dataset(),
            .data_fingerprint = fingerprint_,
            .numerics_version = kNumericsVersion};
  }

 private:
  std::vector<PackClass> classes_;
  uint32_t seed_;
  EpisodeConfig shape_;
  RunConfig config_;
  std::string fingerprint_;
};

// Those of the files that exist.
std::vector<Tracker> OpenAll(const std::vector<std::string>& files) {
  std::vector<Tracker> trackers;
  for (const std::string& file : files) {
    auto tracker = Tracker::OpenReadOnly(file);
    if (!absl::IsNotFound(tracker.status()))
      trackers.push_back(OrRaise(std::move(tracker)));
  }
  return trackers;
}

// One cell for each column of `table` that has these episodes, in the first of
// `files` that has any.
std::pair<std::string, std::vector<CellRecord>> Places(
    const std::vector<std::string>& files, const RunRecord& test,
    const std::string& table) {
  for (const Tracker& tracker : OpenAll(files)) {
    auto cells = OrRaise(CellsOnEpisodes(tracker, test, {.experiment = table}));
    std::set<std::tuple<std::string, std::string, std::string>> seen;
    std::erase_if(cells, [&](const CellRecord& cell) {
      return cell.status != CellStatus::kDone ||
             cell.data_fingerprint != test.data_fingerprint ||
             !seen.emplace(cell.scale, cell.variant, cell.column_label).second;
    });
    if (!cells.empty()) return {tracker.path(), cells};
  }
  std::set<std::string> others;
  for (const Tracker& tracker : OpenAll(files)) {
    for (const CellRecord& cell : OrRaise(CellsOnEpisodes(tracker, test, {})))
      others.insert(cell.experiment);
  }
  OrRaise(InputError(
      "no cell of the table ", table, " has met these episodes of ",
      test.dataset, ". Run one with `fsl run`, leave the table out",
      others.empty() ? "" : ", or take one of: ", absl::StrJoin(others, ", "),
      "."));
  return {};
}

using Curves = std::map<std::string, std::vector<std::pair<int64_t, double>>>;

std::string Record(const std::vector<std::string>& files,
                   const Sampler& sampler, const std::string& method,
                   uint32_t seed, const std::vector<double>& accuracies,
                   const Array& logits,
                   const std::vector<std::string>& settings,
                   const Curves& curves, const std::string& table, bool marked,
                   bool replaces) {
  OrRaise(CheckLabel("the method's name", method));
  ImportedScores scores{.model = sampler.Test(std::ssize(accuracies)),
                        .seed = seed,
                        .accuracies = accuracies,
                        .method = method,
                        .may_have_seen_test_classes = marked,
                        .settings = settings,
                        .arrays = {{"logits", logits}}};
  for (const auto& [name, points] : curves) {
    OrRaise(CheckLabel("a curve's name", name));
    for (const auto& [step, value] : points)
      scores.curves.push_back({step, name, value});
  }
  std::string source = files[0];
  std::vector<CellRecord> cells;
  if (!table.empty())
    std::tie(source, cells) = Places(files, scores.model, table);
  Tracker tracker = OrRaise(Tracker::Open(files[0]));
  if (!replaces)
    OrRaise(CheckNameIsFree(scores, cells, tracker,
                            "Give another name, or replace=True."));
  OrRaise(tracker.Merge(source));
  return OrRaise(SaveImported(scores, cells, tracker)).id;
}

nb::dict Compare(const std::vector<std::string>& files, const Sampler& sampler,
                 int episodes, const std::string& method,
                 const std::string& against, const std::string& table,
                 const std::optional<std::string>& variant) {
  const Finding finding =
      OrRaise(CompareRows(OpenAll(files), sampler.Test(episodes), {method},
                          {against, table, variant}));
  const Contrast& contrast = finding.contrasts[0];
  if (!contrast.effect)
    OrRaise(InputError(contrast.first, " cannot be paired with ",
                       contrast.second, ": ", contrast.obstacle, "."));
  nb::dict all;
  all["verdict"] = std::string(Name(finding.verdict));
  all["reason"] = finding.reason;
  all["first"] = contrast.first;
  all["second"] = contrast.second;
  all["difference"] = contrast.effect->mean;
  all["ci95"] = contrast.effect->HalfWidth(finding.level);
  all["p"] = finding.p;
  all["seeds"] = contrast.effect->seeds;
  all["episodes"] = contrast.effect->episodes;
  all["transductive"] = !contrast.transductive.empty();
  return all;
}

}  // namespace

// NOLINTNEXTLINE: the macro's names.
NB_MODULE(_core, module) {
  nb::class_<NamedPack>(module, "Pack")
      .def("__init__",
           [](NamedPack* self, const std::string& folder,
              const std::string& name) {
             new (self) NamedPack{name, OrRaise(OpenDataset(folder, name))};
           })
      .def("size", [](const NamedPack& self) { return self.pack.info().size; })
      .def("fingerprint",
           [](const NamedPack& self) { return self.pack.info().fingerprint; })
      .def("classes",
           [](const NamedPack& self, const std::string& split) {
             std::vector<std::tuple<std::string, int64_t, int64_t>> all;
             for (const PackClass& c : self.Classes(split))
               all.emplace_back(c.name, c.first, c.count);
             return all;
           })
      .def("pixels", &NamedPack::Pixels);
  nb::class_<Sampler>(module, "Sampler")
      .def(nb::init<const NamedPack&, const std::string&, int, int, int,
                    uint32_t>())
      .def("sample", &Sampler::Sample);
  nb::class_<Array>(module, "Array")
      .def(nb::init<std::vector<int64_t>, std::vector<double>>());
  module.def("record", &Record);
  module.def("compare", &Compare, nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg(), nb::arg(), nb::arg().none());
  module.def("query", [](const std::string& file, const std::string& sql) {
    QueryResult result =
        OrRaise(OrRaise(Tracker::OpenReadOnly(file)).Query(sql));
    return std::pair(std::move(result.columns), std::move(result.rows));
  });
}

}  // namespace fsl
