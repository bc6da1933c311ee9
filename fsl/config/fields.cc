#include "fsl/config/fields.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <functional>

#include "absl/algorithm/container.h"
#include "absl/strings/str_split.h"
#include "fsl/base/status.h"
#include "fsl/config/text.h"
#include "fsl/config/unhashed.h"
#include "fsl/proto/options.pb.h"
#include "google/protobuf/text_format.h"

namespace fsl {
namespace {

using google::protobuf::Message;
using Field = google::protobuf::FieldDescriptor;

std::vector<const Field*> FieldsSetIn(const Message& message) {
  std::vector<const Field*> fields;
  message.GetReflection()->ListFields(message, &fields);
  return fields;
}

// One scalar of a config: a field, or an element of a list.
struct Leaf {
  bool IsNumber() const {
    return field->cpp_type() == Field::CPPTYPE_DOUBLE ||
           field->cpp_type() == Field::CPPTYPE_INT32;
  }
  double Number() const {
    const auto& r = *owner->GetReflection();
    if (field->cpp_type() == Field::CPPTYPE_INT32) {
      return index < 0 ? r.GetInt32(*owner, field)
                       : r.GetRepeatedInt32(*owner, field, index);
    }
    return index < 0 ? r.GetDouble(*owner, field)
                     : r.GetRepeatedDouble(*owner, field, index);
  }
  std::string Text() const {
    // The shortest exact form, which no library version changes.
    if (field->cpp_type() == Field::CPPTYPE_DOUBLE)
      return std::format("{}", Number());
    if (field->options().GetExtension(bare))
      return owner->GetReflection()->GetString(*owner, field);
    std::string text;
    google::protobuf::TextFormat::PrintFieldValueToString(*owner, field, index,
                                                          &text);
    return text;
  }

