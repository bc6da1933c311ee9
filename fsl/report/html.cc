#include "fsl/report/html.h"

#include "absl/functional/overload.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"

namespace fsl {
namespace {

constexpr size_t kCharactersAcross = 106;

std::string Element(std::string_view tag, std::string_view html) {
  return absl::StrCat("<", tag, ">", html, "</", tag, ">");
}

// With a `header`, each entry names its column, for when a narrow screen stacks
// them.
std::string HtmlRow(const Line& line, std::string_view tag,
                    const Line* header = nullptr) {
  std::string html =
      line[0].text.starts_with(kDetail) ? "<tr class=detail>" : "<tr>";
  for (size_t i = 0; i < line.size(); ++i) {
    const auto& [text, mark, anchor] = line[i];
    const std::string content =
        anchor.empty() ? EscapeHtml(text)
                       : absl::StrFormat("<a href=\"#%s\">%s</a>",
                                         EscapeHtml(anchor), EscapeHtml(text));
    absl::StrAppendFormat(
        &html, "<%s%s class=%s>%s</%s>", tag,
        header != nullptr ? " title=\"" + EscapeHtml((*header)[i].text) + "\""
                          : "",
        Name(text.empty() ? Mark::kPlain : mark), content, tag);
  }
  return html + "</tr>\n";
}

std::string HtmlTable(const Tabular& table) {
  std::string html = Element("thead", HtmlRow(table.header, "th"));
  for (const auto& [title, lines] : table.sections) {
    std::string body;
    if (!title.empty()) {
      body = absl::StrFormat("<tr><th colspan=%d>%s</th></tr>\n",
                             table.header.size(), EscapeHtml(title));
    }
    for (const Line& line : lines)
      body += HtmlRow(line, "td", table.of_words ? &table.header : nullptr);
    html += Element("tbody", body);
  }
  return absl::StrCat("<div class=scroll><table",
                      table.of_words ? " class=words>" : ">", html,
                      "</table></div>");
}

}  // namespace

std::string EscapeHtml(std::string_view text) {
  return absl::StrReplaceAll(text, {{"&", "&amp;"},
                                    {"<", "&lt;"},
                                    {">", "&gt;"},
                                    {"\"", "&quot;"},
                                    {"'", "&#39;"}});
}

std::string Html(const Document& document) {
  const absl::Overload render{
      [](const Heading& heading) {
        return Element(absl::StrCat("h", heading.level),
                       EscapeHtml(heading.text));
      },
      [](const Paragraph& paragraph) {
        return Element("p", EscapeHtml(paragraph.text));
      },
      [](const Note& note) {
        std::string html;
        for (const Span& span : Spans(note)) {
          std::string part = EscapeHtml(span.text);
          if (span.code) part = Element("code", part);
          html += span.bold ? Element("strong", part) : part;
        }
        return Element("p", html);
      },
      [](const Items& list) {
        std::string html;
        for (const std::string& item : list.items)
          html += Element("li", EscapeHtml(item));
        return Element("ul", html);
      },
      [](const Code& code) { return Element("pre", EscapeHtml(code.text)); },
      [](const Tabular& table) {
        std::string html;
        for (const Tabular& page : Pages(table, kCharactersAcross))
          html += HtmlTable(page);
        return html;
      }};
  std::string html;
  for (const Block& block : document) html += std::visit(render, block) + "\n";
  return html;
}

}  // namespace fsl
