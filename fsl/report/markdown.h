// Markdown that also reads well as it stands, in a terminal.

#ifndef FSL_REPORT_MARKDOWN_H_
#define FSL_REPORT_MARKDOWN_H_

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fsl/report/document.h"

namespace fsl {

inline constexpr size_t kPageWidth = 100;

// One line that renders as `text`. Escapes only what could be taken for markup,
// so "mini_imagenet" stays as it is.
std::string EscapeMarkdown(std::string_view text);

// Breaks at spaces to fit the page. The first line starts with `lead`, and the
// others with as many spaces.
std::string Wrap(std::string_view markdown, std::string_view lead = "");

// `text` as it is, in an indented block. It wraps no lines
// that start with a space, such as commands.
std::string CodeBlock(std::string_view text, bool wraps = true);

// A table's cells as plain text; the first row is the header.
using Grid = std::vector<std::vector<std::string>>;

// Escapes the cells and pads them.
std::string MarkdownTable(const Grid& grid);

// A table's sections are separate tables, all aligned alike.
std::string Markdown(const Document& document);

}  // namespace fsl

#endif  // FSL_REPORT_MARKDOWN_H_