  std::string path;
  const Message* owner;
  const Field* field;
  int index = -1;
};

std::vector<Leaf> Leaves(const Message& message,
                         const std::string& prefix = "") {
  const auto& reflection = *message.GetReflection();
  std::vector<Leaf> leaves;
  for (const Field* field : FieldsSetIn(message)) {
    const std::string path = absl::StrCat(prefix, field->name());
    if (field->message_type() != nullptr) {
      absl::c_move(Leaves(reflection.GetMessage(message, field), path + "."),
                   std::back_inserter(leaves));
    } else if (field->is_repeated()) {
      for (int i = 0; i < reflection.FieldSize(message, field); ++i) {
        leaves.push_back({absl::StrCat(path, "[", i, "]"), &message, field, i});
      }
    } else {
      leaves.push_back({path, &message, field});
    }
  }
  return leaves;
}

bool Applies(const Message& message, const Field& field) {
  if (!field.options().HasExtension(only_for)) return true;
  const Field* kind = message.GetDescriptor()->FindFieldByName("kind");
  return absl::c_linear_search(
      absl::StrSplit(field.options().GetExtension(only_for), ' '),
      Leaf{"", &message, kind}.Text());
}

void ClearListsSetIn(const Message& from, Message& to) {
  for (const Field* field : FieldsSetIn(from)) {
    if (field->is_repeated()) {
      to.GetReflection()->ClearField(&to, field);
    } else if (field->message_type() != nullptr) {
      ClearListsSetIn(from.GetReflection()->GetMessage(from, field),
                      *to.GetReflection()->MutableMessage(&to, field));
    }
  }
}

// What `leaf` must be, or nothing if it is.
std::string BrokenBound(const Leaf& leaf) {
  const double value = leaf.Number();
  std::string broken = std::isfinite(value) ? "" : "a finite number";
  const auto check = [&](const auto& option, auto holds, const char* words) {
    const double bound = leaf.field->options().GetExtension(option);
    if (leaf.field->options().HasExtension(option) && !holds(value, bound)) {
      broken = absl::StrCat(words, bound);
    }
  };
  check(at_most, std::less_equal(), "at most ");
  check(below, std::less(), "below ");
  check(at_least, std::greater_equal(), "at least ");
  check(above, std::greater(), "above ");
  return broken;
}

// Sets each absent field whose default is not its unhashed value, within the
// sections that are present.
void SetAbsentToUnhashed(Message& config) {
  const auto& reflection = *config.GetReflection();
  for (const Field* field : FieldsOf(*config.GetDescriptor())) {
    if (field->is_repeated() || !Applies(config, *field)) continue;
    const bool present = reflection.HasField(config, field);
    if (field->message_type() != nullptr) {
      if (present)
        SetAbsentToUnhashed(*reflection.MutableMessage(&config, field));
    } else if (!present && field->cpp_type() != Field::CPPTYPE_STRING &&
               Leaf{"", &config, field}.Text() != UnhashedValue(*field)) {
      (void)google::protobuf::TextFormat::ParseFieldValueFromString(
          UnhashedValue(*field), field, &config);
    }
  }
}

}  // namespace

std::vector<const Field*> FieldsOf(const google::protobuf::Descriptor& type) {
  std::vector<const Field*> fields;
  if (type.extension_range_count() > 0)
    type.file()->pool()->FindAllExtensions(&type, &fields);
  for (int i = 0; i < type.field_count(); ++i) fields.push_back(type.field(i));
  std::ranges::sort(fields, {}, &Field::number);
  return fields;
}

void Override(const Message& from, Message& to) {
  ClearListsSetIn(from, to);
  to.MergeFrom(from);
}

void Complete(Message& config) {
  const auto& reflection = *config.GetReflection();
  for (const Field* field : FieldsOf(*config.GetDescriptor())) {
    if (!Applies(config, *field)) {
      reflection.ClearField(&config, field);
    } else if (field->message_type() != nullptr) {
      Complete(*reflection.MutableMessage(&config, field));
    } else if (field->options().GetExtension(bare)) {
      reflection.SetString(&config, field, reflection.GetString(config, field));
    } else if (!field->is_repeated() && !reflection.HasField(config, field)) {
      (void)google::protobuf::TextFormat::ParseFieldValueFromString(
          Leaf{"", &config, field}.Text(), field, &config);
    }
  }
}

void ClearInert(Message& config) {
  const auto is_zero = [&](absl::string_view name) {
    return Leaf{"", &config, config.GetDescriptor()->FindFieldByName(name)}
               .Number() == 0;
  };
  std::vector<const Field*> inert;
  for (const Field* field : FieldsSetIn(config)) {
    if (field->message_type() != nullptr) {
      ClearInert(*config.GetReflection()->MutableMessage(&config, field));
    } else if (absl::c_any_of(
                   absl::StrSplit(field->options().GetExtension(needs), ' ',
                                  absl::SkipEmpty()),
                   is_zero)) {
      inert.push_back(field);
    }
  }
  for (const Field* field : inert)
    config.GetReflection()->ClearField(&config, field);
}

absl::Status CheckBounds(const Message& config) {
  for (const Leaf& leaf : Leaves(config)) {
    if (!leaf.IsNumber()) continue;
    if (const std::string bound = BrokenBound(leaf); !bound.empty()) {
      return InputError(leaf.path, " is ", leaf.Text(), ", and must be ", bound,
                        ".");
    }
  }
  return absl::OkStatus();
}

std::map<std::string, std::string> SetFields(const Message& config) {
  std::map<std::string, std::string> fields;
  for (const Leaf& leaf : Leaves(config)) fields[leaf.path] = leaf.Text();
  return fields;
}

std::string Canonical(const Message& config) {
  std::string form;
  for (const Leaf& leaf : Leaves(config)) {
    if (leaf.index >= 0 || leaf.Text() != UnhashedValue(*leaf.field)) {
      absl::StrAppend(&form, leaf.path, "=", leaf.Text(), "\n");
    }
  }
  return form;
}

void ParseStored(const std::string& text, Message& config) {
  ParseStoredText(text, config);
  SetAbsentToUnhashed(config);
}

}  // namespace fsl
