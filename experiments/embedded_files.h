// What BUILD puts into the program, so that it needs none of these files.

#ifndef EXPERIMENTS_EMBEDDED_FILES_H_
#define EXPERIMENTS_EMBEDDED_FILES_H_

#include <initializer_list>

namespace fsl {

struct EmbeddedFile {
  const char* path;
  const char* text;
};

extern const std::initializer_list<EmbeddedFile> kTableFiles, kPresetFiles;
extern const char* const kGnuplot;

}  // namespace fsl

#endif  // EXPERIMENTS_EMBEDDED_FILES_H_
