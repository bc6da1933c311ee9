#include "fsl/config/text.h"

#include <algorithm>
#include <numeric>
#include <regex>
#include <set>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "fsl/base/files.h"
#include "fsl/base/status.h"
#include "fsl/config/fields.h"
#include "fsl/config/shorthand.h"
#include "fsl/proto/options.pb.h"
#include "google/protobuf/text_format.h"

namespace fsl {
namespace {

namespace pb = google::protobuf;

constexpr uint64_t kMaxFileBytes = 4 << 20;
constexpr size_t kMaxComplaint = 300;

struct FirstError : pb::io::ErrorCollector {
  void RecordError(int at, pb::io::ColumnNumber /*column*/,
                   absl::string_view what) override {
    if (!text.empty()) return;
    line = at + 1;
    text = what.substr(0, kMaxComplaint);
  }

  int line = 0;
  std::string text;
};

int EditDistance(const std::string& a, const std::string& b) {
  std::vector<int> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    int diagonal = row[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const int replace = diagonal + (letter == b[j] ? 0 : 1);
      diagonal = row[j + 1];
      row[j + 1] = std::min({replace, row[j] + 1, row[j + 1] + 1});
    }
  }
  return row.back();
}

// Adds a line with the values of each enumerated field called `name`.
void ListValues(const pb::Descriptor& type, const std::string& prefix,
                const std::string& name, std::string& lines) {
  for (const pb::FieldDescriptor* each : FieldsOf(type)) {
    const pb::FieldDescriptor& field = *each;
    const std::string path = absl::StrCat(prefix, field.name());
    if (field.message_type() != nullptr) {
      ListValues(*field.message_type(), path + ".", name, lines);
    } else if (field.enum_type() != nullptr && field.name() == name) {
      absl::StrAppend(&lines, "\n  ", path, ":");
      for (int j = 0; j < field.enum_type()->value_count(); ++j) {
        absl::StrAppend(&lines, " ", field.enum_type()->value(j)->name());
      }
    }
  }
}

std::string Nearest(const std::set<std::string>& names,
                    const std::string& typed) {
  return *std::ranges::min_element(names, {}, [&](const std::string& name) {
    return EditDistance(absl::AsciiStrToLower(name),
                        absl::AsciiStrToLower(typed));
  });
}

std::string Remedy(const std::string& complaint, const pb::Descriptor& root) {
  std::smatch match;
  if (std::regex_search(
          complaint, match,
          std::regex(R"re(type "(.*)" has no field named "(.*)")re"))) {
    const pb::Descriptor& type =
        *root.file()->pool()->FindMessageTypeByName(match.str(1));
    std::set<std::string> names;
    for (const pb::FieldDescriptor* field : FieldsOf(type))
      names.emplace(field->name());
    names.erase("foreign");
    return absl::StrCat("Did you mean \"", Nearest(names, match.str(2)),
                        "\"? Its fields are ", absl::StrJoin(names, ", "), ".");
  }
  if (std::regex_search(
          complaint, match,
          std::regex(R"re(value of "(.*)" for field "(.*)")re"))) {
    std::string lines;
    ListValues(root, "", match.str(2), lines);
    if (!lines.empty()) return "The values are:" + lines;
  }
  return "Write Protobuf text, such as: train { steps: 100 }";
}

class ShorthandPrinter : public pb::TextFormat::FastFieldValuePrinter {
 public:
  using Out = pb::TextFormat::BaseTextGenerator;
  using FastFieldValuePrinter::PrintFieldName;

  explicit ShorthandPrinter(bool utf8) : utf8_(utf8) {}

  void PrintFieldName(const pb::Message& /*message*/,
                      const pb::Reflection* /*reflection*/,
                      const pb::FieldDescriptor* field,
                      Out* out) const override {
    bare_ = field->options().GetExtension(bare);
    out->PrintString(field->name());
  }
  void PrintString(const std::string& value, Out* out) const override {
    const std::string text =
        utf8_ ? absl::Utf8SafeCEscape(value) : absl::CEscape(value);
    out->PrintString(bare_ && IsWord(value) ? value : "\"" + text + "\"");
  }

 private:
  static bool IsWord(const std::string& text) {
    return pb::io::Tokenizer::IsIdentifier(text);
  }

  bool utf8_;
  mutable bool bare_ = false;
};

std::string Printed(const pb::Message& message, bool one_line, bool utf8) {
  pb::TextFormat::Printer printer;
  printer.SetSingleLineMode(one_line);
  printer.SetDefaultFieldValuePrinter(new ShorthandPrinter(utf8));
  std::string text;
  (void)printer.PrintToString(message, &text);
  return text;
}

}  // namespace

absl::Status ParseText(const std::string& text, const std::string& source,
                       pb::Message& message) {
  FirstError error;
  pb::TextFormat::Parser parser;
  parser.RecordErrorsTo(&error);
  const std::string expanded = ExpandShorthand(
      absl::StripPrefix(text, "\xEF\xBB\xBF"), *message.GetDescriptor(), error);
  if (error.text.empty() && parser.ParseFromString(expanded, &message)) {
    return absl::OkStatus();
  }
  return InputError(source, ", line ", error.line, ": ",
                    absl::StripSuffix(error.text, "."), ". ",
                    Remedy(error.text, *message.GetDescriptor()));
}

absl::Status ParseTextFile(const std::filesystem::path& path,
                           pb::Message& message) {
  FSL_ASSIGN_OR_RETURN(const std::string text, ReadFile(path, kMaxFileBytes));
  return ParseText(text, path.string(), message);
}

absl::Status ParseSetting(const std::string& field, std::string value,
                          const std::string& source,
                          google::protobuf::Message& message) {
  const std::vector<std::string> path = absl::StrSplit(field, '.');
  const bool is_text = path.back() == "dataset" || path.back() == "weights";
  if (is_text && value.find_first_of("\"'") != 0)
    value = "\"" + absl::CEscape(value) + "\"";
  return ParseText(absl::StrJoin(path, " { ") + ": " + value +
                       std::string(path.size() - 1, '}'),
                   source, message);
}

bool ParseStoredText(const std::string& text, pb::Message& message) {
  FirstError error;
  pb::TextFormat::Parser parser;
  parser.AllowUnknownField(true);
  parser.RecordErrorsTo(&error);
  return parser.ParseFromString(ExpandShorthand(text, *message.GetDescriptor(),
                                                error, /*keeps_foreign=*/true),
                                &message);
}

std::string ToText(const pb::Message& message, bool utf8) {
  return Printed(message, /*one_line=*/false, utf8);
}

std::string ToOneLine(const pb::Message& message) {
  return std::string(
      absl::StripTrailingAsciiWhitespace(Printed(message, true, false)));
}

}  // namespace fsl
