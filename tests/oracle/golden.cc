#include "tests/oracle/golden.h"

#include <cmath>
#include <fstream>
#include <numeric>
#include <stdexcept>

#include "fsl/config/text.h"
#include "tests/support/noise.h"

namespace fsl {
namespace {

// For gradients that are zero but for rounding, such as a bias's before a norm.
constexpr double kRounding = 1e-11;

double Dot(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

}  // namespace

std::vector<GoldenCase> GoldenCases(const std::string& file) {
  const nlohmann::json all = nlohmann::json::parse(
      std::ifstream("tests/oracle/golden/" + file + ".json"));
  std::vector<GoldenCase> cases;
  for (const auto& [name, data] : all.items()) cases.push_back({name, data});
  return cases;
}

testing::AssertionResult MatchesDigest(std::span<const double> values,
                                       const nlohmann::json& digest,
                                       double tolerance) {
  std::vector<double> actual = {static_cast<double>(values.size()),
                                std::sqrt(Dot(values, values))};
  std::vector<double> probe(values.size());
  for (const char* name : {"probe0", "probe1"}) {
    FillWithNoise(name, probe);
    actual.push_back(Dot(values, probe));
  }
  const auto expected = digest.get<std::vector<double>>();
  const double limit = tolerance * expected[1] + kRounding;
  for (size_t i = 0; i < actual.size(); ++i) {
    if (std::abs(actual[i] - expected.at(i)) <= limit) continue;
    return testing::AssertionFailure()
           << "size, norm and projections are " << nlohmann::json(actual).dump()
           << ", not " << digest.dump();
  }
  return testing::AssertionSuccess();
}

// Their strings are all names of enums' values or of kinds.
static std::string AsTextProto(const nlohmann::json& json) {
  std::string text;
  for (const auto& [key, value] : json.items()) {
    text += key + ": " +
            (value.is_object()   ? "{" + AsTextProto(value) + "}"
             : value.is_string() ? value.get<std::string>()
                                 : value.dump()) +
            " ";
  }
  return text;
}

void ParseJson(const nlohmann::json& json, google::protobuf::Message& message) {
  const absl::Status status = ParseText(AsTextProto(json), "golden", message);
  if (!status.ok()) throw std::invalid_argument(status.ToString());
}

}  // namespace fsl
