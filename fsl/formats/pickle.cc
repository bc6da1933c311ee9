#include "fsl/formats/pickle.h"

#include <charconv>
#include <utility>

#include "absl/strings/str_cat.h"
#include "fsl/formats/python_text.h"

namespace fsl {
namespace {

using Kind = PyValue::Kind;

// Python's unpickler, but for building inert values in place of objects.
class Machine {
 public:
  Machine(std::string_view bytes, std::span<char> room,
          std::deque<PyValue>& values)
      : start_(bytes.data()), in_{bytes}, room_(room), values_(values) {}

  const PyValue* Run() {
    for (char code = in_.Take(1)[0]; code != '.'; code = in_.Take(1)[0]) {
      if (++steps_ > kMaxPickleSteps)
        throw FormatError(absl::StrCat("passes the limit of ", kMaxPickleSteps,
                                       " pickle instructions"));
      if (!Scalar(code) && !Container(code) && !Object(code) &&
          !Bookkeeping(code))
        throw FormatError("is no pickle, or is damaged");
    }
    return Pop();
  }
  size_t used() const { return in_.rest.data() - start_; }

 private:
  bool Scalar(char code) {
    switch (code) {
      case 'N':
        Push({});
        break;
      case '\x88':
        PushInteger(1);
        break;
      case '\x89':
        PushInteger(0);
        break;
      case 'K':
        PushInteger(in_.Number<uint8_t>());
        break;
      case 'M':
        PushInteger(in_.Number<uint16_t>());
        break;
      case 'J':
        PushInteger(in_.Number<int32_t>());
        break;
      case 'I':
      case 'L':
        PushInteger(Decimal());
        break;
      case '\x8a':
        PushLong(Sized<uint8_t>());
        break;
      case '\x8b':
        PushLong(Sized<uint32_t>());
        break;
      case 'F':
        Push({Kind::kOther, 0, in_.Line()});
        break;
      case 'G':
        Push({Kind::kOther, 0, in_.Take(8)});
        break;
      case 'S':
        PushEscaped(in_.Line());
        break;
      case 'U':
      case 'C':
        Push({Kind::kBytes, 0, Sized<uint8_t>()});
        break;
      case 'T':
      case 'B':
        Push({Kind::kBytes, 0, Sized<uint32_t>()});
        break;
      case '\x8e':
      case '\x96':
        Push({Kind::kBytes, 0, Sized<uint64_t>()});
        break;
      case 'V':
        Push({Kind::kEscapedText, 0, in_.Line()});
        break;
      case '\x8c':
        Push({Kind::kText, 0, Sized<uint8_t>()});
        break;
      case 'X':
        Push({Kind::kText, 0, Sized<uint32_t>()});
        break;
      case '\x8d':
        Push({Kind::kText, 0, Sized<uint64_t>()});
        break;
      default:
        return false;
    }
    return true;
  }

  // Tuples and sets are lists.
  bool Container(char code) {
    switch (code) {
      case ')':
      case ']':
      case '\x8f':
        Push({Kind::kList});
        break;
      case '}':
        Push({Kind::kDict});
        break;
      case 't':
      case 'l':
      case '\x91':
        Push({Kind::kList, 0, {}, Marked()});
        break;
      case 'd':
        Push({Kind::kDict, 0, {}, Marked()});
        break;
      case '\x85':
      case '\x86':
      case '\x87':
        Push({Kind::kList, 0, {}, Last(code - '\x84')});
        break;
      case 'a':
        Extend(Last(1));
        break;
      case 's':
        Extend(Last(2));
        break;
      case 'e':
      case 'u':
      case '\x90':
        Extend(Marked());
        break;
      default:
        return false;
    }
    return true;
  }

  bool Object(char code) {
    switch (code) {
      case 'c':
      case 'i': {
        in_.Line();  // the module, which libraries rename
        Push({Kind::kName, 0, in_.Line()});
        if (code == 'c') break;
        const PyValue& name = *Pop();
        Call(name, Marked());
        break;
      }
      case '\x93':
        Push({Kind::kName, 0, Last(2)[1]->bytes});
        break;
      case 'R':
      case '\x81':
      case '\x92': {
        const PyValue::Items parts = Last(code == '\x92' ? 3 : 2);
        Call(*parts[0], parts[1]->items);
        break;
      }
      case 'o':
        Push({Kind::kObject, 0, {}, Marked()});
        break;
      case 'b': {
        const PyValue* state = Pop();
        Top().state = state;
        break;
      }
      case 'Q':
        Push({Kind::kObject, 0, kPersistent, Last(1)});
        break;
      default:
        return false;
    }
    return true;
  }

