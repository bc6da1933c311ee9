#ifndef FSL_BASE_HTTP_H_
#define FSL_BASE_HTTP_H_

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace fsl {

struct HttpRequest {
  std::string url;
  int64_t max_bytes = 0;
  std::string token;   // which no other host sees
  int patience = 120;  // seconds without a byte
  bool headers_only = false;
};

// By their names in lower case.
using HttpHeaders = std::map<std::string, std::string>;

// Follows redirects, and gives the headers of the first answer. `take` gets the
// body piece by piece, and stops the transfer with false. 404 is kNotFound, and
// 401 and 403 are kPermissionDenied.
absl::StatusOr<HttpHeaders> HttpGet(
    const HttpRequest& request,
    const std::function<bool(std::string_view)>& take);

}  // namespace fsl

#endif  // FSL_BASE_HTTP_H_
