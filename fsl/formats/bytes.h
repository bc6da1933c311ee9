// Foreign files' bytes. The parsers of this package throw FormatError, which
// `Parse` turns into a status that names the file.

#ifndef FSL_FORMATS_BYTES_H_
#define FSL_FORMATS_BYTES_H_

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "fsl/base/status.h"

namespace fsl {

// Copies share the memory.
class Mapping {
 public:
  static absl::StatusOr<Mapping> OfFile(const std::filesystem::path& path);
  // Writable, and free until written. It is backed by a nameless file in
  // `folder`, unless that is empty.
  static absl::StatusOr<Mapping> Room(size_t size,
                                      const std::filesystem::path& folder);

  std::string_view bytes() const { return {data_.get(), size_}; }
  // Of a Room.
  std::span<char> room() const { return {data_.get(), size_}; }

 private:
  static absl::StatusOr<Mapping> Make(int file, size_t size, int protection,
                                      int flags, const std::string& failure);

  std::shared_ptr<char> data_;
  size_t size_ = 0;
};

// Such as "is a web page, ..."; empty if the bytes may be data.
std::string FailedDownload(std::string_view bytes);
// Refuses a file that is such.
absl::StatusOr<Mapping> MapDownload(const std::filesystem::path& path);

// Its text follows the file's name, as "is cut short" does.
struct FormatError : std::runtime_error {
  explicit FormatError(
      const std::string& cause,
      const char* remedy =
          "Download it again, or check that it is the file you meant.")
      : std::runtime_error(cause), remedy(remedy) {}

  const char* remedy;
};

inline void Require(bool sound) {
  if (!sound) throw FormatError("is damaged");
}

template <typename Function>
absl::Status Parse(const std::filesystem::path& file, const Function& parse) {
  try {
    parse();
    return absl::OkStatus();
  } catch (const FormatError& error) {
    return InputError(file.string(), " ", error.what(), ". ", error.remedy);
  }
}

// The unread part of some bytes.
struct Reader {
  std::string_view Take(uint64_t count) {
    if (count > rest.size()) throw FormatError("is cut short or damaged");
    const std::string_view taken = rest.substr(0, count);
    rest.remove_prefix(count);
    return taken;
  }
  // Without its end.
  std::string_view Line() {
    const std::string_view line = Take(rest.find('\n'));
    Take(1);
    return line;
  }
  // Little-endian.
  template <typename T>
  T Number() {
    T number{};
    Take(sizeof number).copy(reinterpret_cast<char*>(&number), sizeof number);
    return number;
  }

  std::string_view rest;
};

}  // namespace fsl

#endif  // FSL_FORMATS_BYTES_H_
