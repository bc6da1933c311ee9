#include "fsl/data/loader.h"

#include <ATen/ops/empty.h>

#include <algorithm>
#include <array>

#include "fsl/data/augment.h"

namespace fsl {
namespace {

struct Normalization {
  std::array<double, 3> mean, deviation;
};

Normalization Constants(InputConfig::Normalization kind) {
  switch (kind) {
    case InputConfig::IMAGENET:
      break;
    case InputConfig::MINI_IMAGENET:
      return {{120.39586422 / 255, 115.59361427 / 255, 104.54012653 / 255},
              {70.68188272 / 255, 68.27635443 / 255, 72.54505529 / 255}};
    case InputConfig::CIFAR:
      return {{125.3 / 255, 123.0 / 255, 113.9 / 255},
              {63.0 / 255, 62.1 / 255, 66.7 / 255}};
    case InputConfig::HALF:
      return {{0.5, 0.5, 0.5}, {0.5, 0.5, 0.5}};
    case InputConfig::INVERTED:
      return {{1, 1, 1}, {-1, -1, -1}};
  }
  return {{0.485, 0.456, 0.406}, {0.229, 0.224, 0.225}};
}

void Append(const std::vector<int64_t>& from, std::vector<int64_t>& to) {
  to.insert(to.end(), from.begin(), from.end());
}

}  // namespace

Loader::Loader(const Pack& pack, Split split, InputConfig input,
               at::Device device)
    : Loader(pack, pack.Classes(split), std::move(input), device) {}

Loader::Loader(Pack pack, std::vector<PackClass> classes, InputConfig input,
               at::Device device)
    : pack_(std::move(pack)),
      classes_(std::move(classes)),
      input_(std::move(input)),
      device_(device) {
  if (input_.size() == 0) input_.set_size(pack_.info().size);
}

at::Tensor Loader::Images(std::span<const int64_t> images,
                          const AugmentConfig& augment, RandomKey key) const {
  const int stored = pack_.info().size;
  const auto [mean, deviation] = Constants(input_.normalization());
  const bool bgr = input_.bgr();
  std::array<float, 3> gain{}, offset{};
  for (int c = 0; c < 3; ++c) {
    gain[c] = 1 / deviation[c];
    offset[c] = -mean[c] / deviation[c];
  }
  const at::Tensor batch = at::empty(
      {std::ssize(images), input_.size(), input_.size(), 3}, at::kFloat);
  float* out = batch.data_ptr<float>();
  for (size_t i = 0; i < images.size(); ++i) {
    Image<float> image(stored, stored);
    const std::span<const uint8_t> bytes = pack_.Pixels(images[i]);
#pragma omp simd
    for (size_t j = 0; j < bytes.size(); ++j)
      image.values[j] = bytes[j] / 255.0F;
    image = ApplyView(DrawView(augment, stored, key.Fork(i)), input_,
                      std::move(image));
    for (size_t j = 0; j < image.values.size(); j += 3) {
      if (bgr) std::swap(image.values[j], image.values[j + 2]);
      for (int c = 0; c < 3; ++c)
        *out++ = image.values[j + c] * gain[c] + offset[c];
    }
  }
  return batch.to(device_);
}

at::Tensor Loader::Pixels(std::span<const int64_t> images) const {
  const auto [mean, deviation] = Constants(input_.normalization());
  at::Tensor pixels = Images(images).cpu();
  for (int c = 0; c < 3; ++c)
    pixels.select(-1, c).mul_(deviation[c]).add_(mean[c]);
  return input_.bgr() ? pixels.flip(-1) : pixels;
}

at::Tensor Loader::Integers(std::span<const int64_t> values) const {
  const at::Tensor tensor = at::empty({std::ssize(values)}, at::kLong);
  std::ranges::copy(values, tensor.data_ptr<int64_t>());
  return tensor.to(device_);
}

at::Tensor Loader::Labels(int64_t ways, int64_t count) const {
  std::vector<int64_t> labels(count);
  for (int64_t i = 0; i < count; ++i) labels[i] = i * ways / count;
  return Integers(labels);
}

Episode Loader::Tasks(std::span<const Draw> draws, const AugmentConfig& augment,
                      RandomKey key) const {
  std::vector<int64_t> support, query;
  for (const Draw& draw : draws) {
    Append(draw.support, support);
    Append(draw.query, query);
  }
  const Draw& first = draws.front();
  const int64_t tasks = std::ssize(draws);
  return {
      Images(support, augment, key.Fork("support")).unflatten(0, {tasks, -1}),
      Labels(first.ways, std::ssize(first.support)),
      Images(query, augment, key.Fork("query")).unflatten(0, {tasks, -1}),
      Labels(first.ways, std::ssize(first.query)), first.ways};
}

at::Tensor Loader::SupportViews(const Draw& draw, int views,
                                const AugmentConfig& augment,
                                RandomKey key) const {
  std::vector<int64_t> copies;
  for (int view = 0; view < views; ++view) Append(draw.support, copies);
  return Images(copies, augment, key).unflatten(0, {views, -1});
}

}  // namespace fsl