  bool Bookkeeping(char code) {
    switch (code) {
      case '\x80':
        in_.Take(1);
        break;  // the protocol
      case '\x95':
        in_.Take(8);
        break;  // a frame's length
      case '(':
        marks_.push_back(stack_.size());
        break;
      case '0':
        Pop();
        break;
      case '1':
        Marked();
        break;
      case '2':
        stack_.push_back(&Top());
        break;
      case 'p':
        Remember(Decimal());
        break;
      case 'q':
        Remember(in_.Number<uint8_t>());
        break;
      case 'r':
        Remember(in_.Number<uint32_t>());
        break;
      case '\x94':
        Remember(memo_.size());
        break;
      case 'g':
        Recall(Decimal());
        break;
      case 'h':
        Recall(in_.Number<uint8_t>());
        break;
      case 'j':
        Recall(in_.Number<uint32_t>());
        break;
      default:
        return false;
    }
    return true;
  }

  void Call(const PyValue& function, const PyValue::Items& arguments) {
    steps_ += arguments.size();
    if (function.bytes == "encode" && !arguments.empty()) {
      // How Python 3 writes bytes for Python 2: as Latin-1 text.
      const PyValue& text = *arguments[0];
      steps_ += text.bytes.size() / 4096;
      Push({Kind::kBytes, 0, Latin1(text, RoomFor(text.bytes))});
    } else if (function.bytes == "OrderedDict" ||
               function.bytes == "defaultdict") {
      Push({Kind::kDict});
      if (arguments.empty()) return;
      for (const PyValue* pair : arguments[0]->items) Extend(pair->items);
    } else {
      Push({Kind::kObject, 0, function.bytes, arguments});
    }
  }

  // Decoded text is no longer than its source, so it goes to the same place in
  // the room.
  char* RoomFor(std::string_view text) {
    if (text.empty()) return nullptr;
    const auto offset = reinterpret_cast<uintptr_t>(text.data()) -
                        reinterpret_cast<uintptr_t>(start_);
    Require(offset < used());
    return room_.data() + offset;
  }

  template <typename Length>
  std::string_view Sized() {
    return in_.Take(in_.Number<Length>());
  }
  int64_t Decimal() {
    const std::string_view line = in_.Line();
    int64_t number = 0;
    std::from_chars(line.data(), line.data() + line.size(), number);
    return number;
  }

  void Push(PyValue value) {
    stack_.push_back(&values_.emplace_back(std::move(value)));
  }
  void PushInteger(int64_t number) { Push({Kind::kInteger, number}); }
  void PushLong(std::string_view digits) {
    if (digits.size() > sizeof(int64_t)) return Push({Kind::kOther, 0, digits});
    int64_t number = !digits.empty() && (digits.back() & 0x80) != 0 ? -1 : 0;
    digits.copy(reinterpret_cast<char*>(&number), digits.size());
    PushInteger(number);
  }
  void PushEscaped(std::string_view quoted) {
    Require(quoted.size() >= 2);
    Push({Kind::kBytes, 0,
          Unescape(quoted.substr(1, quoted.size() - 2), RoomFor(quoted))});
  }

  PyValue& Top() {
    Require(!stack_.empty());
    return *stack_.back();
  }
  const PyValue* Pop() { return Last(1)[0]; }
  PyValue::Items Last(size_t count) {
    Require(count <= stack_.size());
    PyValue::Items items(stack_.end() - count, stack_.end());
    stack_.resize(stack_.size() - count);
    return items;
  }
  PyValue::Items Marked() {
    Require(!marks_.empty());
    const size_t mark = marks_.back();
    marks_.pop_back();
    return Last(stack_.size() - mark);
  }
  void Extend(const PyValue::Items& more) {
    steps_ += 1 + more.size();
    Require(steps_ <= kMaxPickleSteps);
    Top().items.insert(Top().items.end(), more.begin(), more.end());
  }

  // Picklers number what they remember upwards, from 0 or 1.
  void Remember(uint64_t index) {
    Require(index <= steps_);
    if (index >= memo_.size()) memo_.resize(index + 1);
    memo_[index] = &Top();
  }
  void Recall(uint64_t index) {
    Require(index < memo_.size() && memo_[index] != nullptr);
    stack_.push_back(memo_[index]);
  }

  const char* start_;
  Reader in_;
  std::span<char> room_;
  std::deque<PyValue>& values_;
  std::vector<PyValue*> stack_, memo_;
  std::vector<size_t> marks_;
  uint64_t steps_ = 0;
};

}  // namespace

const PyValue& PyValue::operator[](size_t index) const {
  Require(index < items.size());
  return *items[index];
}

const PyValue* PyValue::Find(std::string_view key) const {
  for (size_t i = 0; kind == Kind::kDict && i + 1 < items.size(); i += 2) {
    if (items[i]->bytes == key) return items[i + 1];
  }
  return nullptr;
}

const PyValue& PyValue::At(std::string_view key) const {
  if (const PyValue* value = Find(key)) return *value;
  throw FormatError(absl::StrCat("has no entry \"", key, "\""));
}

Pickle::Pickle(std::string_view bytes, std::span<char> room) {
  Machine machine(bytes, room, values_);
  root_ = machine.Run();
  size_ = machine.used();
}

}  // namespace fsl
