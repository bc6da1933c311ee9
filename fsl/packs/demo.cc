// Only operations that IEEE 754 rounds exactly are used (no sine, no
// exponential), and random draws are never sibling operands or arguments, whose
// order is the compiler's choice.

#include "fsl/packs/demo.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "absl/strings/str_format.h"
#include "fsl/base/random.h"
#include "fsl/packs/fingerprint.h"

namespace fsl {
namespace {

constexpr int kSize = 32;
constexpr int kTrainClasses = 64;
constexpr int kValClasses = 16;
constexpr int kClasses = 100;
constexpr int kImagesPerClass = 60;

// What makes the task hard. Lengths are in units of half the image's side.
constexpr int kStrokes = 4;
constexpr double kOwnBackground = 0.35;  // share of a class's images
constexpr double kTurn = 0.35;           // tangent of half the largest angle
constexpr double kShift = 0.2;
constexpr double kWobble = 0.16;  // of each end of each stroke
constexpr double kNoise = 0.05;

using Colour = std::array<double, 3>;

struct Point {
  double x, y;
};

// The points whose distance from the segment is `radius`, give or take `width`:
// a bar, a disc or a ring.
struct Stroke {
  Point from, to;
  double radius, width;
};

using Figure = std::array<Stroke, kStrokes>;

// Stripes that fade from one colour to another.
struct Background {
  Colour first, second;
  Point frequency;
};

// How a shifted variant differs; the defaults are the demo set's.
struct Shift {
  Colour gain = {1, 1, 1};  // of each channel, about mid-grey
  double frequency = 1;
  double width = 1;
  double noise = 1;
};

Point Near(Point centre, double reach, RandomStream& random) {
  return {centre.x + random.Uniform(-reach, reach),
          centre.y + random.Uniform(-reach, reach)};
}

Colour RandomColour(double low, double high, RandomStream& random) {
  return {random.Uniform(low, high), random.Uniform(low, high),
          random.Uniform(low, high)};
}

Shift RandomShift(RandomKey key) {
  RandomStream random(key);
  return {RandomColour(0.4, 1, random), random.Uniform(0.5, 2),
          random.Uniform(0.8, 1.5), random.Uniform(0.3, 1)};
}

// The stroke after a bar starts at the bar's end.
Figure RandomFigure(RandomKey key) {
  RandomStream random(key);
  Figure figure;
  Point pen = Near({0, 0}, 0.6, random);
  for (Stroke& stroke : figure) {
    const double kind = random.Uniform();
    if (kind < 0.15) {
      stroke = {pen, pen, 0, random.Uniform(0.16, 0.26)};
    } else if (kind < 0.35) {
      stroke = {pen, pen, random.Uniform(0.2, 0.36), 0.06};
    } else {
      Point to = pen;
      while (std::abs(to.x - pen.x) + std::abs(to.y - pen.y) < 0.7) {
        to = Near({0, 0}, 0.65, random);
      }
      stroke = {pen, to, 0, random.Uniform(0.05, 0.1)};
    }
    pen = kind < 0.35 ? Near({0, 0}, 0.6, random) : stroke.to;
  }
  return figure;
}

Background RandomBackground(RandomKey key) {
  RandomStream random(key);
  return {RandomColour(0.05, 0.5, random), RandomColour(0.05, 0.5, random),
          Near({0, 0}, 2.5, random)};
}

// Mirrors half of the figures, so that a flip keeps the class as it does in
// photographs.
Figure Pose(Figure figure, RandomStream& random) {
  const double t = random.Uniform(-kTurn, kTurn);
  const double cosine = (1 - t * t) / (1 + t * t);
  const double sine = 2 * t / (1 + t * t);
  const double scale = random.Uniform(0.8, 1.1);
  const double mirror = random.Bernoulli(0.5) ? -1 : 1;
  const Point centre = Near({0, 0}, kShift, random);
  for (Stroke& stroke : figure) {
    for (Point* end : {&stroke.from, &stroke.to}) {
      const Point p = Near(*end, kWobble, random);
      *end = {centre.x + scale * (cosine * p.x - sine * p.y) * mirror,
              centre.y + scale * (sine * p.x + cosine * p.y)};
    }
    stroke.radius *= scale;
    stroke.width *= scale;
  }
  return figure;
}

// How much of the pixel at `p` the stroke covers, from 0 to 1.
double Coverage(const Stroke& stroke, Point p) {
  const Point along = {stroke.to.x - stroke.from.x,
                       stroke.to.y - stroke.from.y};
  const Point offset = {p.x - stroke.from.x, p.y - stroke.from.y};
  const double nearest =
      std::clamp((offset.x * along.x + offset.y * along.y) /
                     (along.x * along.x + along.y * along.y + 1e-9),
                 0.0, 1.0);
  const double dx = offset.x - nearest * along.x;
  const double dy = offset.y - nearest * along.y;
  const double outside =
      std::abs(std::sqrt(dx * dx + dy * dy) - stroke.radius) - stroke.width;
  return std::clamp(0.5 - outside * kSize / 2, 0.0, 1.0);
}

void Draw(Figure figure, const Background& background, const Shift& shift,
          RandomStream& random, uint8_t* out) {
  for (Stroke& stroke : figure) stroke.width *= shift.width;
  const Point frequency = {background.frequency.x * shift.frequency,
                           background.frequency.y * shift.frequency};
  const Colour ink = RandomColour(0.5, 0.95, random);
  const double phase = random.Uniform(8, 9) +
                       (shift.frequency > 1 ? 8 : 0);  // keeps `wave` positive
  for (int y = 0; y < kSize; ++y) {
    for (int x = 0; x < kSize; ++x) {
      const Point p = {(2 * x + 1.0) / kSize - 1, (2 * y + 1.0) / kSize - 1};
      double cover = 0;
      for (const Stroke& stroke : figure) {
        cover = std::max(cover, Coverage(stroke, p));
      }
      const double wave = phase + p.x * frequency.x + p.y * frequency.y;
      const double stripe = std::abs(2 * (wave - static_cast<int>(wave)) - 1);
      const double noise = shift.noise * random.Uniform(-kNoise, kNoise);
      for (int c = 0; c < 3; ++c) {
        const double paper =
            (1 - stripe) * background.first[c] + stripe * background.second[c];
        const double value = (1 - cover) * paper + cover * ink[c] + noise;
        *out++ = static_cast<uint8_t>(
            255 * (shift.gain[c] * value + (1 - shift.gain[c]) / 2));
      }
    }
  }
}

Split SplitOf(int label) {
  if (label < kTrainClasses) return Split::kTrain;
  return label < kTrainClasses + kValClasses ? Split::kVal : Split::kTest;
}

}  // namespace

Pack MakeDemoPack(const std::string& domain) {
  const RandomKey key = RandomKey().Fork("demo" + domain);
  const Shift shift = domain.empty() ? Shift() : RandomShift(key.Fork("shift"));
  constexpr size_t kBytes = ImageBytes(kSize);
  const auto pixels = std::make_shared<std::vector<uint8_t>>(kBytes * kClasses *
                                                             kImagesPerClass);
  PackInfo info;
  info.size = info.largest_source = kSize;
  info.resize_rule = "generated at this size";
  Fingerprinter fingerprinter;
  int64_t image = 0;
  for (int label = 0; label < kClasses; ++label) {
    info.classes.push_back(
        {absl::StrFormat("%s%02d", domain.empty() ? "shape" : domain, label),
         SplitOf(label), image, kImagesPerClass});
    const Figure figure = RandomFigure(key.Fork("figure").Fork(label));
    for (int i = 0; i < kImagesPerClass; ++i, ++image) {
      RandomStream random(key.Fork("image").Fork(image));
      const int64_t home =
          random.Bernoulli(kOwnBackground) ? label : random.Below(kClasses);
      const Figure posed = Pose(figure, random);
      uint8_t* out = pixels->data() + image * kBytes;
      Draw(posed, RandomBackground(key.Fork("background").Fork(home)), shift,
           random, out);
      fingerprinter.AddImage({out, kBytes});
    }
  }
  info.fingerprint = fingerprinter.Finish(info.classes);
  return {std::move(info), {pixels, pixels->data()}};
}

}  // namespace fsl
