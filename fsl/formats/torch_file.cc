// What torch.save writes. Before 1.6 that is five pickles in a row (a magic
// number, a version, facts of the system, the object, its storages' keys) and
// then the storages. Later it is a zip of data.pkl and a file for each storage.

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "fsl/formats/archive.h"
#include "fsl/formats/numpy.h"
#include "fsl/formats/python_text.h"
#include "fsl/formats/tensors.h"

namespace fsl {
namespace {

using Storages = std::map<std::string, std::string_view>;

constexpr std::string_view kMagic = "\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19";

constexpr char kSaveStateDict[] =
    "Save the weights with torch.save(model.state_dict(), FILE), or as "
    "safetensors.";

struct StorageType {
  int width;
  std::optional<FloatType> type;
};

// A storage is ("storage", its type, its key, its device, its length).
StorageType StorageTypeOf(const PyValue& storage) {
  static const std::map<std::string_view, StorageType> kTypes = {
      {"DoubleStorage", {8, FloatType::kDouble}},
      {"FloatStorage", {4, FloatType::kFloat}},
      {"HalfStorage", {2, FloatType::kHalf}},
      {"BFloat16Storage", {2, FloatType::kBrain}},
      {"LongStorage", {8}},
      {"IntStorage", {4}},
      {"ShortStorage", {2}}};
  const auto found = kTypes.find(storage[1].bytes);
  return found == kTypes.end() ? StorageType{1} : found->second;
}

const PyValue* AsTensor(const PyValue& value) {
  const PyValue& data =
      value.bytes.starts_with("_rebuild_parameter") ? value[0] : value;
  return data.bytes.starts_with("_rebuild_tensor") ? &data : nullptr;
}

struct StateDict {
  std::tuple<bool, int, size_t> rank;
  const PyValue* dict = nullptr;
  std::string entry;
};

// Higher for the entries that training programs are known to keep it in.
int Usualness(std::string_view key) {
  constexpr std::string_view kKeys[] = {
      "student",          "teacher",    "model", "state",
      "model_state_dict", "state_dict", "params"};
  if (key.find("teacher") != std::string_view::npos) key = "teacher";
  return (std::ranges::find(kKeys, key) - kKeys + 1) % (std::ssize(kKeys) + 1);
}

// Looks at each dict among the first levels once, the outer ones first.
StateDict FindStateDict(const PyValue& root, Sign sign) {
  constexpr int kLevels = 4;
  StateDict best{.dict = &root};
  std::set<const PyValue*> seen;
  std::vector<StateDict> level = {best};
  for (int depth = 0; depth < kLevels; ++depth) {
    for (StateDict& each : std::exchange(level, {})) {
      const PyValue& dict = *each.dict;
      if (dict.kind != PyValue::Kind::kDict || !seen.insert(&dict).second)
        continue;
      auto& [has_sign, usualness, tensors] = each.rank;
      for (size_t i = 0; i < dict.items.size(); i += 2) {
        const PyValue::Kind kind = dict[i].kind;
        if (kind != PyValue::Kind::kText && kind != PyValue::Kind::kBytes &&
            kind != PyValue::Kind::kEscapedText)
          continue;
        if (AsTensor(dict[i + 1]) != nullptr) {
          ++tensors;
          has_sign = has_sign || (sign != nullptr && sign(TextOf(dict[i])));
        } else if (dict[i + 1].kind == PyValue::Kind::kDict) {
          const std::string key = TextOf(dict[i]);
          level.push_back({{false, Usualness(key), 0},
                           &dict[i + 1],
                           depth == 0 ? key : each.entry + "/" + key});
        }
      }
      if (tensors > 0 && each.rank > best.rank) best = each;
    }
  }
  return best;
}

TensorFile Gather(const Pickle& pickle, const Storages& storages, Sign sign) {
  const StateDict found = FindStateDict(pickle.root(), sign);
  const PyValue& state = *found.dict;
  TensorFile file{.entry = found.entry};
  for (size_t i = 0;
       state.kind == PyValue::Kind::kDict && i < state.items.size(); i += 2) {
    const PyValue* tensor = AsTensor(state[i + 1]);
    if (tensor == nullptr) continue;
    const PyValue& storage = (*tensor)[0][0];
    const auto bytes = storages.find(TextOf(storage[2]));
    Require(bytes != storages.end());
    if (const std::optional<FloatType> type = StorageTypeOf(storage).type) {
      file.Add(TextOf(state[i]),
               {*type, bytes->second, Dimensions((*tensor)[2]),
                Dimensions((*tensor)[3]), (*tensor)[1].number});
    }
  }
  if (!file.tensors.empty()) return file;
  throw FormatError(pickle.root().kind == PyValue::Kind::kObject
                        ? "holds a whole Python object or TorchScript module"
                        : "holds no state dict",
                    kSaveStateDict);
}

// Reads the next pickle. `rooms` keeps what its text lies in.
Pickle Next(Reader& in, std::vector<Mapping>& rooms) {
  const absl::StatusOr<Mapping> room = Mapping::Room(in.rest.size(), {});
  Require(room.ok());
  Pickle pickle(in.rest, rooms.emplace_back(*room).room());
  in.Take(pickle.size());
  return pickle;
}

// Of a file that is no zip archive.
std::string OtherKind(std::string_view bytes) {
  constexpr std::pair<std::string_view, const char*> kMarks[] = {
      {"\x89HDF", "HDF5, as Keras saves"}, {"GGUF", "GGUF"},
      {"\x93NUMPY", "a NumPy array"},      {"\x80", "a plain pickle"},
      {"\x08", "probably ONNX"},           {"{", "JSON"}};
  for (const auto& [mark, kind] : kMarks) {
    if (bytes.starts_with(mark)) return kind;
  }
  return "";
}

TensorFile ParseOld(std::string_view bytes, Sign sign) {
  if (bytes.substr(0, 32).find(kMagic) == std::string_view::npos) {
    if (const std::string kind = OtherKind(bytes); !kind.empty())
      throw FormatError("is " + kind + ", which is not read", kSaveStateDict);
    throw FormatError("is neither PyTorch's weights nor safetensors");
  }
  Reader in{bytes};
  std::vector<Mapping> rooms;
  for (int i = 0; i < 3; ++i) Next(in, rooms);
  const Pickle object = Next(in, rooms), keys = Next(in, rooms);
  std::map<std::string, int> widths;
  for (const PyValue& value : object.values()) {
    if (value.bytes == kPersistent && value[0][0].bytes == "storage")
      widths[TextOf(value[0][2])] = StorageTypeOf(value[0]).width;
  }
  Storages storages;
  for (const PyValue* key : keys.root().items) {
    const auto length = in.Number<uint64_t>();
    storages[TextOf(*key)] = in.Take(length * widths[TextOf(*key)]);
  }
  return Gather(object, storages, sign);
}

}  // namespace

TensorFile ParseTorch(std::string_view bytes, Sign sign) {
  if (!bytes.starts_with("PK")) return ParseOld(bytes, sign);
  const auto files = ReadArchive(bytes, kMaxTensorBytes);
  if (!files.ok()) throw FormatError("is damaged, cut short or over 4 GiB");
  Reader in;
  Storages storages;
  for (const auto& [name, content] : *files) {
    if (name.ends_with("/data.pkl")) in = {content};
    storages[name.substr(name.rfind('/') + 1)] = content;
  }
  if (in.rest.empty())
    throw FormatError(
        "is a zip archive, such as Keras and NumPy save, but not of torch.save",
        kSaveStateDict);
  std::vector<Mapping> rooms;
  return Gather(Next(in, rooms), storages, sign);
}

}  // namespace fsl
