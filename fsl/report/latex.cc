#include "fsl/report/latex.h"

#include "absl/functional/overload.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"

namespace fsl {
namespace {

// What fits between the margins, in characters of Markdown.
constexpr size_t kWidth = 115;

constexpr char kPreamble[] = R"(\documentclass[a4paper]{article}
\usepackage[T1]{fontenc}
\usepackage[margin=2cm]{geometry}
\usepackage{lmodern,booktabs,longtable,xcolor}
\makeatletter
\def\UTFviii@undefined@err#1{\PackageWarning{fsl}{A character prints as ?}?}
\makeatother
\newcommand\fslmeasured[1]{#1}
\newcommand\fsldemo[1]{\textcolor{orange!70!black}{\textsf{#1}}}
\newcommand\fslimported[1]{\textcolor{violet}{#1}}
\newcommand\fslpublished[1]{\textcolor{black!65}{\textit{#1}}}
\newcommand\fslquoted[1]{\fslpublished{#1}}
\newcommand\fslfailed[1]{\textcolor{red!70!black}{\textbf{#1}}}
\newcommand\fslmissing[1]{\textcolor{black!65}{#1}}
\newcommand\fslsupported[1]{\textcolor{green!40!black}{\textbf{#1}}}
\newcommand\fslcontradicted[1]{\fslfailed{#1}}
\newcommand\fslinconclusive[1]{\textbf{#1}}
\newcommand\fslexcluded[1]{\textbf{#1}}
\setlength\parindent{0pt}
\setlength\parskip{1ex}
\raggedright
\begin{document}

)";

std::string LatexRow(const Line& line) {
  const auto append = [](std::string* out, const Entry& entry) {
    *out += entry.mark == Mark::kPlain || entry.text.empty()
                ? EscapeLatex(entry.text)
                : absl::StrCat("\\fsl", Name(entry.mark), "{",
                               EscapeLatex(entry.text), "}");
  };
  return absl::StrJoin(line, " & ", append) + " \\\\\n";
}

std::string LongTable(const Tabular& table) {
  const size_t columns = table.header.size();
  std::string text = absl::StrCat(
      "{\\small\\begin{longtable}[l]{l", std::string(columns - 1, 'r'),
      "}\n\\toprule\n", LatexRow(table.header), "\\endhead\n");
  for (const auto& [title, lines] : table.sections) {
    text += "\\midrule\n";
    if (!title.empty()) {
      absl::StrAppend(&text, "\\multicolumn{", columns, "}{l}{\\textsl{",
                      EscapeLatex(title), "}} \\\\*\n");
    }
    for (const Line& line : lines) text += LatexRow(line);
  }
  return text + "\\bottomrule\n\\end{longtable}}\n";
}

}  // namespace

// Braces keep a sign from joining the next one, or a command before it.
std::string EscapeLatex(std::string_view text) {
  std::string plain(text);
  for (char& c : plain) c = absl::ascii_iscntrl(c) ? ' ' : c;
  return absl::StrReplaceAll(plain, {{"\\", R"(\textbackslash{})"},
                                     {"{", R"(\{)"},
                                     {"}", R"(\})"},
                                     {"$", R"(\$)"},
                                     {"&", R"(\&)"},
                                     {"#", R"(\#)"},
                                     {"%", R"(\%)"},
                                     {"_", R"(\_)"},
                                     {"^", R"(\textasciicircum{})"},
                                     {"~", R"(\textasciitilde{})"},
                                     {"`", R"(\textasciigrave{})"},
                                     {"'", R"(\textquotesingle{})"},
                                     {"<", R"(\textless{})"},
                                     {">", R"(\textgreater{})"},
                                     {"[", "{[}"},
                                     {"*", "{*}"},
                                     {"--", "-{}-{}"},
                                     {",,", ",{},{}"},
                                     {"±", R"($\pm$)"},
                                     {"×", R"($\times$)"},
                                     {"−", "$-$"},
                                     {kDetail, R"(\quad )"}});
}

std::string Latex(const Document& document) {
  const absl::Overload render{
      [](const Heading& heading) {
        return absl::StrCat(
            heading.level > 2 ? "\\subsection*{" : "\\section*{",
            EscapeLatex(heading.text), "}\n");
      },
      [](const Paragraph& paragraph) {
        return EscapeLatex(paragraph.text) + "\n";
      },
      [](const Note& note) {
        std::string text;
        for (const Span& span : Spans(note)) {
          absl::StrAppend(&text, "{", span.code ? "\\ttfamily{}" : "",
                          span.bold ? "\\bfseries{}" : "",
                          EscapeLatex(span.text), "}");
        }
        return text + "\n";
      },
      [](const Items& list) {
        std::string text = "\\begin{itemize}\\setlength\\itemsep{0pt}\n";
        for (const std::string& item : list.items)
          absl::StrAppend(&text, "\\item ", EscapeLatex(item), "\n");
        return text + "\\end{itemize}\n";
      },
      [](const Code& code) {
        std::string text = "{\\footnotesize\\ttfamily\\parskip=0pt\n";
        for (const std::string_view line : absl::StrSplit(code.text, '\n'))
          absl::StrAppend(&text, EscapeLatex(line), "\\par\n");
        return text + "}\n";
      },
      [](const Tabular& table) {
        std::string text;
        for (const Tabular& page : Pages(table, kWidth))
          text += LongTable(page);
        return text;
      }};
  std::string text = kPreamble;
  for (const Block& block : document) text += std::visit(render, block) + "\n";
  return text + "\\end{document}\n";
}

}  // namespace fsl
