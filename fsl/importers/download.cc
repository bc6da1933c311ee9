#include "fsl/importers/download.h"

#include <openssl/evp.h>

#include <array>
#include <fstream>

#include "absl/strings/escaping.h"
#include "fsl/base/http.h"
#include "fsl/base/status.h"
#include "fsl/formats/bytes.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kMaxDownloadBytes = int64_t{16} << 30;

// The makers publish no stronger sum. It guards against a broken download.
absl::StatusOr<std::string> Md5(const fs::path& file) {
  FSL_ASSIGN_OR_RETURN(const Mapping mapped, MapDownload(file));
  std::array<unsigned char, 16> sum{};
  EVP_Digest(mapped.bytes().data(), mapped.bytes().size(), sum.data(), nullptr,
             EVP_md5(), nullptr);
  return absl::BytesToHexString(
      {reinterpret_cast<const char*>(sum.data()), sum.size()});
}

absl::Status Transfer(const std::string& url, const fs::path& file) {
  std::ofstream out(file, std::ios::binary);
  const auto write = [&](std::string_view bytes) {
    return !(out << bytes).fail();
  };
  absl::Status got = out ? HttpGet({url, kMaxDownloadBytes}, write).status()
                         : absl::OkStatus();
  if (out.flush()) return got;
  return InputError("Cannot write ", file.string(),
                    ". Choose another --data_dir.");
}

}  // namespace

const std::map<std::string, Offer>& Offers() {
  const std::string omniglot =
      "https://raw.githubusercontent.com/brendenlake/omniglot/master/python/";
  const Download cifar = {
      "https://www.cs.toronto.edu/~kriz/cifar-100-python.tar.gz",
      "eb9058c3a382ffc7106e4002c42a8d85"};
  static const auto* const kOffers = new std::map<std::string, Offer>{
      {"omniglot",
       {{{omniglot + "images_background.zip",
          "68d2efa1b9178cc56df9314c21c6e718"},
         {omniglot + "images_evaluation.zip",
          "6b91aef0f799c5bb55b94e3f2daec811"}},
        28}},
      {"cifar100", {{cifar}, 32}},
      {"cifar_fs", {{cifar}, 32, "cifar_fs"}},
      {"fc100", {{cifar}, 32, "fc100"}},
      {"cub",
       {{{"https://data.caltech.edu/records/65de6-vp158/files/CUB_200_2011.tgz",
          "97eceeb196236b17998738112f37df78"}},
        84}},
      {"eurosat",
       {{{"https://zenodo.org/records/7711810/files/EuroSAT_RGB.zip",
          "f46e308c4d50d4bf32fedad2d3d62f3b"}},
        84}}};
  return *kOffers;
}

absl::StatusOr<fs::path> Fetch(
    const Offer& offer, const std::string& mirror, const fs::path& downloads,
    const std::function<void(const std::string&)>& note) {
  fs::path folder = downloads / fs::path(offer.files[0].url).stem().stem();
  std::error_code error;
  fs::create_directories(folder, error);
  for (const auto& [own_url, md5] : offer.files) {
    const std::string name = fs::path(own_url).filename();
    const fs::path file = folder / name,
                   partial = folder / ("." + name + ".partial");
    if (Md5(file).value_or("") == md5) continue;
    const std::string url =
        mirror.empty() ? own_url
                       : mirror + (mirror.ends_with('/') ? "" : "/") + name;
    note("Downloading " + url);
    absl::Status status = Transfer(url, partial);
    if (status.ok()) {
      const absl::StatusOr<std::string> sum = Md5(partial);
      status = !sum.ok() ? sum.status()
               : *sum == md5
                   ? absl::OkStatus()
                   : InputError("its MD5 is ", *sum, ", not ", md5, ".");
    }
    if (!status.ok()) {
      fs::remove(partial, error);
      return InputError("Cannot get ", url, ": ", status.message(),
                        " Try again, give --mirror, or put the file at ",
                        file.string(), ".");
    }
    fs::rename(partial, file);
  }
  return folder;
}

}  // namespace fsl
