// The weights that come with fsl. docs/weights.md gives their origin and terms.

#ifndef FSL_WEIGHTS_SHIPPED_H_
#define FSL_WEIGHTS_SHIPPED_H_

#include <string_view>

namespace fsl {

// Their name, wherever a file of weights may stand.
inline constexpr char kShippedConv4[] = "fsl:conv4";

// The bytes of conv4.safetensors.
std::string_view ShippedConv4();

}  // namespace fsl

#endif  // FSL_WEIGHTS_SHIPPED_H_
