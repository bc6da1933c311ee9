// A SQLite connection that speaks absl::Status.

#ifndef FSL_TRACKING_DATABASE_H_
#define FSL_TRACKING_DATABASE_H_

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "fsl/base/status.h"

struct sqlite3;
struct sqlite3_stmt;

namespace fsl {

// The values of ?1, ?2 and so on. SQLite stores NaN as NULL.
using Parameters =
    std::initializer_list<std::variant<int64_t, double, std::string_view>>;

// A row of a result, by column name. NULL reads as "", 0 and NaN.
class SqlRow {
 public:
  explicit SqlRow(sqlite3_stmt* statement) : statement_(statement) {}

  std::string Text(std::string_view column) const;
  int64_t Integer(std::string_view column) const;
  double Real(std::string_view column) const;

 private:
  int Index(std::string_view column) const;

  sqlite3_stmt* statement_;
};

// The whole answer to a user's query. A blob comes as hexadecimal text.
struct QueryResult {
  using Value = std::variant<std::monostate, int64_t, double, std::string>;
  std::vector<std::string> columns;
  std::vector<std::vector<Value>> rows;
};

// For one thread at a time. Every error names the file.
class Database {
 public:
  enum class Access : uint8_t { kRead, kWrite };

  // Whether to wait for another program's lock for as long as it takes, or to
  // give up soon with kUnavailable.
  enum class Patience : uint8_t { kEndless, kBrief };

  // kWrite creates a missing file. On a file system without POSIX locks it
  // opens only a file that is named after a run, as "ID.db": the run's lease
  // gives that one writer.
  static absl::StatusOr<Database> Open(const std::filesystem::path& path,
                                       Access access);
  // A copy that can be changed, under the same path().
  absl::StatusOr<Database> CopyToMemory() const;

  // Several statements, without parameters.
  absl::Status Script(const std::string& sql);
  absl::Status Execute(std::string_view sql, Parameters parameters = {});
  // Holds the write lock while `body` runs, and undoes its work if it fails.
  absl::Status Transaction(absl::FunctionRef<absl::Status()> body,
                           Patience patience = Patience::kEndless);

  absl::Status ForEach(std::string_view sql, Parameters parameters,
                       absl::FunctionRef<void(const SqlRow&)> visit) const;
  // What `read` makes of each row.
  template <typename Read, typename T = std::invoke_result_t<Read, SqlRow>>
  absl::StatusOr<std::vector<T>> Select(std::string_view sql,
                                        Parameters parameters,
                                        Read read) const {
    std::vector<T> rows;
    FSL_RETURN_IF_ERROR(ForEach(sql, parameters, [&](const SqlRow& row) {
      rows.push_back(read(row));
    }));
    return rows;
  }

  // Runs a user's SQL, if it is one statement that only reads.
  absl::StatusOr<QueryResult> Query(const std::string& sql) const;

  const std::filesystem::path& path() const { return path_; }
  // What to ATTACH, while this connection lasts.
  const std::string& uri() const { return uri_; }

 private:
  struct Release {
    void operator()(sqlite3* connection) const;
    void operator()(sqlite3_stmt* statement) const;
  };
  using Statement = std::unique_ptr<sqlite3_stmt, Release>;

  Database() = default;

  static absl::StatusOr<Database> Connect(const std::filesystem::path& path,
                                          const std::string& uri);

  // Compiles the first statement of `sql`, and removes it from `sql`. Null if
  // there are only blanks and comments.
  absl::StatusOr<Statement> Prepare(std::string_view& sql) const;
  absl::Status Check(int code) const;
  void Set(Patience patience);

  std::filesystem::path path_;
  std::string uri_;
  std::unique_ptr<sqlite3, Release> connection_;
  mutable std::map<std::string, Statement, std::less<>> prepared_;
};

}  // namespace fsl

#endif  // FSL_TRACKING_DATABASE_H_
