#include "fsl/packs/pack.h"

#include <ranges>
#include <stdexcept>
#include <utility>

namespace fsl {

const char* SplitName(Split split) {
  constexpr const char* kNames[] = {"train", "val", "test"};
  return kNames[static_cast<int>(split)];
}

Pack::Pack(PackInfo info, std::shared_ptr<const uint8_t> pixels)
    : info_(std::make_shared<const PackInfo>(std::move(info))),
      pixels_(std::move(pixels)) {}

int64_t Pack::images() const {
  if (info_->classes.empty()) return 0;
  return info_->classes.back().first + info_->classes.back().count;
}

std::vector<PackClass> Pack::Classes(Split split) const {
  std::vector<PackClass> classes;
  for (const PackClass& each : info_->classes) {
    if (each.split == split) classes.push_back(each);
  }
  return classes;
}

std::span<const uint8_t> Pack::Pixels(int64_t image) const {
  if (image < 0 || image >= images()) {
    throw std::out_of_range("Pack::Pixels: no image " + std::to_string(image));
  }
  const int64_t bytes = ImageBytes(info_->size);
  return {pixels_.get() + image * bytes, static_cast<size_t>(bytes)};
}

std::vector<std::string_view> Pack::Files() const {
  std::vector<std::string_view> files;
  for (const auto file : std::views::split(info_->files, '\0'))
    files.emplace_back(file.begin(), file.end());
  files.resize(images());
  return files;
}

}  // namespace fsl
