#include "fsl/report/html.h"

#include "absl/functional/overload.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"

namespace fsl {
namespace {

std::string Element(std::string_view tag, std::string_view html) {
  return absl::StrCat("<", tag, ">", html, "</", tag, ">");
}

std::string HtmlRow(const Line& line, std::string_view tag) {
  std::string html =
      line[0].text.starts_with(kDetail) ? "<tr class=detail>" : "<tr>";
  for (const auto& [text, mark, anchor] : line) {
    const std::string content =
        anchor.empty() ? EscapeHtml(text)
                       : absl::StrFormat("<a href=\"#%s\">%s</a>",
                                         EscapeHtml(anchor), EscapeHtml(text));
    absl::StrAppendFormat(&html, "<%s class=%s>%s</%s>", tag,
                          Name(text.empty() ? Mark::kPlain : mark), content,
                          tag);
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
    for (const Line& line : lines) body += HtmlRow(line, "td");
    html += Element("tbody", body);
  }
  return "<div class=scroll>" + Element("table", html) + "</div>";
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
      [](const Tabular& table) { return HtmlTable(table); }};
  std::string html;
  for (const Block& block : document) html += std::visit(render, block) + "\n";
  return html;
}

}  // namespace fsl
