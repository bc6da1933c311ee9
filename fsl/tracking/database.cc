#include "fsl/tracking/database.h"

#include <fcntl.h>
#include <sqlite3.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstddef>
#include <limits>
#include <stdexcept>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "fsl/base/log.h"

namespace fsl {
namespace {

constexpr int kRetryMilliseconds = 10;
constexpr int kBriefMilliseconds = 100;
constexpr int kQuietMilliseconds = 10'000;

// Giving up would cost a training run, and waiting costs only time.
int WaitForLock(void* connection, int tries) {
  if (tries == kQuietMilliseconds / kRetryMilliseconds) {
    Warn(absl::StrCat(
        sqlite3_db_filename(static_cast<sqlite3*>(connection), "main"),
        " is locked by another program; waiting for it"));
  }
  sqlite3_sleep(kRetryMilliseconds);
  return 1;
}

// SQLite takes a file system's refusal of all locks for another program's lock.
bool LacksLocks(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  const absl::Cleanup unlock = [file] { close(file); };
  // SQLite locks other bytes.
  const struct flock first_byte = {.l_type = F_RDLCK, .l_len = 1};
  return fcntl(file, F_SETLK, &first_byte) != 0 && errno != EAGAIN &&
         errno != EACCES;
}

bool IsNamedAfterARun(const std::filesystem::path& path) {
  const std::string name = path.filename();
  return name.find_first_not_of("0123456789abcdef") == 16 && name[16] == '.';
}

int Bind(sqlite3_stmt* statement, int index, int64_t value) {
  return sqlite3_bind_int64(statement, index, value);
}

int Bind(sqlite3_stmt* statement, int index, double value) {
  return sqlite3_bind_double(statement, index, value);
}

int Bind(sqlite3_stmt* statement, int index, std::string_view value) {
  return sqlite3_bind_text64(statement, index,
                             value.empty() ? "" : value.data(), value.size(),
                             SQLITE_STATIC, SQLITE_UTF8);
}

std::string Bytes(sqlite3_stmt* statement, int index) {
  const auto* data =
      static_cast<const char*>(sqlite3_column_blob(statement, index));
  return {data, data + sqlite3_column_bytes(statement, index)};
}

QueryResult::Value ValueAt(sqlite3_stmt* statement, int index) {
  switch (sqlite3_column_type(statement, index)) {
    case SQLITE_INTEGER:
      return sqlite3_column_int64(statement, index);
    case SQLITE_FLOAT:
      return sqlite3_column_double(statement, index);
    case SQLITE_TEXT:
      return Bytes(statement, index);
    case SQLITE_BLOB:
      return absl::BytesToHexString(Bytes(statement, index));
    default:
      return std::monostate();
  }
}

}  // namespace

std::string SqlRow::Text(std::string_view column) const {
  return Bytes(statement_, Index(column));
}

int64_t SqlRow::Integer(std::string_view column) const {
  return sqlite3_column_int64(statement_, Index(column));
}

double SqlRow::Real(std::string_view column) const {
  const int index = Index(column);
  return sqlite3_column_type(statement_, index) == SQLITE_NULL
             ? std::numeric_limits<double>::quiet_NaN()
             : sqlite3_column_double(statement_, index);
}

int SqlRow::Index(std::string_view column) const {
  for (int i = 0; i < sqlite3_column_count(statement_); ++i) {
    if (column == sqlite3_column_name(statement_, i)) return i;
  }
  throw std::out_of_range(absl::StrCat("SqlRow: no column ", column));
}

void Database::Release::operator()(sqlite3* connection) const {
  sqlite3_close_v2(connection);
}

void Database::Release::operator()(sqlite3_stmt* statement) const {
  sqlite3_finalize(statement);
}

absl::StatusOr<Database> Database::Open(const std::filesystem::path& path,
                                        Access access) {
  const std::string uri = absl::StrCat(
      "file://",
      absl::StrReplaceAll((std::filesystem::current_path() / path).string(),
                          {{"%", "%25"}, {"?", "%3f"}, {"#", "%23"}}),
      access == Access::kRead ? "?mode=ro" : "?mode=rwc");
  absl::StatusOr<Database> database = Connect(path, uri);
  if (!database.ok() || !LacksLocks(path)) return database;
  if (IsNamedAfterARun(path)) return Connect(path, uri + "&nolock=1");
  return absl::FailedPreconditionError(absl::StrCat(
      path.string(),
      ": its file system has no POSIX locks, which SQLite needs; name a file "
      "on another disk with --db, or make this one a symbolic link to it"));
}

absl::StatusOr<Database> Database::CopyToMemory() const {
  static std::atomic<int> copies = 0;
  FSL_ASSIGN_OR_RETURN(
      Database copy,
      Connect(path_, absl::StrCat("file:/", ++copies, "?vfs=memdb")));
  sqlite3* to = copy.connection_.get();
  sqlite3_int64 limit = std::numeric_limits<sqlite3_int64>::max();
  sqlite3_file_control(to, "main", SQLITE_FCNTL_SIZE_LIMIT, &limit);
  sqlite3_backup* backup =
      sqlite3_backup_init(to, "main", connection_.get(), "main");
  if (backup == nullptr) return copy.Check(sqlite3_errcode(to));
  const int code = sqlite3_backup_step(backup, -1);
  sqlite3_backup_finish(backup);
  FSL_RETURN_IF_ERROR(copy.Check(code));
  return copy;
}

absl::StatusOr<Database> Database::Connect(const std::filesystem::path& path,
                                           const std::string& uri) {
  Database database;
  database.path_ = path;
  database.uri_ = uri;
  sqlite3* connection = nullptr;
  const int code = sqlite3_open_v2(
      uri.c_str(), &connection,
      SQLITE_OPEN_URI | SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, nullptr);
  database.connection_.reset(connection);
  FSL_RETURN_IF_ERROR(database.Check(code));
  database.Set(Patience::kEndless);
  FSL_RETURN_IF_ERROR(database.Script("PRAGMA foreign_keys = ON"));
  return database;
}

absl::Status Database::Script(const std::string& sql) {
  return Check(
      sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

absl::Status Database::Execute(std::string_view sql, Parameters parameters) {
  return ForEach(sql, parameters, [](const SqlRow&) {});
}

absl::Status Database::Transaction(absl::FunctionRef<absl::Status()> body,
                                   Patience patience) {
  Set(patience);
  const absl::Cleanup restore = [this] { Set(Patience::kEndless); };
  // IMMEDIATE, because SQLite does not wait to turn a read into a write.
  FSL_RETURN_IF_ERROR(Execute("BEGIN IMMEDIATE"));
  absl::Cleanup undo = [this] { Execute("ROLLBACK").IgnoreError(); };
  FSL_RETURN_IF_ERROR(body());
  FSL_RETURN_IF_ERROR(Execute("COMMIT"));
  std::move(undo).Cancel();
  return absl::OkStatus();
}

absl::Status Database::ForEach(
    std::string_view sql, Parameters parameters,
    absl::FunctionRef<void(const SqlRow&)> visit) const {
  auto entry = prepared_.find(sql);
  if (entry == prepared_.end()) {
    std::string_view rest = sql;
    FSL_ASSIGN_OR_RETURN(Statement fresh, Prepare(rest));
    entry = prepared_.emplace(sql, std::move(fresh)).first;
  }
  sqlite3_stmt* statement = entry->second.get();
  const absl::Cleanup reset = [statement] {
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
  };
  int index = 0;
  const auto bind = [&](auto value) { return Bind(statement, ++index, value); };
  for (const auto& parameter : parameters) {
    FSL_RETURN_IF_ERROR(Check(std::visit(bind, parameter)));
  }
  int code = sqlite3_step(statement);
  for (; code == SQLITE_ROW; code = sqlite3_step(statement)) {
    visit(SqlRow(statement));
  }
  return Check(code);
}

absl::StatusOr<QueryResult> Database::Query(const std::string& sql) const {
  std::string_view rest = sql;
  FSL_ASSIGN_OR_RETURN(const Statement owner, Prepare(rest));
  sqlite3_stmt* statement = owner.get();
  const absl::StatusOr<Statement> second = Prepare(rest);
  if (statement == nullptr || !second.ok() || *second != nullptr) {
    return InputError("a query must be exactly one SQL statement");
  }
  // SQLite calls ATTACH and BEGIN read-only too, but they have no columns.
  const int width = sqlite3_column_count(statement);
  if (width == 0 || sqlite3_stmt_readonly(statement) == 0) {
    return InputError("a query is read-only; give a SELECT statement");
  }

  QueryResult result;
  for (int i = 0; i < width; ++i) {
    result.columns.emplace_back(sqlite3_column_name(statement, i));
  }
  int code = sqlite3_step(statement);
  for (; code == SQLITE_ROW; code = sqlite3_step(statement)) {
    auto& row = result.rows.emplace_back(static_cast<size_t>(width));
    for (int i = 0; i < width; ++i) row[i] = ValueAt(statement, i);
  }
  FSL_RETURN_IF_ERROR(Check(code));
  return result;
}

absl::StatusOr<Database::Statement> Database::Prepare(
    std::string_view& sql) const {
  sqlite3_stmt* statement = nullptr;
  const char* rest = nullptr;
  FSL_RETURN_IF_ERROR(Check(sqlite3_prepare_v2(connection_.get(), sql.data(),
                                               static_cast<int>(sql.size()),
                                               &statement, &rest)));
  sql.remove_prefix(rest - sql.data());
  return Statement(statement);
}

void Database::Set(Patience patience) {
  if (patience == Patience::kBrief) {
    sqlite3_busy_timeout(connection_.get(), kBriefMilliseconds);
  } else {
    sqlite3_busy_handler(connection_.get(), WaitForLock, connection_.get());
  }
}

absl::Status Database::Check(int code) const {
  const auto error = [this](absl::StatusCode kind, std::string_view remedy) {
    return absl::Status(
        kind, absl::StrCat(path_.string(), ": ",
                           sqlite3_errmsg(connection_.get()), remedy));
  };
  using enum absl::StatusCode;
  switch (code) {
    case SQLITE_OK:
    case SQLITE_DONE:
      return absl::OkStatus();
    case SQLITE_NOTADB:
      return error(kInvalidArgument, "; name another file with --db");
    case SQLITE_CORRUPT:
      return error(kDataLoss,
                   "; restore a copy, or name another file with --db");
    case SQLITE_BUSY:
      return error(kUnavailable, "; end the program that holds it, and retry");
    case SQLITE_FULL:
    case SQLITE_IOERR:
      return error(kResourceExhausted,
                   "; check the disk and its free space, and retry");
    case SQLITE_CANTOPEN:
    case SQLITE_READONLY:
      return error(kPermissionDenied,
                   "; check the permissions of the file and its folder, or "
                   "name another file with --db");
    default:
      return error(kInvalidArgument, "");
  }
}

}  // namespace fsl
