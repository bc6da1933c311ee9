// What the build promises about the programs that it makes.

#include <ATen/Parallel.h>
#include <link.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "gmock/gmock.h"
#include "google/protobuf/text_format.h"
#include "gtest/gtest.h"
#include "tests/build/outer.pb.h"

namespace fsl {
namespace {

using ::testing::AnyOf;
using ::testing::ContainsRegex;
using ::testing::StartsWith;

// The real paths of the shared libraries in this process.
std::set<std::string> LoadedLibraries() {
  std::set<std::string> paths;
  dl_iterate_phdr(
      [](dl_phdr_info* info, size_t /*size*/, void* out) {
        if (std::filesystem::exists(info->dlpi_name)) {
          static_cast<std::set<std::string>*>(out)->insert(
              std::filesystem::canonical(info->dlpi_name));
        }
        return 0;
      },
      &paths);
  return paths;
}

TEST(ToolchainTest, ParallelForUsesLibTorchsThreads) {
  at::set_num_threads(3);
  std::vector<std::thread::id> ids(12);
  at::parallel_for(0, 12, 1, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) ids[i] = std::this_thread::get_id();
  });
  EXPECT_EQ(std::set(ids.begin(), ids.end()).size(), at::get_num_threads());
  EXPECT_GT(at::get_num_threads(), 1);
}

TEST(ToolchainTest, LoadsOneOpenMpRuntime) {
  EXPECT_THAT(LoadedLibraries(),
              testing::Contains(ContainsRegex("/lib[gi]?omp5?\\.so")).Times(1));
}

TEST(ToolchainTest, LoadsOnlyGlibcFromTheHost) {
  EXPECT_THAT(
      LoadedLibraries(),
      testing::Each(
          AnyOf(StartsWith(FSL_PREFIX),
                ContainsRegex("/(ld|lib(c|dl|m|pthread|rt|util))[-.][^/]*$"))));
}

TEST(ToolchainTest, SchemasImportEachOther) {
  build_test::Outer outer;
  ASSERT_TRUE(google::protobuf::TextFormat::ParseFromString("inner {size: 84}",
                                                            &outer));
  EXPECT_EQ(outer.inner().size(), 84);
}

}  // namespace
}  // namespace fsl
