#include "fsl/report/headlines.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "fsl/base/status.h"
#include "fsl/report/markdown.h"
#include "fsl/report/query_text.h"

namespace fsl {
namespace {

// The new text between a block's two comments.
absl::StatusOr<std::string> FillBlock(const Tracker& tracker,
                                      std::string_view comment,
                                      std::string_view old,
                                      const Tabular& claims) {
  if (absl::StripAsciiWhitespace(comment) == "findings") {
    if (claims.sections.empty())
      return InputError(
          "no claim has a verdict for its findings. Run a table on real data, "
          "with three seeds.");
    return "\n\n" + Markdown({claims}) + "\n";
  }
  const std::vector<std::string> parts =
      absl::StrSplit(old, absl::MaxSplits('"', 2));
  if (!comment.starts_with("query") || parts.size() < 3)
    return InputError(
        "a block is neither findings nor a query with its SQL in double "
        "quotes. Correct it.");
  FSL_ASSIGN_OR_RETURN(const QueryResult answer, tracker.Query(parts[1]));
  return absl::StrCat(parts[0], "\"", parts[1], "\"\n", QueryMarkdown(answer),
                      "```\n\n");
}

}  // namespace

absl::StatusOr<std::string> FillPage(const Tracker& tracker,
                                     const Tabular& claims,
                                     std::string_view page) {
  constexpr std::string_view kStart = "<!-- fsl ", kClose = "-->";
  std::string filled;
  for (size_t start = 0;
       (start = page.find(kStart)) != std::string_view::npos;) {
    const size_t close = page.find(kClose, start), body = close + kClose.size(),
                 end = close == std::string_view::npos
                           ? close
                           : page.find("<!-- end -->", body);
    if (end == std::string_view::npos || page.find(kStart, body) < end)
      return InputError("a block lacks its <!-- end -->. Add it.");
    start += kStart.size();
    FSL_ASSIGN_OR_RETURN(const std::string text,
                         FillBlock(tracker, page.substr(start, close - start),
                                   page.substr(body, end - body), claims));
    absl::StrAppend(&filled, page.substr(0, body), text);
    page.remove_prefix(end);
  }
  if (filled.empty())
    return InputError(
        "it has no block to fill. docs/reports.md has their forms.");
  return absl::StrCat(filled, page);
}

}  // namespace fsl
