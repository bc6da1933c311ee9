// The tests of //tests/devices run once for each device, which $FSL_TEST_DEVICE
// names.

#ifndef TESTS_SUPPORT_DEVICE_H_
#define TESTS_SUPPORT_DEVICE_H_

#include <gtest/gtest.h>

#include <cstdlib>

#include "fsl/nn/model.h"
#include "fsl/run/machine.h"

namespace fsl {

inline const absl::StatusOr<Provenance>& TestMachine() {
  const char* asked = std::getenv("FSL_TEST_DEVICE");
  static const auto kMachine =
      SetUpMachine(asked ? asked : "cpu", /*threads=*/1);
  return kMachine;
}

inline at::Device TestDevice() { return {TestMachine().value().device}; }

// For a fixture's SetUp.
inline void SkipWithoutDevice() {
  if (!TestMachine().ok()) GTEST_SKIP() << TestMachine().status().message();
}

// Weights or a model.
template <typename Tensors>
Tensors OnTestDevice(const Tensors& tensors) {
  return Map(tensors, [](const at::Tensor& t) { return t.to(TestDevice()); });
}

}  // namespace fsl

#endif  // TESTS_SUPPORT_DEVICE_H_
