// The experiment that a binary holds, so that it needs no file at run time. The
// `experiment` macro defines these.

#ifndef EXPERIMENTS_EMBEDDED_H_
#define EXPERIMENTS_EMBEDDED_H_

namespace fsl {

extern const char* const kExperimentName;
extern const char* const kTableText;
extern const char* const kPresetsText;

}  // namespace fsl

#endif  // EXPERIMENTS_EMBEDDED_H_
