#ifndef FSL_BASE_HASH_H_
#define FSL_BASE_HASH_H_

#include <memory>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

namespace fsl {

// SHA-256 of a sequence of parts. Each part's length is hashed too, so no two
// different sequences collide.
class Hasher {
 public:
  Hasher();

  Hasher& Add(std::string_view part);
  // 64 hexadecimal digits. Call it once, last.
  std::string Hex();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

// The plain one, as other programs compute it.
std::string Sha256(std::string_view bytes);

}  // namespace fsl

#endif  // FSL_BASE_HASH_H_
