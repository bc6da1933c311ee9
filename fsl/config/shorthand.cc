#include "fsl/config/shorthand.h"

#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "fsl/config/fields.h"
#include "fsl/proto/options.pb.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"

namespace fsl {
namespace {

namespace pb = google::protobuf;
using pb::io::Tokenizer;

// Null if `type` is, or has none.
const pb::FieldDescriptor* FieldNamed(const pb::Descriptor* type,
                                      const std::string& name) {
  if (type == nullptr) return nullptr;
  if (const pb::FieldDescriptor* own = type->FindFieldByName(name)) return own;
  for (const pb::FieldDescriptor* field : FieldsOf(*type)) {
    if (field->name() == name) return field;
  }
  return nullptr;
}

// From a field's name to the end of its value or block.
std::string TakeField(Tokenizer& tokens) {
  std::string text = tokens.current().text;
  for (int depth = 0; tokens.Next();) {
    const std::string& token = tokens.current().text;
    absl::StrAppend(&text, " ", token);
    depth += token == "{" ? 1 : token == "}" ? -1 : 0;
    if (depth == 0 && token != ":" && token != "-") break;
  }
  return text;
}

}  // namespace

std::string ExpandShorthand(std::string_view text, const pb::Descriptor& root,
                            pb::io::ErrorCollector& errors,
                            bool keeps_foreign) {
  pb::io::ArrayInputStream input(text.data(), static_cast<int>(text.size()));
  Tokenizer tokens(&input, &errors);
  tokens.set_comment_style(Tokenizer::SH_COMMENT_STYLE);
  tokens.set_allow_f_after_float(true);

  std::string out;
  // Each open block's type, and the field that was named last in it.
  std::vector<std::pair<const pb::Descriptor*, const pb::FieldDescriptor*>>
      blocks = {{&root, nullptr}};
  for (int line = 0; tokens.Next();) {
    auto& [type, field] = blocks.back();
    std::string token = tokens.current().text;
    const std::string& before = tokens.previous().text;
    const bool is_word = tokens.current().type == Tokenizer::TYPE_IDENTIFIER;
    for (; line < tokens.current().line; ++line) out += '\n';
    if (token == "{" || token == "<") {
      blocks.emplace_back(field != nullptr ? field->message_type() : nullptr,
                          nullptr);
    } else if (token == "}" || token == ">") {
      if (blocks.size() > 1) blocks.pop_back();
    } else if (!is_word || before == ":" || before == "-") {
      if (is_word && field != nullptr && field->options().GetExtension(bare))
        token = "\"" + token + "\"";
    } else if (field = FieldNamed(type, token); field != nullptr) {
      if (token == "foreign" && !keeps_foreign)
        errors.RecordError(line, 0, "\"foreign\" is not a setting");
      if (field->is_extension())
        token = absl::StrCat("[", field->full_name(), "]");
    } else if (keeps_foreign && type != nullptr &&
               type->extension_range_count() > 0) {
      token = "foreign: \"" + absl::CEscape(TakeField(tokens)) + "\"";
    }
    absl::StrAppend(&out, token, " ");
  }
  return out;
}

}  // namespace fsl
