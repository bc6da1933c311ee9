// Reads the golden files, whose format golden.py defines.

#ifndef TESTS_ORACLE_GOLDEN_H_
#define TESTS_ORACLE_GOLDEN_H_

#include <google/protobuf/message.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <ostream>
#include <span>
#include <string>
#include <vector>

namespace fsl {

struct GoldenCase {
  std::string name;
  nlohmann::json data;

  friend void PrintTo(const GoldenCase& c, std::ostream* out) {
    *out << c.name;
  }
};

// The cases of golden/FILE.json.
std::vector<GoldenCase> GoldenCases(const std::string& file);

// `tolerance` is relative to the expected norm.
testing::AssertionResult MatchesDigest(std::span<const double> values,
                                       const nlohmann::json& digest,
                                       double tolerance);

void ParseJson(const nlohmann::json& json, google::protobuf::Message& message);

template <typename Message>
Message JsonProto(const nlohmann::json& json) {
  Message message;
  ParseJson(json, message);
  return message;
}

}  // namespace fsl

#endif  // TESTS_ORACLE_GOLDEN_H_
