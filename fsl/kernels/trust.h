// Fast paths are checked against plain ones on each device that they meet. One
// that fails is not used again by this process.

#ifndef FSL_KERNELS_TRUST_H_
#define FSL_KERNELS_TRUST_H_

#include <ATen/core/Tensor.h>

#include <functional>
#include <set>
#include <string>

namespace fsl {

// Whether `path` may run on `device`. The first call for the pair runs `check`.
bool Trusted(
    const std::string& path, at::Device device,
    const std::function<void()>& check = [] {});

// Runs `check`. If that throws for another reason than a lack of memory, warns
// and withdraws the trust.
bool Passes(const std::string& path, at::Device device,
            const std::function<void()>& check);

// Throws unless they differ by at most `tolerance` (1 + the largest of
// |plain|), or the plain one is not finite.
void CheckAgreement(const at::Tensor& fast, const at::Tensor& plain,
                    double tolerance);

// The paths that have failed, on any device.
std::set<std::string> DistrustedPaths();

}  // namespace fsl

#endif  // FSL_KERNELS_TRUST_H_
