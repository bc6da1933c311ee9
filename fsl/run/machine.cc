#include "fsl/run/machine.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/Version.h>
#include <sqlite3.h>
#include <torch/version.h>
#include <unistd.h>

#include <array>
#include <fstream>

#include "absl/base/config.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "fsl/base/log.h"
#include "fsl/base/status.h"
#include "fsl/run/heap.h"
#include "google/protobuf/stubs/common.h"

namespace fsl {
namespace {

constexpr int kMaxThreads = 1024;

// CUDA 13 has dropped all before it.
constexpr int kLeastCapability = 75;

std::vector<Gpu> VisibleGpus() {
  std::vector<Gpu> gpus(at::hasCUDA() ? at::detail::getCUDAHooks().deviceCount()
                                      : 0);
  for (size_t i = 0; i < gpus.size(); ++i)
    gpus[i] = DescribeGpu({at::kCUDA, static_cast<c10::DeviceIndex>(i)});
  return gpus;
}

std::string TooOld(const Gpu& gpu) {
  return absl::StrCat("The ", gpu.name, " has compute capability ",
                      gpu.capability / 10.0, ", and CUDA 13 needs ",
                      kLeastCapability / 10.0, " or more.");
}

std::string ProcessorName() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "";
}

std::string HostName() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

absl::StatusOr<std::string> NamedDevice(const std::string& asked,
                                        std::span<const Gpu> gpus) {
  if (asked == "cpu") return "cpu";
  unsigned index = 0;
  absl::string_view number = asked;
  if (asked != "cuda" && !(absl::ConsumePrefix(&number, "cuda:") &&
                           absl::SimpleAtoi(number, &index))) {
    return InputError("--device=", asked, " is not auto, cpu, cuda or cuda:N.");
  }
  if (index >= gpus.size()) {
    return InputError("--device=", asked, ": this build's LibTorch sees ",
                      gpus.size(),
                      " CUDA devices. Use --device=cpu, or a build with "
                      "--config=cuda on a machine with a GPU.");
  }
  if (gpus[index].capability >= kLeastCapability)
    return absl::StrCat("cuda:", index);
  return InputError("--device=", asked, ": ", TooOld(gpus[index]),
                    " Use --device=cpu, or a newer GPU.");
}

}  // namespace

absl::StatusOr<std::vector<std::string>> ChooseDevices(
    const std::string& asked, std::span<const Gpu> gpus) {
  std::vector<std::string> devices;
  if (asked != "auto") {
    for (const absl::string_view name : absl::StrSplit(asked, ',')) {
      FSL_ASSIGN_OR_RETURN(devices.emplace_back(),
                           NamedDevice(std::string(name), gpus));
    }
    return devices;
  }
  for (size_t i = 0; i < gpus.size(); ++i) {
    if (gpus[i].capability >= kLeastCapability)
      devices.push_back(absl::StrCat("cuda:", i));
  }
  if (!devices.empty()) return devices;
  if (!gpus.empty()) Warn(TooOld(gpus[0]) + " So this runs on the CPU.");
  return std::vector<std::string>{"cpu"};
}

absl::StatusOr<std::vector<std::string>> ChooseDevices(
    const std::string& asked) {
  return ChooseDevices(asked,
                       asked == "cpu" ? std::vector<Gpu>() : VisibleGpus());
}

int Cores() { return at::get_num_threads(); }

absl::StatusOr<Provenance> SetUpMachine(const std::string& device,
                                        int threads) {
  if (threads < 0 || threads > kMaxThreads) {
    return InputError("--threads must be from 1 to ", kMaxThreads,
                      ", or 0 for all cores.");
  }
  KeepFreedMemory();
  // Setting the count also stops MKL from varying it, which would vary results.
  at::set_num_threads(threads > 0 ? threads : Cores());
  // Weight decay leaves dead channels with subnormal weights, as in a third of
  // FEAT's first layer, and Intel's cores multiply those 20 times slower.
  // LLVM's threads follow this one, and GCC's must each be told.
  at::Context::setFlushDenormal(true);
  at::parallel_for(0, Cores(), 1, [](int64_t /*begin*/, int64_t /*end*/) {
    at::Context::setFlushDenormal(true);
  });

  Provenance machine;
  FSL_ASSIGN_OR_RETURN(const auto devices, ChooseDevices(device));
  machine.device = devices[0];
  machine.device_name = ProcessorName();
  machine.instruction_set = at::get_cpu_capability();
  machine.threads = at::get_num_threads();
  machine.host = HostName();
  machine.library_versions = {
      {"abseil", absl::StrCat(ABSL_LTS_RELEASE_VERSION)},
      {"compiler", __VERSION__},
      {"libtorch", TORCH_VERSION},
      {"protobuf", absl::StrCat(GOOGLE_PROTOBUF_VERSION)},
      {"sqlite", sqlite3_libversion()}};
  if (const at::Device chosen(machine.device); chosen.is_cuda()) {
    machine.device_name = DescribeGpu(chosen).name;
    machine.library_versions.merge(SetUpGpuLibraries());
  }
  return machine;
}

}  // namespace fsl
