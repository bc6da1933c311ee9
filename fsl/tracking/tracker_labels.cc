// Naming, tagging and deleting runs.

#include "fsl/base/status.h"
#include "fsl/tracking/identity.h"
#include "fsl/tracking/schema.h"
#include "fsl/tracking/tracker.h"

namespace fsl {

absl::Status Tracker::NameRun(const std::string& id, const std::string& name) {
  if (name.empty())
    return database_.Execute("DELETE FROM names WHERE run_id = ?", {id});
  FSL_RETURN_IF_ERROR(CheckLabel("a name", name));
  if (name.find_first_not_of("0123456789abcdef") == name.npos ||
      name.find('/') != name.npos)
    return InputError(
        "\"", name,
        "\" could be taken for an id or a path. Choose another name.");
  return database_.Transaction([&] {
    if (const auto other = ResolveRun(name); other.ok() && other->id != id)
      return InputError("run ", other->id, " is called \"", name,
                        "\" already. Choose another name, or rename that.");
    return database_.Execute("REPLACE INTO names VALUES (?, ?)", {id, name});
  });
}

absl::Status Tracker::TagRun(const std::string& id, const std::string& tag,
                             bool has_it) {
  FSL_RETURN_IF_ERROR(CheckLabel("a tag", tag));
  return database_.Execute(
      has_it ? "REPLACE INTO tags VALUES (?, ?)"
             : "DELETE FROM tags WHERE run_id = ? AND tag = ?",
      {id, tag});
}

absl::StatusOr<Tracker::Labels> Tracker::LabelsOf(const std::string& id) const {
  Labels labels;
  FSL_RETURN_IF_ERROR(database_.ForEach(
      "SELECT name FROM names WHERE run_id = ?", {id},
      [&](const SqlRow& row) { labels.name = row.Text("name"); }));
  FSL_ASSIGN_OR_RETURN(
      labels.tags,
      database_.Select("SELECT tag FROM tags WHERE run_id = ? ORDER BY tag",
                       {id},
                       [](const SqlRow& row) { return row.Text("tag"); }));
  return labels;
}

absl::Status Tracker::DeleteRuns(std::span<const std::string> ids) {
  std::vector<std::string_view> tables(std::rbegin(kPartsOfARun),
                                       std::rend(kPartsOfARun));
  tables.insert(tables.end(), {"names", "tags"});
  return database_.Transaction([&] {
    for (const std::string& id : ids) {
      for (const std::string_view table : tables)
        FSL_RETURN_IF_ERROR(database_.Execute(
            absl::StrCat("DELETE FROM ", table, " WHERE run_id = ?"), {id}));
      FSL_RETURN_IF_ERROR(database_.Execute(
          "DELETE FROM cells WHERE ? IN (pretrain_id, train_id, eval_id)",
          {id}));
      FSL_RETURN_IF_ERROR(
          database_.Execute("DELETE FROM runs WHERE id = ?", {id}));
    }
    return absl::OkStatus();
  });
}

}  // namespace fsl
