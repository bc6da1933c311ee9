// The ways in which pickles spell strings.

#ifndef FSL_FORMATS_PYTHON_TEXT_H_
#define FSL_FORMATS_PYTHON_TEXT_H_

#include <string>
#include <string_view>

#include "fsl/formats/pickle.h"

namespace fsl {

inline constexpr size_t kMaxNameBytes = 4096;

// These two write at most as many bytes to `to` as they read.
// The inside of Python 2's repr of a str.
std::string_view Unescape(std::string_view escaped, char* to);
// A byte for each character.
std::string_view Latin1(const PyValue& text, char* to);

// A name, which may be text, bytes or an integer, in UTF-8.
std::string TextOf(const PyValue& value);

}  // namespace fsl

#endif  // FSL_FORMATS_PYTHON_TEXT_H_
