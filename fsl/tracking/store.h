#ifndef FSL_TRACKING_STORE_H_
#define FSL_TRACKING_STORE_H_

#include <filesystem>
#include <string>
#include <string_view>

#include "fsl/tracking/lease.h"

namespace fsl {

// The folder of checkpoints. A finished one's name also holds its weights'
// hash, and an unfinished one's the name of its database, so databases that
// train one run on different machines can share the folder.
struct Store {
  static Store Beside(const std::filesystem::path& database) {
    return {database.parent_path() / "checkpoints", database.filename()};
  }

  std::filesystem::path Finished(const std::string& id,
                                 const std::string& weights_hash) const {
    const std::string weights = weights_hash.substr(0, 8),
                      end = "-" + weights + ".ckpt";
    // A merge made this id of the weights and the start of the file's id.
    if (weights.size() == 8 && id.starts_with(weights)) {
      std::error_code none;
      for (const auto& file :
           std::filesystem::directory_iterator(folder, none)) {
        const std::string name = file.path().filename();
        if (name.starts_with(id.substr(8)) && name.ends_with(end)) return file;
      }
    }
    return folder / (id + end);
  }
  std::filesystem::path Unfinished(const std::string& id) const {
    return folder / (id + "." + database + ".resume");
  }
  // Takes over the state that a database of version 1 left, without its name.
  void ClaimUnfinished(const std::string& id) const {
    std::error_code none_left;
    if (!std::filesystem::exists(Unfinished(id), none_left))
      std::filesystem::rename(folder / (id + ".resume"), Unfinished(id),
                              none_left);
  }
  // Records a finished run while it is done again for its checkpoint.
  std::filesystem::path Retraining(const std::string& id) const {
    return folder / (id + "." + database + ".again");
  }
  // A frozen backbone's features, which can be computed again.
  std::filesystem::path Features(const std::string& digest) const {
    return folder / "features" / (digest.substr(0, 32) + ".ckpt");
  }
  std::filesystem::path LeaseOf(const std::string& id) const {
    return folder / "leases" / id;
  }

  // The status that a database gives a run, or "stale" if that is "running" and
  // nobody is.
  std::string Status(const std::string& id, std::string_view stored) const {
    const bool stale = stored == "running" && !Lease::Owner(LeaseOf(id));
    return std::string(stale ? "stale" : stored);
  }

  std::filesystem::path folder;
  std::string database;
};

}  // namespace fsl

#endif  // FSL_TRACKING_STORE_H_
