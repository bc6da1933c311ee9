#include "fsl/report/markdown.h"

#include <algorithm>

#include "absl/functional/overload.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

namespace fsl {
namespace {

// A control character would be a command to the terminal.
std::string Printable(char c) {
  if (c == '\t' || !absl::ascii_iscntrl(c)) return {c};
  return absl::StrFormat("\\x%02x", c);
}

bool IsMarkup(char before, char c, char after) {
  switch (c) {
    case '\\':
    case '`':
    case '|':
      return true;
    case '*':
    case '~':
      return before != ' ' || after != ' ';
    case '_':
      return !absl::ascii_isalnum(before) || !absl::ascii_isalnum(after);
    case '<':
    case '&':
      return after != ' ';
    case ']':
      return after == '(' || after == ':';
    default:
      return false;
  }
}

// Whether a line that began with this word would begin a list, a heading or a
// quotation.
bool StartsBlock(std::string_view word) {
  return word.find_first_not_of("-+*#=~") == std::string_view::npos ||
         word.starts_with('>') || word == "1." || word == "1)";
}

std::vector<size_t> ColumnWidths(const Grid& grid) {
  std::vector<size_t> widths(grid.front().size(), 1);
  for (const std::vector<std::string>& row : grid) {
    for (size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], Width(EscapeMarkdown(row[i])));
    }
  }
  return widths;
}

std::string Padded(const Grid& grid, std::span<const size_t> widths) {
  std::string table;
  for (const std::vector<std::string>& row : grid) {
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string cell = EscapeMarkdown(row[i]);
      absl::StrAppend(&table, "| ", cell,
                      std::string(widths[i] - Width(cell) + 1, ' '));
    }
    table += "|\n";
    if (&row != &grid.front()) continue;
    for (const size_t width : widths) {
      absl::StrAppend(&table, "|", std::string(width + 2, '-'));
    }
    table += "|\n";
  }
  return table;
}

Grid GridOf(const Line& header, std::span<const Tabular::Section> sections) {
  Grid grid;
  const auto add = [&](const Line& line) {
    grid.emplace_back();
    for (const Entry& entry : line) grid.back().push_back(entry.text);
  };
  add(header);
  for (const Tabular::Section& section : sections)
    std::ranges::for_each(section.lines, add);
  return grid;
}

std::string Sections(const Tabular& table) {
  // A little wider than text, so that Table 1 keeps both shots side by side.
  const std::vector<Tabular> pages = Pages(table, kPageWidth + 6);
  std::vector<std::string> parts;
  for (size_t i = 0; i < table.sections.size(); ++i) {
    if (!table.sections[i].title.empty())
      parts.push_back(std::string(table.level, '#') + " " +
                      EscapeMarkdown(table.sections[i].title) + "\n");
    for (const Tabular& page : pages) {
      parts.push_back(Padded(GridOf(page.header, {&page.sections[i], 1}),
                             ColumnWidths(GridOf(page.header, page.sections))));
    }
  }
  return absl::StrJoin(parts, "\n");
}

}  // namespace

std::string EscapeMarkdown(std::string_view text) {
  std::string escaped;
  for (size_t i = 0; i < text.size(); ++i) {
    const char before = i > 0 ? text[i - 1] : '\0';
    const char after = i + 1 < text.size() ? text[i + 1] : '\0';
    if (IsMarkup(before, text[i], after)) escaped += '\\';
    escaped += text[i] == '\n' ? "<br>" : Printable(text[i]);
  }
  return escaped;
}

std::string Wrap(std::string_view markdown, std::string_view lead) {
  std::vector<std::string> pieces;  // with a possible break before each
  for (const std::string_view word :
       absl::StrSplit(markdown, ' ', absl::SkipEmpty())) {
    if (!pieces.empty() && StartsBlock(word)) {
      absl::StrAppend(&pieces.back(), " ", word);
    } else {
      pieces.emplace_back(word);
    }
  }
  if (pieces.empty()) return "\n";
  std::string text;
  std::string line = absl::StrCat(lead, pieces.front());
  for (const std::string& piece : std::span(pieces).subspan(1)) {
    if (Width(line) + 1 + Width(piece) <= kPageWidth) {
      absl::StrAppend(&line, " ", piece);
    } else {
      absl::StrAppend(&text, line, "\n");
      line = std::string(Width(lead), ' ') + piece;
    }
  }
  return absl::StrCat(text, line, "\n");
}

std::string CodeBlock(std::string_view text, bool wraps) {
  constexpr std::string_view kIndent = "    ";
  std::string block;
  for (const std::string_view raw :
       absl::StrSplit(absl::StripTrailingAsciiWhitespace(text), '\n')) {
    std::string line;
    for (const char c : raw) line += Printable(c);
    const bool fits = !wraps || kIndent.size() + Width(line) <= kPageWidth;
    block += fits || line.starts_with(' ') ? absl::StrCat(kIndent, line, "\n")
                                           : Wrap(line, kIndent);
  }
  return block;
}

std::string MarkdownTable(const Grid& grid) {
  return Padded(grid, ColumnWidths(grid));
}

std::string Markdown(const Document& document) {
  const absl::Overload render{
      [](const Heading& heading) {
        return absl::StrCat(std::string(heading.level, '#'), " ",
                            EscapeMarkdown(heading.text), "\n");
      },
      [](const Paragraph& paragraph) {
        return Wrap(EscapeMarkdown(paragraph.text));
      },
      [](const Note& note) { return Wrap(note.markdown); },
      [](const Items& list) {
        std::string text;
        for (const std::string& item : list.items)
          text += Wrap(EscapeMarkdown(item), "- ");
        return text;
      },
      [](const Code& code) { return CodeBlock(code.text, code.wraps); },
      [](const Tabular& table) { return Sections(table); }};
  return absl::StrJoin(document, "\n",
                       [&](std::string* out, const Block& block) {
                         *out += std::visit(render, block);
                       });
}

}  // namespace fsl
