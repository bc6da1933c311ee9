// Images with equal pixels, which would let a query meet itself.

#ifndef FSL_IMPORTERS_COPIES_H_
#define FSL_IMPORTERS_COPIES_H_

#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "fsl/importers/layouts/listing.h"

namespace fsl {

// Each is an image to leave out, and the one with the same pixels that stays.
using Pairs = std::vector<std::pair<const Item*, const Item*>>;

// Such as "1 (a.png and b.png)."
std::string InWords(const Pairs& pairs);

// Such as "a; b; c; ...".
std::string SomeOf(std::vector<std::string> all);

// Without the first of each pair.
Listing Without(const Pairs& pairs, const Listing& listing);

// Is shown each class's images in turn.
class CopyFinder {
 public:
  void BeginClass() { of_class_.clear(); }
  // False if the class has these pixels already.
  bool Add(const std::vector<uint8_t>& pixels, const Item& item, Split split);

  const Pairs& WithinClasses() const { return within_classes_; }
  // Images that a later one of train, val and test has too.
  Pairs AcrossSplits() const;
  // Null unless most images, and of several classes, are one even grey.
  const Item* Blank() const;

 private:
  struct Copy {
    size_t hash;
    const Item* item;
    Split split;
  };

  struct Count {
    size_t images = 0, classes = 0;
  };

  std::vector<Copy> all_;
  // All three by hash.
  std::unordered_map<size_t, const Item*> of_class_;
  std::unordered_map<size_t, Copy> in_latest_split_;
  std::unordered_map<size_t, Count> plain_;
  Pairs within_classes_;
};

}  // namespace fsl

#endif  // FSL_IMPORTERS_COPIES_H_
