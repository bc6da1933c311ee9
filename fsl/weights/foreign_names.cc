#include "fsl/weights/foreign_names.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <ranges>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "fsl/formats/bytes.h"
#include "fsl/weights/foreign_shapes.h"
#include "fsl/weights/timm_names.h"

namespace fsl {
namespace {

constexpr char kSupported[] =
    "Take a DINOv2, a plain ViT or ResNet, or a Conv4, ResNet-12 or WRN of "
    "FEAT, Unicorn-MAML or LibFewShot.";

// A backbone has both tensors, under one prefix.
struct Signature {
  std::string_view first, second;
};
constexpr Signature kLibFewShotConv4 = {"layer1.0.weight", "layer4.1.weight"};
constexpr Signature kSignatures[] = {
    {"cls_token", "patch_embed.proj.weight"},
    {"0.0.weight", "3.1.weight"},
    {"layer1.0.conv1.weight", "layer3.0.conv1.weight"},
    kLibFewShotConv4};

// By a part of a tensor's name. The first that fits is right.
constexpr std::pair<std::string_view, const char*> kOtherNetworks[] = {
    {"relative_position_bias", "a Swin or BEiT transformer"},
    {"class_embedding", "CLIP"},
    {"mlp.w12.", "a ViT with SwiGLU, such as DINOv2's giant"},
    {"rope_embed.", "a ViT with rotary positions, such as DINOv3"},
    {"dist_token", "a distilled DeiT"},
    {"norm_pre.", "a ViT with a norm before its blocks, such as CLIP's"},
    {"fc_norm.", "a ViT that averages its patches"},
    {"attn_pool.", "a ViT that pools by attention"},
    {"conv_dw.", "a ConvNeXt, EfficientNet or MobileNet"},
    {"denseblock1.", "a DenseNet"},
    {"features.0.", "a network of torchvision, such as VGG or MobileNet"},
    {"trunk.0.", "a network of \"A Closer Look at Few-shot Classification\""}};

// Without what DataParallel and torch.compile add, at any depth.
std::string Unwrapped(std::string_view name) {
  return absl::StrJoin(absl::StrSplit(name, '.',
                                      [](std::string_view part) {
                                        return part != "module" &&
                                               part != "_orig_mod";
                                      }),
                       ".");
}

// What stands before `end`, if the name ends in those whole parts.
std::optional<std::string> Before(std::string_view name, std::string_view end) {
  if (absl::ConsumeSuffix(&name, end) && (name.empty() || name.ends_with('.')))
    return std::string(name);
  return std::nullopt;
}

std::string Few(const std::vector<std::string>& names, size_t most) {
  return absl::StrCat(
      absl::StrJoin(names.begin(), names.begin() + std::min(most, names.size()),
                    ", "),
      names.size() > most ? absl::StrCat(" and ", names.size() - most, " more")
                          : "");
}

// The file's own names, by their unwrapped forms.
using Names = std::map<std::string, std::string>;

// Of several copies, a teacher or the query encoder of MoCo, or else the first.
std::optional<std::string> FindPrefix(const Names& names) {
  std::optional<std::string> found;
  for (const std::string& name : std::views::keys(names)) {
    for (const auto& [first, second] : kSignatures) {
      const std::optional<std::string> prefix = Before(name, first);
      if (!prefix || !names.contains(absl::StrCat(*prefix, second))) continue;
      if (absl::StrContains(*prefix, "teacher") ||
          prefix->ends_with("encoder_q."))
        return prefix;
      if (!found) found = prefix;
    }
  }
  return found;
}

void RefuseOtherNetworks(const Names& names, std::string_view prefix) {
  for (const auto& [part, network] : kOtherNetworks) {
    for (const auto& [name, own] : names) {
      if (name.starts_with(prefix) && absl::StrContains(name, part)) {
        throw FormatError(absl::StrCat("is ", network, " (it has ", own,
                                       "), which is not supported"),
                          kSupported);
      }
    }
  }
}

struct Renamer {
  // Empty for a tensor to drop.
  std::string operator()(std::string_view name) const {
    for (const auto& [theirs, ours] :
         {std::pair("slf_attn.", "head."), {"fcone.", "head.linear."}}) {
      if (const size_t at = name.find(theirs); at != std::string_view::npos)
        return absl::StrCat(ours, absl::StripPrefix(name.substr(at), theirs));
    }
    if (!absl::ConsumePrefix(&name, prefix)) return "";
    // MAML's head, for which Unicorn-MAML has only a placeholder.
    if (prefix == "encoder." && absl::ConsumePrefix(&name, "fc."))
      return has_one_vector ? "" : absl::StrCat("head.linear.", name);
    for (const std::string_view head :
         {"head.", "heads.", "pooler.", "fc.", "classifier.", "masked_embed",
          "mask_token", "temperature", "logit_scale"}) {
      if (absl::StartsWithIgnoreCase(name, head)) return "";
    }
    // Its blocks count from 1.
    if (is_libfewshot && name.size() > 6 && name.starts_with("layer"))
      return absl::StrCat("encoder.", name[5] - '1', name.substr(6));
    return absl::StrCat("encoder.", name);
  }

