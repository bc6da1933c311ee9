// BOIL (Oh et al., 2021): MAML that adapts the backbone, and holds the head.

#include "fsl/learners/maml.h"

namespace fsl {
namespace {

class Boil : public Maml {
 public:
  using Maml::Maml;

 private:
  bool Holds(const std::string& name) const override {
    return name.starts_with("head.");
  }
};

const RegisteredLearner kBoil({
    .kind = "BOIL",
    .about = "MAML that adapts the backbone alone (Oh et al., 2021)",
    .make = Make<Boil>,
    .has_temperature = true,
    .has_inner_loop = true,
    .tied_to_ways = true,
    .fixed_ways = true,
});

}  // namespace
}  // namespace fsl
