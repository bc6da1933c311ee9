#ifndef FSL_REPORT_TABLE_DOCUMENT_H_
#define FSL_REPORT_TABLE_DOCUMENT_H_

#include <filesystem>
#include <span>

#include "absl/status/statusor.h"
#include "fsl/analysis/measured_table.h"  // IWYU pragma: export
#include "fsl/report/document.h"

namespace fsl {

// The chosen rows, measured beside published. Below them stand the messages of
// failed and missing cells, the departures, the verdicts and the table's notes.
absl::StatusOr<Document> TableDocument(const MeasuredTable& whole);

// The same for the end of a run, where only the last lines stay in sight: the
// notes and verdicts, then the table, the `drawn` files and the next step. A
// demo's effects are left out.
absl::StatusOr<Document> ClosingDocument(
    const MeasuredTable& whole, std::span<const std::filesystem::path> drawn);

// What a published record has of a table, to follow its demo.
absl::StatusOr<Document> RecordDocument(const Tracker& record,
                                        const std::string& experiment);

}  // namespace fsl

#endif  // FSL_REPORT_TABLE_DOCUMENT_H_