  std::string prefix;
  bool has_one_vector, is_libfewshot;
};

// Some ViTs have positions for their patches alone.
void PlaceClassToken(TensorFile& file) {
  const auto found = file.tensors.find("encoder.pos_embed");
  if (found == file.tensors.end()) return;
  auto& [shape, values] = found->second;
  if (shape.size() != 3 || shape[0] != 1 || values.empty() ||
      std::fmod(std::sqrt(shape[1]), 1) != 0)
    return;
  ++shape[1];
  values.insert(values.begin(), shape[2], 0);
}

}  // namespace

bool IsOfBackbone(std::string_view name) {
  return std::ranges::any_of(kSignatures, [&](const Signature& signature) {
    return Before(Unwrapped(name), signature.second).has_value();
  });
}

ForeignNetwork UseOurNames(TensorFile& file) {
  UseTimmNames(file);
  Names names;
  for (const std::string& name : std::views::keys(file.tensors)) {
    if (name.ends_with("num_batches_tracked")) continue;
    if (!names.emplace(Unwrapped(name), name).second)
      throw FormatError("has two tensors that both mean " + Unwrapped(name));
  }
  const std::optional<std::string> prefix = FindPrefix(names);
  RefuseOtherNetworks(names, prefix.value_or(""));
  if (!prefix) {
    const auto own = std::views::values(names);
    throw FormatError("matches no backbone. Its tensors are " +
                          Few({own.begin(), own.end()}, 40),
                      kSupported);
  }
  const Renamer rename{
      *prefix,
      std::ranges::any_of(std::views::keys(names),
                          [](const std::string& name) {
                            return name.ends_with("fcone.weight");
                          }),
      names.contains(absl::StrCat(*prefix, kLibFewShotConv4.first))};
  std::map<std::string, Floats> renamed;
  std::vector<std::string> dropped;
  for (const auto& [name, own] : names) {
    if (const std::string ours = rename(name); ours.empty()) {
      dropped.push_back(own);
    } else if (!renamed.emplace(ours, std::move(file.tensors[own])).second) {
      throw FormatError("has two tensors that both mean " + ours);
    }
  }
  file.tensors = std::move(renamed);
  PlaceClassToken(file);

  ForeignNetwork network{GuessConfig(file, rename.is_libfewshot)};
  if (!file.entry.empty())
    network.notes.push_back("Took the entry \"" + file.entry + "\".");
  if (!prefix->empty())
    network.notes.push_back("Took the backbone under \"" + *prefix + "\".");
  if (!dropped.empty())
    network.notes.push_back("Left out " + Few(dropped, 4) + ".");
  return network;
}

}  // namespace fsl
