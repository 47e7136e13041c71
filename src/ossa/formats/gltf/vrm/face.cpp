#include "ossa/formats/gltf/vrm/face.h"

#include <set>

#include "ossa/base/text.h"
#include "ossa/formats/gltf/carry.h"
#include "ossa/formats/gltf/schema.h"
#include "ossa/formats/gltf/vrm/expressions.h"
#include "ossa/formats/gltf/vrm/migrate.h"
#include "ossa/formats/gltf/weights_curve.h"

namespace ossa::gltf {
namespace {

constexpr Names<3> override_keys{"overrideMouth", "overrideBlink", "overrideLookAt"};

/// The position in `override_keys` of the one that acts on this expression, or `none`.
int group_of(std::string_view name) {
  if (is_among(name, Names<5>{"aa", "ih", "ou", "ee", "oh"})) return 0;
  if (is_among(name, Names<3>{"blink", "blinkLeft", "blinkRight"})) return 1;
  return is_gaze_expression(name) ? 2 : none;
}

FaceControl read_control(const Scene& avatar, const std::string& name, const Json& json) {
  FaceControl control{.name = name, .is_binary = json.get("isBinary", false)};
  for (int group = 0; group < std::ssize(override_keys); ++group) {
    const std::string kind = group == group_of(name) ? "" : json.text(override_keys[group]);
    if (kind == "block") control.overrides[group] = Override::block;
    if (kind == "blend") control.overrides[group] = Override::blend;
  }
  for (const Json& bind : json.list("morphTargetBinds")) {
    // Meshes that share a morph each have a bind, but the scene has one weight for them all.
    if (const MorphIndex morph = bound_morph(avatar, bind); morph != none) {
      control.binds.try_emplace(morph, bind.get("weight", 1.0f));
    }
  }
  return control;
}

/// Gives linear keys that follow the mix of the expressions, whatever bends and jumps it has.
class Player {
 public:
  Player(std::span<const FaceControl> controls, std::span<const MorphChannel> weights)
      : controls_(controls), weights_(weights) {}

  std::vector<MorphChannel> play() && {
    std::set<float> corners;
    for (const MorphChannel& channel : weights_) {
      std::ranges::copy(corners_of(channel.curve), std::inserter(corners, corners.end()));
    }
    for (const float time_s : corners) {
      if (!times_.empty()) add_keys_between(times_.back(), time_s, most_halvings);
      add_key(time_s);
    }
    const Shared<float> times = std::move(times_);
    std::vector<MorphChannel> channels;
    channels.reserve(keys_.size());
    for (auto& [morph, values] : keys_) {
      channels.push_back({morph, {Interpolation::linear, times, std::move(values)}});
    }
    return channels;
  }

 private:
  using Mix = std::map<MorphIndex, float>;

  static constexpr int most_halvings = 16;
  static constexpr float jump_s = 1e-3f;
  static constexpr float tolerance = 2e-3f;

  float weight_at(const MorphChannel& channel, float time_s) const {
    const float weight = std::clamp(sample_scalar(channel.curve, time_s), 0.0f, 1.0f);
    return controls_[channel.morph].is_binary ? static_cast<float>(weight > 0.5f) : weight;
  }

  Mix mix_at(float time_s) const {
    std::array<float, override_keys.size()> hidden{};
    for (const MorphChannel& channel : weights_) {
      const float weight = weight_at(channel, time_s);
      for (std::size_t group = 0; group < hidden.size() && weight > 0; ++group) {
        const Override kind = controls_[channel.morph].overrides[group];
        if (kind != Override::leave) hidden[group] += kind == Override::block ? 1 : weight;
      }
    }
    Mix mix;
    for (const MorphChannel& channel : weights_) {
      const FaceControl& control = controls_[channel.morph];
      float weight = weight_at(channel, time_s);
      if (const int group = group_of(control.name); group != none && hidden[group] > 0) {
        weight *= control.is_binary ? 0 : std::max(1 - hidden[group], 0.0f);
      }
      for (const auto& [morph, share] : control.binds) mix[morph] += share * weight;
    }
    return mix;
  }

  void add_key(float time_s) {
    times_.push_back(time_s);
    for (const auto& [morph, weight] : mix_at(time_s)) keys_[morph].push_back(weight);
  }

  void add_keys_between(float from_s, float to_s, int halvings) {
    const float middle_s = (from_s + to_s) / 2;
    if (halvings == 0 || std::min(middle_s - from_s, to_s - middle_s) < jump_s / 2) return;
    const Mix from = mix_at(from_s);
    const Mix to = mix_at(to_s);
    const auto strays = [&](float t) {
      return std::ranges::any_of(mix_at(std::lerp(from_s, to_s, t)), [&](const auto& it) {
        return std::abs(std::lerp(from.at(it.first), to.at(it.first), t) - it.second) > tolerance;
      });
    };
    if (!strays(0.3f) && !strays(0.7f)) return;
    add_keys_between(from_s, middle_s, halvings - 1);
    add_key(middle_s);
    add_keys_between(middle_s, to_s, halvings - 1);
  }

  std::span<const FaceControl> controls_;
  std::span<const MorphChannel> weights_;
  std::vector<float> times_;
  std::map<MorphIndex, std::vector<float>> keys_;
};

}  // namespace

std::vector<FaceControl> expression_controls(const Scene& avatar) {
  const Json extensions = reopen(avatar.carried)["extensions"];
  Warnings of_materials;
  const Json expressions = extensions["VRMC_vrm"]
                               ? extensions["VRMC_vrm"]["expressions"]
                               : migrate_expressions(extensions["VRM"], avatar, of_materials);
  std::vector<FaceControl> controls;
  for (const char* group : {"preset", "custom"}) {
    for (const auto& [name, json] : expressions[group].members()) {
      FaceControl control = read_control(avatar, name, json);
      if (!control.binds.empty()) controls.push_back(std::move(control));
    }
  }
  return controls;
}

std::vector<FaceControl> face_controls(const Scene& avatar) {
  std::vector<FaceControl> controls = expression_controls(avatar);
  std::set<std::string> names;
  for (const FaceControl& control : controls) names.insert(lower_case(control.name));
  for (MorphIndex m = 0; m < std::ssize(avatar.morphs) && !names.empty(); ++m) {
    const std::string& name = avatar.morphs[m].name;
    if (!names.contains(lower_case(name))) controls.push_back({name, {{m, 1.0f}}});
  }
  return controls;
}

std::vector<MorphChannel> play_controls(std::span<const FaceControl> controls,
                                        std::span<const MorphChannel> weights) {
  return Player(controls, weights).play();
}

Curve clamp_weight(const Curve& curve) {
  const auto is_weight = [&](float time_s) {
    const float weight = sample_scalar(curve, time_s);
    return weight >= 0 && weight <= 1;
  };
  if (std::ranges::all_of(corners_of(curve), is_weight)) return curve;
  const FaceControl itself{.binds = {{0, 1.0f}}};
  const MorphChannel channel{0, curve};
  return play_controls({&itself, 1}, {&channel, 1}).front().curve;
}

}  // namespace ossa::gltf
