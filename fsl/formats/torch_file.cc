// What torch.save writes. Before 1.6 that is five pickles in a row (a magic
// number, a version, facts of the system, the object, its storages' keys) and
// then the storages. Later it is a zip of data.pkl and a file for each storage.

#include <optional>

#include "fsl/formats/archive.h"
#include "fsl/formats/numpy.h"
#include "fsl/formats/python_text.h"
#include "fsl/formats/tensors.h"

namespace fsl {
namespace {

using Storages = std::map<std::string, std::string_view>;

constexpr std::string_view kMagic = "\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19";

struct StorageType {
  int width;
  std::optional<FloatType> type;
};

// A storage is ("storage", its type, its key, its device, its length).
StorageType TypeOf(const PyValue& storage) {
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

// The state dict: the first of the entries that training programs are known to
// keep it in, or else the object itself.
const PyValue& StateDict(const Pickle& pickle) {
  const PyValue& root = pickle.root();
  for (const char* key :
       {"params", "state_dict", "state", "model", "teacher", "student"}) {
    const PyValue* entry = root.Find(key);
    if (entry != nullptr && entry->kind == PyValue::Kind::kDict) return *entry;
  }
  return root;
}

TensorFile Gather(const Pickle& pickle, const Storages& storages) {
  TensorFile file;
  const PyValue& state = StateDict(pickle);
  for (size_t i = 0;
       state.kind == PyValue::Kind::kDict && i < state.items.size(); i += 2) {
    const PyValue* tensor = AsTensor(state[i + 1]);
    if (tensor == nullptr) continue;
    const PyValue& storage = (*tensor)[0][0];
    const auto bytes = storages.find(TextOf(storage[2]));
    Require(bytes != storages.end());
    if (const std::optional<FloatType> type = TypeOf(storage).type) {
      file.Add(TextOf(state[i]),
               {*type, bytes->second, Dimensions((*tensor)[2]),
                Dimensions((*tensor)[3]), (*tensor)[1].number});
    }
  }
  if (!file.tensors.empty()) return file;
  throw FormatError(
      "holds no state dict, which torch.save(model.state_dict(), FILE) would "
      "write");
}

// Reads the next pickle. `rooms` keeps what its text lies in.
Pickle Next(Reader& in, std::vector<Mapping>& rooms) {
  const absl::StatusOr<Mapping> room = Mapping::Room(in.rest.size(), {});
  Require(room.ok());
  Pickle pickle(in.rest, rooms.emplace_back(*room).room());
  in.Take(pickle.size());
  return pickle;
}

TensorFile ParseOld(std::string_view bytes) {
  if (bytes.substr(0, 32).find(kMagic) == std::string_view::npos)
    throw FormatError("is neither PyTorch's weights nor safetensors");
  Reader in{bytes};
  std::vector<Mapping> rooms;
  for (int i = 0; i < 3; ++i) Next(in, rooms);
  const Pickle object = Next(in, rooms), keys = Next(in, rooms);
  std::map<std::string, int> widths;
  for (const PyValue& value : object.values()) {
    if (value.bytes == kPersistent && value[0][0].bytes == "storage")
      widths[TextOf(value[0][2])] = TypeOf(value[0]).width;
  }
  Storages storages;
  for (const PyValue* key : keys.root().items) {
    const auto length = in.Number<uint64_t>();
    storages[TextOf(*key)] = in.Take(length * widths[TextOf(*key)]);
  }
  return Gather(object, storages);
}

}  // namespace

TensorFile ParseTorch(std::string_view bytes) {
  if (!bytes.starts_with("PK")) return ParseOld(bytes);
  const auto files = ReadArchive(bytes, kMaxTensorBytes);
  if (!files.ok()) throw FormatError("is damaged, cut short or over 4 GiB");
  Reader in;
  Storages storages;
  for (const auto& [name, content] : *files) {
    if (name.ends_with("/data.pkl")) in = {content};
    storages[name.substr(name.rfind('/') + 1)] = content;
  }
  if (in.rest.empty())
    throw FormatError("is a zip archive, but not of torch.save");
  std::vector<Mapping> rooms;
  return Gather(Next(in, rooms), storages);
}

}  // namespace fsl
