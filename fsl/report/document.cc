#include "fsl/report/document.h"

#include <algorithm>

namespace fsl {
namespace {

// Keeps the first entry and those in [begin, end).
void Slice(size_t begin, size_t end, Line& line) {
  line.erase(line.begin() + end, line.end());
  line.erase(line.begin() + 1, line.begin() + begin);
}

// With each column's padding and rule.
std::vector<size_t> Widths(const Tabular& table) {
  std::vector<size_t> widths(table.header.size());
  const auto widen = [&](const Line& line) {
    for (size_t i = 0; i < line.size(); ++i)
      widths[i] = std::max(widths[i], Width(line[i].text) + 3);
  };
  widen(table.header);
  for (const Tabular::Section& section : table.sections)
    std::ranges::for_each(section.lines, widen);
  return widths;
}

}  // namespace

bool IsBlankDetail(const Line& line) {
  return line.front().text.starts_with(kDetail) &&
         std::all_of(line.begin() + 1, line.end(),
                     [](const Entry& entry) { return entry.text.empty(); });
}

std::string_view Name(Mark mark) {
  constexpr std::string_view kNames[] = {
      "plain",     "measured",     "demo",         "imported",
      "published", "quoted",       "failed",       "missing",
      "supported", "contradicted", "inconclusive", "excluded"};
  return kNames[static_cast<int>(mark)];
}

std::vector<Tabular> Pages(const Tabular& table, size_t width) {
  if (table.group == 0) return {table};
  const std::vector<size_t> widths = Widths(table);
  std::vector<Tabular> pages;
  for (size_t begin = 1, end = 1; begin < widths.size(); begin = end) {
    for (size_t used = widths[0] + 1; end < widths.size(); end += table.group) {
      for (size_t i = 0; i < table.group; ++i) used += widths[end + i];
      if (used > width && end > begin) break;
    }
    Tabular& page = pages.emplace_back(table);
    Slice(begin, end, page.header);
    for (Tabular::Section& section : page.sections) {
      for (Line& line : section.lines) Slice(begin, end, line);
      std::erase_if(section.lines, IsBlankDetail);
    }
  }
  return pages;
}

std::vector<Span> Spans(const Note& note) {
  std::vector<Span> spans(1);
  for (std::string_view rest = note.markdown; !rest.empty();) {
    const bool code = spans.back().code, bold = spans.back().bold;
    if (rest.starts_with('`')) {
      spans.push_back({"", !code, bold});
    } else if (rest.starts_with("**") && !code) {
      spans.push_back({"", code, !bold});
      rest.remove_prefix(1);
    } else {
      spans.back().text += rest.front();
    }
    rest.remove_prefix(1);
  }
  return spans;
}

size_t Width(std::string_view text) {
  return std::ranges::count_if(text, [](char c) { return (c & 0xc0) != 0x80; });
}

}  // namespace fsl
