#include "fsl/workflows/publish.h"

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_join.h"
#include "fsl/base/files.h"
#include "fsl/base/log.h"
#include "fsl/report/headlines.h"
#include "fsl/report/overview.h"
#include "fsl/report/report.h"
#include "fsl/tracking/lease.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

constexpr char kFigure[] = "findings.svg";

absl::Status MakeDraft(const fs::path& database, const fs::path& record,
                       const fs::path& file) {
  FSL_ASSIGN_OR_RETURN(Tracker draft, Tracker::Open(file));
  if (fs::exists(record)) FSL_RETURN_IF_ERROR(draft.Merge(record).status());
  FSL_ASSIGN_OR_RETURN(const Merged merged, draft.Merge(database));
  if (!merged.conflicts.empty()) {
    return InputError(
        database.string(),
        ": these runs were done again and ended with other bits than in ",
        record.string(), ", so old and new cells would not pair: ",
        absl::StrJoin(merged.conflicts, ", "), ". Publish to another folder.");
  }
  FSL_RETURN_IF_ERROR(draft.Compact());
  FSL_ASSIGN_OR_RETURN(const QueryResult loose,
                       draft.Query("SELECT DISTINCT run_id FROM attempts WHERE "
                                   "dirty OR git_commit = ''"));
  if (!loose.rows.empty())
    Warn(absl::StrCat(
        loose.rows.size(),
        " runs come from uncommitted code, which others cannot repeat."));
  if (!draft.Experiments().value_or(std::vector<std::string>()).empty())
    return absl::OkStatus();
  return InputError(database.string(),
                    " has no cells to publish. Run a table first.");
}

// The text of each file that follows from the record.
absl::StatusOr<std::map<fs::path, std::string>> DerivedFiles(
    const fs::path& record, const Publication& asked) {
  FSL_ASSIGN_OR_RETURN(const Tracker tracker, Tracker::OpenReadOnly(record));
  std::map<fs::path, std::string> files;
  for (const auto& [name, format] :
       {std::pair("report.md", ReportFormat::kMarkdown),
        {"cells.csv", ReportFormat::kCsv},
        {"claims.csv", ReportFormat::kClaimsCsv}}) {
    FSL_ASSIGN_OR_RETURN(
        files[asked.folder / name],
        Report(tracker, {.format = format, .figure_file = kFigure}));
  }
  FSL_ASSIGN_OR_RETURN(const auto tables, MeasureTables(tracker, {}));
  const Overview overview = OverviewOf(tables);
  if (!overview.figure.panels.empty()) {
    FSL_ASSIGN_OR_RETURN(files[asked.folder / kFigure],
                         SheetSvg(asked.gnuplot, overview.figure));
  }
  if (asked.page.empty()) return files;
  FSL_ASSIGN_OR_RETURN(const std::string text, ReadFile(asked.page, 1 << 24));
  const auto page = FillPage(tracker, overview.claims, text);
  FSL_RETURN_IF_ERROR(Within(asked.page.string(), page.status()));
  files[fs::is_symlink(asked.page) ? fs::canonical(asked.page) : asked.page] =
      *page;
  return files;
}

}  // namespace

absl::StatusOr<std::vector<std::string>> Publish(const Publication& asked) {
  const fs::path record = asked.folder / "published.db",
                 draft = asked.folder / ".published.draft";
  if (fs::exists(record)) {
    FSL_ASSIGN_OR_RETURN(const Tracker old, Tracker::OpenReadOnly(record));
    if (!old.IsCompact())
      return InputError(record.string(),
                        " is a working database, and would be replaced. "
                        "Publish to another folder.");
  } else {
    FSL_RETURN_IF_ERROR(Tracker::OpenReadOnly(asked.database).status());
  }
  FSL_ASSIGN_OR_RETURN(const auto lease,
                       Lease::Take(asked.folder / ".published.lease"));
  std::error_code none;
  fs::remove(draft, none);
  const absl::Cleanup tidy = [&] { fs::remove(draft, none); };
  const bool adds = fs::exists(asked.database);
  if (adds) {
    FSL_RETURN_IF_ERROR(MakeDraft(asked.database, record, draft));
  } else {
    Inform(asked.database.string() +
           " does not exist, so the record stays as it is.");
  }
  FSL_ASSIGN_OR_RETURN(const auto files,
                       DerivedFiles(adds ? draft : record, asked));
  std::vector<std::string> written;
  if (adds) fs::rename(draft, written.emplace_back(record));
  if (!files.contains(asked.folder / kFigure))
    fs::remove(asked.folder / kFigure, none);
  for (const auto& [path, text] : files)
    FSL_RETURN_IF_ERROR(
        WriteFileAtomically(written.emplace_back(path), {text}));
  return written;
}

}  // namespace fsl
