#ifndef TESTS_SUPPORT_SMALL_HEADS_H_
#define TESTS_SUPPORT_SMALL_HEADS_H_

namespace fsl {

// Settings of a learner under which every head is quick.
inline constexpr char kSmallHeads[] = R"pb(
  baseline { epochs: 5 }
  gnn { width: 4 }
  leo { latents: 4 steps: 2 }
  ptmap { steps: 3 iterations: 5 }
  snail { filters: 4 }
  tim { steps: 3 }
  fewture { steps: 2 masked: 1 }
)pb";

}  // namespace fsl

#endif  // TESTS_SUPPORT_SMALL_HEADS_H_
