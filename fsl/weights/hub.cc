#include "fsl/weights/hub.h"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "fsl/base/files.h"
#include "fsl/base/hash.h"
#include "fsl/base/http.h"
#include "fsl/base/log.h"
#include "fsl/base/status.h"
#include "fsl/formats/tensors.h"
#include "fsl/weights/model_folder.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

std::string Variable(const char* name, const std::string& otherwise = "") {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

fs::path HubHome() {
  return Variable("HF_HOME",
                  Variable("XDG_CACHE_HOME", Variable("HOME") + "/.cache") +
                      "/huggingface");
}

// Empty if there is no such file.
std::string WordIn(const fs::path& file) {
  return std::string(
      absl::StripAsciiWhitespace(ReadFile(file, 1 << 16).value_or("")));
}

bool IsOffline() {
  return std::set<std::string>{"1", "ON", "TRUE", "YES"}.contains(
      absl::AsciiStrToUpper(
          Variable("HF_HUB_OFFLINE", Variable("TRANSFORMERS_OFFLINE"))));
}

// Safe in a path and in an address.
bool IsHubName(std::string_view name) {
  return !name.empty() && name.size() <= 96 && absl::ascii_isalnum(name[0]) &&
         std::ranges::all_of(name, [](char c) {
           return absl::ascii_isalnum(c) || c == '-' || c == '_' || c == '.';
         });
}

class Repository {
 public:
  explicit Repository(const std::string& id) {
    const std::pair<std::string, std::string> parts = absl::StrSplit(id, '@');
    name_ = parts.first;
    revision_ = parts.second.empty() ? "main" : parts.second;
    root_ =
        fs::absolute(Variable("HF_HUB_CACHE", Variable("HUGGINGFACE_HUB_CACHE",
                                                       HubHome() / "hub"))) /
        ("models--" + absl::StrReplaceAll(name_, {{"/", "--"}}));
    commit_ = WordIn(root_ / "refs" / revision_);
    // A commit's own name has no reference.
    if (commit_.empty() && Has("")) commit_ = revision_;
  }

  fs::path Snapshot() const { return root_ / "snapshots" / Version(); }
  bool Has(const std::string& file) const {
    std::error_code absent;
    return fs::exists(Snapshot() / file, absent);
  }

  // kNotFound if the model has no such file.
  absl::Status Get(const std::string& file) {
    if (Has(file)) return absl::OkStatus();
    const fs::path known_absent = root_ / ".no_exist" / Version() / file;
    if (!commit_.empty() && ReadFile(known_absent, 0).ok())
      return absl::NotFoundError("It has no " + file + ".");
    if (IsOffline()) {
      return InputError(file, " is not in ", root_.string(),
                        ", and HF_HUB_OFFLINE is set. Unset it once, or name a "
                        "folder with the model.");
    }
    absl::Status status = Download(file);
    if (absl::IsNotFound(status) && !commit_.empty())
      FSL_RETURN_IF_ERROR(WriteFileAtomically(known_absent, {}));
    return status;
  }

 private:
  const std::string& Version() const {
    return commit_.empty() ? revision_ : commit_;
  }

  absl::Status Download(const std::string& file) {
    HttpRequest request{
        absl::StrCat(
            absl::StripSuffix(Variable("HF_ENDPOINT", "https://huggingface.co"),
                              "/"),
            "/", name_, "/resolve/", Version(), "/", file),
        kMaxTensorBytes,
        Variable("HF_TOKEN",
                 WordIn(Variable("HF_TOKEN_PATH", HubHome() / "token")))};
    if (!absl::SimpleAtoi(Variable("HF_HUB_DOWNLOAD_TIMEOUT"),
                          &request.patience))
      request.patience = 30;
    std::string body;
    const auto take = [&](std::string_view bytes) {
      body += bytes;
      return true;
    };
    // Some mirrors give the commit and the tag only so.
    request.headers_only = true;
    absl::StatusOr<HttpHeaders> headers = HttpGet(request, take);
    if (headers.ok()) {
      Inform(absl::StrCat("Downloading ", file, " of ", name_));
      request.headers_only = false;
      if (const auto got = HttpGet(request, take); !got.ok()) headers = got;
    }
    if (!headers.ok()) {
      const absl::Status& status = headers.status();
      return {status.code(),
              absl::StrCat("Cannot get ", request.url, ": ", status.message(),
                           absl::IsInvalidArgument(status)
                               ? " Check the network or HF_ENDPOINT and try "
                                 "again, or name a folder with the model."
                               : " Check its name or path; a private or gated "
                                 "model needs HF_TOKEN.")};
    }
    // The hub tags a large file with its SHA-256.
    const std::string tag = absl::StrReplaceAll(
        (*headers)[headers->contains("x-linked-etag") ? "x-linked-etag"
                                                      : "etag"],
        {{"\"", ""}});
    if ((tag.size() == 64 && tag != Sha256(body)) ||
        absl::StripLeadingAsciiWhitespace(body).starts_with('<')) {
      return InputError(
          request.url,
          " came damaged, or as a web page. Check any proxy, and try again.");
    }
    if (const std::string& commit = (*headers)["x-repo-commit"];
        commit_.empty() && IsHubName(commit)) {
      commit_ = commit;
      FSL_RETURN_IF_ERROR(
          WriteFileAtomically(root_ / "refs" / revision_, {commit_}));
    }
    return WriteFileAtomically(Snapshot() / file, {body});
  }

  std::string name_, revision_, commit_;
  fs::path root_;
};

absl::StatusOr<fs::path> FetchFiles(Repository repository) {
  FSL_RETURN_IF_ERROR(repository.Get(kModelConfig));
  FSL_ASSIGN_OR_RETURN(const ModelLayout layout,
                       LayoutOf(repository.Snapshot()));
  if (layout == ModelLayout::kNone)
    return InputError(
        "its config.json is neither timm's nor transformers'. Download its "
        "weights, and name their file.");
  if (layout == ModelLayout::kTransformers) {
    const absl::Status status = repository.Get(kPreprocessorConfig);
    if (!absl::IsNotFound(status)) FSL_RETURN_IF_ERROR(status);
  }
  if (std::ranges::any_of(kUsualWeights, [&](const char* file) {
        return repository.Has(file);
      }))
    return repository.Snapshot();
  for (const char* file : kUsualWeights) {
    absl::Status status = repository.Get(file);
    if (status.ok()) return repository.Snapshot();
    if (!absl::IsNotFound(status)) return status;
  }
  return InputError(
      "it has no model.safetensors or pytorch_model.bin. Take a model whose "
      "weights are one such file.");
}

}  // namespace

bool IsHubId(const std::string& name) {
  const std::pair<std::string, std::string> versioned =
      absl::StrSplit(name, absl::MaxSplits('@', 1));
  const std::pair<std::string, std::string> parts =
      absl::StrSplit(versioned.first, absl::MaxSplits('/', 1));
  std::error_code absent;
  return IsHubName(parts.first) && IsHubName(parts.second) &&
         (versioned.second.empty() || IsHubName(versioned.second)) &&
         !HasWeightsExtension(versioned.first) && !fs::exists(name, absent);
}

absl::StatusOr<fs::path> FetchModel(const std::string& id) {
  auto folder = FetchFiles(Repository(id));
  if (folder.ok()) return folder;
  return InputError(id, ": ", folder.status().message());
}

}  // namespace fsl
