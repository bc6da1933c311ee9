#include "fsl/base/http.h"

#include <curl/curl.h>

#include <array>
#include <cstdlib>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "fsl/base/log.h"

namespace fsl {
namespace {

struct Receiver {
  static size_t Receive(char* bytes, size_t /*size*/, size_t count,
                        void* self) {
    Receiver& own = *static_cast<Receiver*>(self);
    own.received += count;
    curl_off_t total = 0;
    curl_easy_getinfo(own.curl, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &total);
    own.bulletin.Post(absl::StrCat(
        "Downloaded ", own.received / 1'000'000,
        total > 0 ? absl::StrCat(" of ", total / 1'000'000) : "", " MB"));
    return own.take({bytes, count}) ? count : CURL_WRITEFUNC_ERROR;
  }

  CURL* curl;
  const std::function<bool(std::string_view)>& take;
  size_t received = 0;
  Bulletin bulletin;
};

}  // namespace

absl::StatusOr<HttpHeaders> HttpGet(
    const HttpRequest& request,
    const std::function<bool(std::string_view)>& take) {
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> owner(
      curl_easy_init(), curl_easy_cleanup);
  CURL* curl = owner.get();
  Receiver receiver{curl, take};
  std::array<char, CURL_ERROR_SIZE> cause{};
  const int64_t patience = request.patience;
  curl_easy_setopt(curl, CURLOPT_URL, request.url.c_str());
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "fsl");
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, &Receiver::Receive);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &receiver);
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, cause.data());
  curl_easy_setopt(curl, CURLOPT_NOBODY, request.headers_only ? 1L : 0L);
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl, CURLOPT_MAXFILESIZE_LARGE, request.max_bytes);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, patience);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, patience);
  if (!request.token.empty()) {
    curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, request.token.c_str());
  }
  if (const char* authorities = std::getenv("SSL_CERT_FILE"))
    curl_easy_setopt(curl, CURLOPT_CAINFO, authorities);
  if (curl_easy_perform(curl) != CURLE_OK) {
    int64_t code = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &code);
    return absl::Status(code == 404 ? absl::StatusCode::kNotFound
                        : code == 401 || code == 403
                            ? absl::StatusCode::kPermissionDenied
                            : absl::StatusCode::kInvalidArgument,
                        absl::StrCat(cause.data(), "."));
  }
  HttpHeaders headers;
  for (curl_header* each = nullptr;
       (each = curl_easy_nextheader(curl, CURLH_HEADER, 0, each)) != nullptr;)
    headers[absl::AsciiStrToLower(each->name)] = each->value;
  return headers;
}

}  // namespace fsl
