// Pickles of Python 2 and 3, protocols 0 to 5. Nothing is imported or called:
// an object is only the name of what would make it, with its arguments.

#ifndef FSL_FORMATS_PICKLE_H_
#define FSL_FORMATS_PICKLE_H_

#include <cstdint>
#include <deque>
#include <span>
#include <string_view>
#include <vector>

#include "fsl/formats/bytes.h"

namespace fsl {

// tieredImageNet's largest has about 11 million.
inline constexpr uint64_t kMaxPickleSteps = 50'000'000;

// The name of an object that the pickle only refers to, by its one item.
inline constexpr std::string_view kPersistent = "persistent id";

struct PyValue {
  enum class Kind : uint8_t {
    kOther,  // such as None, a float or a huge integer
    kInteger,
    kBytes,  // Python 2's str too
    kText,   // UTF-8
    kEscapedText,
    kList,
    kDict,  // keys and values by turns
    kName,  // of a class or function, without its module
    kObject
  };
  using Items = std::vector<const PyValue*>;

  // These two throw if there is none.
  const PyValue& operator[](size_t index) const;
  const PyValue& At(std::string_view key) const;
  // A key may be bytes or text.
  const PyValue* Find(std::string_view key) const;

  Kind kind = Kind::kOther;
  int64_t number = 0;
  std::string_view bytes;
  Items items;
  const PyValue* state = nullptr;  // that __setstate__ would get
};

class Pickle {
 public:
  // Reads the first pickle of `bytes`. `room` is as long, and takes the strings
  // that must be decoded. The values point into both.
  Pickle(std::string_view bytes, std::span<char> room);
  // A copy would point into the original.
  Pickle(Pickle&&) noexcept = default;

  const PyValue& root() const { return *root_; }
  const std::deque<PyValue>& values() const { return values_; }
  size_t size() const { return size_; }  // in bytes

 private:
  std::deque<PyValue> values_;
  const PyValue* root_;
  size_t size_;
};

}  // namespace fsl

#endif  // FSL_FORMATS_PICKLE_H_
