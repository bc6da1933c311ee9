#include <algorithm>

#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "fsl/report/html.h"
#include "fsl/report/predictions.h"

namespace fsl {
namespace {

constexpr size_t kShownExamples = 8;

constexpr char kSheetStart[] = R"(<!doctype html>
<html lang=en>
<meta charset=utf-8>
<meta name=viewport content="width=device-width, initial-scale=1">
<title>Predictions</title>
<style>
body { font: 15px/1.4 system-ui, sans-serif; color: #1b1b1b; background: #fff;
       max-width: 90rem; margin: 0 auto; padding: 1rem; overflow-wrap: anywhere }
nav a { display: inline-block; margin: 0 1rem .3rem 0 }
section { border-top: 2px solid #1b1b1b; margin-top: 1.5rem; content-visibility: auto;
          contain-intrinsic-size: auto 20rem }
h2 { margin: .5rem 0 }
.examples img { width: 3rem; margin-right: .2rem; vertical-align: middle }
.sheet { display: grid; gap: .6rem; margin-top: .6rem;
         grid-template-columns: repeat(auto-fill, minmax(6.5rem, 1fr)) }
figure { margin: 0; font-size: 80% }
figure img { display: block; width: 100%; aspect-ratio: 1 }
small { display: block; color: #595959 }
.wrong img { box-sizing: border-box; border: 3px solid #b3261e }
.wrong em { display: block; color: #b3261e }
</style>
<h1>Predictions</h1>
)";

std::string Thumbnail(const Answer& answer) {
  return absl::StrFormat(R"(<img alt="%s" src="data:image/jpeg;base64,%s">)",
                         EscapeHtml(answer.file),
                         absl::Base64Escape(answer.thumbnail));
}

std::string Tile(const Answer& answer,
                 const std::vector<std::string>& classes) {
  if (!answer.fault.empty())
    return "<figure>" + EscapeHtml(answer.fault) + "</figure>\n";
  const bool wrong =
      answer.truth >= 0 && answer.truth != answer.guesses[0].label;
  std::string caption;
  for (const auto& [label, score] : answer.guesses) {
    const std::string guess =
        absl::StrFormat("%.0f%% %s", 100 * score, EscapeHtml(classes[label]));
    caption += caption.empty() ? "<b>" + guess + "</b>" : "<br>" + guess;
  }
  if (wrong) caption += "<em>is " + EscapeHtml(classes[answer.truth]) + "</em>";
  return absl::StrCat(wrong ? "<figure class=wrong>" : "<figure>",
                      Thumbnail(answer), "<figcaption>", caption, "<small>",
                      EscapeHtml(answer.file),
                      "</small></figcaption></figure>\n");
}

struct Group {
  std::string title;
  std::vector<const Answer*> examples, queries;
};

std::vector<Group> Groups(const Predictions& predictions) {
  const size_t ways = predictions.classes.size();
  std::vector<Group> groups;
  groups.reserve(ways + 2);
  for (const std::string& name : predictions.classes) groups.push_back({name});
  groups.insert(groups.end(), {{"Unlike every class"}, {"Unreadable"}});
  for (const Answer& example : predictions.examples) {
    if (auto& shown = groups[example.truth].examples;
        shown.size() < kShownExamples)
      shown.push_back(&example);
  }
  for (const Answer& query : predictions.queries)
    groups[!query.fault.empty() ? ways + 1
           : query.unlike       ? ways
                                : query.guesses[0].label]
        .queries.push_back(&query);
  for (size_t i = 0; i <= ways; ++i)
    std::ranges::stable_sort(groups[i].queries, {}, [](const Answer* query) {
      return query->guesses[0].score;
    });
  std::erase_if(groups, [](const Group& group) {
    return group.examples.empty() && group.queries.empty();
  });
  return groups;
}

}  // namespace

std::string PredictionsPage(const Predictions& predictions) {
  std::string links, sections;
  for (int i = 0; const auto& [name, examples, queries] : Groups(predictions)) {
    const std::string title =
        absl::StrCat(EscapeHtml(name), " (", queries.size(), ")");
    absl::StrAppendFormat(&links, "<a href=#c%d>%s</a>\n", ++i, title);
    absl::StrAppendFormat(&sections,
                          "<section id=c%d><h2>%s</h2>\n<div class=examples>%s",
                          i, title, examples.empty() ? "" : "Examples: ");
    for (const Answer* example : examples) sections += Thumbnail(*example);
    sections += "</div><div class=sheet>\n";
    for (const Answer* query : queries)
      sections += Tile(*query, predictions.classes);
    sections += "</div></section>\n";
  }
  return absl::StrCat(
      kSheetStart,
      Html({Paragraph{"Each class shows its least sure pictures first."},
            Items{TrustNotes(predictions)}}),
      "<nav>", links, "</nav>\n", sections, "</html>\n");
}

}  // namespace fsl
