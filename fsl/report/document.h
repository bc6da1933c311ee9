// Text and tables, before any format. All strings but a Note are plain text.

#ifndef FSL_REPORT_DOCUMENT_H_
#define FSL_REPORT_DOCUMENT_H_

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"

namespace fsl {

// What an entry is. Its words, or its column's, say so too: a format that has
// styles adds them.
enum class Mark : uint8_t {
  kPlain,
  kMeasured,
  kDemo,
  kImported,
  kPublished,
  kQuoted,
  kFailed,
  kMissing,
  kSupported,
  kContradicted,
  kInconclusive,
  kExcluded
};
// Such as "demo".
std::string_view Name(Mark mark);

struct Entry {
  std::string text;
  Mark mark = Mark::kPlain;
  std::string anchor;  // that it leads to, if any
};
using Line = std::vector<Entry>;

// Starts the first entry of a line that belongs to the one above.
inline constexpr char kDetail[] = "  ↳ ";
// Whether it is such a line, and has nothing to show.
bool IsBlankDetail(const Line& line);

struct Tabular {
  struct Section {
    std::string title;
    std::vector<Line> lines;
  };
  Line header;
  std::vector<Section> sections;
  // If not 0, the columns after the first may go on in further tables, in
  // groups of this many.
  size_t group = 0;
  int level = 3;          // of the titles, where they become headings
  bool of_words = false;  // and not of figures, so its entries may wrap
};

// `table` as tables that are each at most `width` characters wide, if it can be
// split so.
std::vector<Tabular> Pages(const Tabular& table, size_t width);

struct Heading {
  int level = 2;
  std::string text;
};
struct Paragraph {
  std::string text;
};
// A paragraph with Markdown's `code` and **bold**.
struct Note {
  std::string markdown;
};
struct Items {
  std::vector<std::string> items;
};
struct Code {
  std::string text;
  // Whether long lines may be broken, as a message's may and a command's not.
  bool wraps = true;
};

using Block = std::variant<Heading, Paragraph, Note, Items, Code, Tabular>;
using Document = std::vector<Block>;

// Takes each document of a long piece of work as soon as it is ready.
using Viewer = std::function<void(const Document&)>;

template <typename... Parts>
Paragraph Say(const Parts&... parts) {
  return {absl::StrCat(parts...)};
}

inline void Append(const Document& more, Document& document) {
  document.insert(document.end(), more.begin(), more.end());
}

// A part of a Note.
struct Span {
  std::string text;
  bool code = false, bold = false;
};
std::vector<Span> Spans(const Note& note);

// In UTF-8 characters.
size_t Width(std::string_view text);

}  // namespace fsl

#endif  // FSL_REPORT_DOCUMENT_H_
