// Whatever the bytes, a parser either reads them or throws FormatError.

#include <cstdlib>
#include <set>

#include "fsl/base/files.h"
#include "fsl/base/random.h"
#include "fsl/formats/archive.h"
#include "fsl/formats/numpy.h"
#include "fsl/formats/python_text.h"
#include "fsl/formats/tensors.h"
#include "gtest/gtest.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

const fs::path kSamples = "tests/formats/samples";

// Whether `read` accepts its input.
bool Accepts(const auto& read) { return Parse("", read).ok(); }

// In a block of exactly its size, so that the sanitizer sees any overrun.
void ReadAll(const std::vector<char>& input) {
  const std::string_view bytes(input.data(), input.size());
  Accepts([&] { ParseTensors(bytes); });
  Accepts([&] { ReadNpy(bytes); });
  Accepts([&] {
    std::vector<char> room(bytes.size());
    const Pickle pickle(bytes, room);
    for (const PyValue& value : pickle.values()) {
      if (value.kind == PyValue::Kind::kEscapedText)
        Accepts([&] { TextOf(value); });
      if (IsArray(value) || value.items.size() > 3)
        Accepts([&] { IntegersOf(value); });
    }
  });
}

void Mutate(RandomStream& random, std::vector<char>& bytes) {
  // Most of a file's structure is near its start.
  const int64_t size = std::ssize(bytes);
  const auto place = [&] {
    return random.Below(random.Bernoulli(0.5) ? size
                                              : std::min<int64_t>(size, 600));
  };
  const int64_t at = place(), length = std::min(1 + random.Below(8), size - at);
  switch (random.Below(6)) {
    case 0:
      bytes[at] = static_cast<char>(random.Below(256));
      break;
    case 1:
      bytes[at] =
          static_cast<char>(bytes[at] + (random.Bernoulli(0.5) ? 1 : -1));
      break;
    case 2:
      std::fill_n(&bytes[at], length, random.Bernoulli(0.5) ? '\xff' : '\x7f');
      break;
    case 3:
      bytes[at] = bytes[place()];
      break;
    case 4:
      bytes.erase(bytes.begin() + at, bytes.begin() + at + length - 1);
      break;
    default:
      bytes.resize(at + 1);
  }
}

std::vector<std::string> Corpus() {
  std::set<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(kSamples)) {
    if (entry.is_regular_file()) files.insert(entry.path());
  }
  std::vector<std::string> corpus;
  for (const fs::path& file : files) {
    corpus.push_back(ReadFile(file, 1 << 20).value());
    if (file.extension() == ".npz")
      corpus.push_back(ReadArchive(corpus.back(), 1 << 20)->at("images.npy"));
  }
  return corpus;
}

TEST(Fuzz, MutatedSamplesNeverBreakAParser) {
  const char* asked = std::getenv("FUZZ_ROUNDS");
  const int rounds = asked != nullptr ? std::stoi(asked) : 150;
  const std::vector<std::string> corpus = Corpus();
  ASSERT_GT(corpus.size(), 40);
  RandomStream random{RandomKey(5)};
  for (const std::string& sample : corpus) {
    for (int round = 0; round < rounds; ++round) {
      std::vector<char> bytes(sample.begin(), sample.end());
      for (int64_t i = random.Below(3); i >= 0; --i) Mutate(random, bytes);
      ASSERT_NO_THROW(ReadAll({bytes.begin(), bytes.end()}));
    }
  }
}

TEST(Pickle, DepthCyclesAndHugeCountsCostNothing) {
  const auto accepts = [](const std::string& bytes) {
    std::vector<char> room(bytes.size());
    return Accepts([&] { const Pickle pickle(bytes, room); });
  };
  EXPECT_TRUE(accepts("N" + std::string(100'000, '\x85') + "."));
  EXPECT_TRUE(accepts("]q\1h\1a."));
  EXPECT_FALSE(accepts("Nr\xff\xff\xff\x7f."));
  EXPECT_FALSE(accepts("\x8e\xff\xff\xff\xff\xff\xff\xff\x7f."));
}

TEST(Tensors, APickleThatWouldCallAFunctionCallsNothing) {
  const TensorFile file =
      ParseTensors(ReadFile(kSamples / "weights/call.pth", 1 << 20).value());
  EXPECT_EQ(file.tensors.size(), 1);
  EXPECT_FALSE(fs::exists("called"));
}

TEST(Tensors, ShortFloatsAreExact) {
  const TensorFile file =
      ParseTensors(ReadFile(kSamples / "weights/short.pth", 1 << 20).value());
  for (const char* name : {"half", "brain"})
    EXPECT_EQ(file.tensors.at(name).values,
              (std::vector<float>{-1.5, 0x1p-20, 1024}));
}

}  // namespace
}  // namespace fsl
