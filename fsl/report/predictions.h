// What `fsl predict` finds, and its forms.

#ifndef FSL_REPORT_PREDICTIONS_H_
#define FSL_REPORT_PREDICTIONS_H_

#include <string>
#include <vector>

namespace fsl {

struct Guess {
  int label = 0;
  double score = 0;
};

struct Answer {
  std::string file;
  std::string fault;           // why it cannot be read, if so
  int truth = -1;              // by its folder
  std::vector<Guess> guesses;  // the best first
  bool unlike = false;         // every class
  std::string thumbnail;       // a JPEG, if asked for
};

struct Predictions {
  std::vector<std::string> classes;
  // Those of them that were held out have guesses.
  std::vector<Answer> examples;
  int folds = 0;  // 0 if each was held out alone
  bool calibrated = false;
  std::vector<Answer> queries;
};

std::string PredictionsCsv(const Predictions& predictions);

// How far to trust them, in sentences.
std::vector<std::string> TrustNotes(const Predictions& predictions);

// A contact sheet by class, least sure first. It needs no other file, and has
// no script.
std::string PredictionsPage(const Predictions& predictions);

}  // namespace fsl

#endif  // FSL_REPORT_PREDICTIONS_H_
