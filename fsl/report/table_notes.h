// What a reader must know beside a table's figures.

#ifndef FSL_REPORT_TABLE_NOTES_H_
#define FSL_REPORT_TABLE_NOTES_H_

#include <string>
#include <string_view>

#include "fsl/analysis/measured_table.h"
#include "fsl/report/document.h"

namespace fsl {

// Ends a title or a label, so that a variant does not pass for its table.
std::string VariantSuffix(const TableSelection& selection);

// The scale, the data, the seeds and what a figure is.
Items TableFacts(const MeasuredTable& table);

// Failed and missing cells, and weights that may have seen test classes.
void AddProblems(const MeasuredTable& table, Document& document);
void AddTransduction(const MeasuredTable& table, Document& document);
// Of all rows, since a verdict on a chosen one may need them.
void AddStale(const MeasuredTable& whole, Document& document);
// Starting weights, and departures from the recipe.
void AddOrigins(const MeasuredTable& table, Document& document);
// Where the data is not, or may not be, that of the published figures.
void AddBenchmarkNotes(const MeasuredTable& table, Document& document);

// Each of its paragraphs is text, or code that is indented by four spaces.
void AddNote(std::string_view markdown, Document& document);
std::string ScaleNote(const TableSelection& selection, const Table& table);

// The command that runs a table, up to its flags.
std::string RunCommand(const std::string& experiment, const Table& table);

}  // namespace fsl

#endif  // FSL_REPORT_TABLE_NOTES_H_
