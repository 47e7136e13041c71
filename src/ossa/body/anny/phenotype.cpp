#include "ossa/body/anny/phenotype.h"

#include <bit>
#include <random>

#include "ossa/base/error.h"
#include "ossa/base/parse.h"
#include "ossa/base/text.h"

namespace ossa::anny {
namespace {

/// A sculpted extreme, whose share falls from 1 at `at` to 0 at `reach` from there.
struct Extreme {
  std::string_view word;
  float Phenotype::* trait;
  float at = 0;
  float reach = 0;  ///< 0 for an ancestry, whose share is its part of the three.
};

constexpr Extreme extremes[] = {
    {"male", &Phenotype::gender, 0, 1},
    {"female", &Phenotype::gender, 1, 1},
    {"young", &Phenotype::age, adult_age, 1 - adult_age},
    {"old", &Phenotype::age, 1, 1 - adult_age},
    {"minmuscle", &Phenotype::muscle, 0, 0.5f},
    {"averagemuscle", &Phenotype::muscle, 0.5f, 0.5f},
    {"maxmuscle", &Phenotype::muscle, 1, 0.5f},
    {"minweight", &Phenotype::weight, 0, 0.5f},
    {"averageweight", &Phenotype::weight, 0.5f, 0.5f},
    {"maxweight", &Phenotype::weight, 1, 0.5f},
    {"minheight", &Phenotype::height, 0, 1},
    {"maxheight", &Phenotype::height, 1, 1},
    {"idealproportions", &Phenotype::proportions, 0, 1},
    {"uncommonproportions", &Phenotype::proportions, 1, 1},
    {"mincup", &Phenotype::cupsize, 0, 0.5f},
    {"averagecup", &Phenotype::cupsize, 0.5f, 0.5f},
    {"maxcup", &Phenotype::cupsize, 1, 0.5f},
    {"minfirmness", &Phenotype::firmness, 0, 0.5f},
    {"averagefirmness", &Phenotype::firmness, 0.5f, 0.5f},
    {"maxfirmness", &Phenotype::firmness, 1, 0.5f},
    {"african", &Phenotype::african},
    {"asian", &Phenotype::asian},
    {"caucasian", &Phenotype::caucasian},
};

const Trait* trait_named(std::string_view name) {
  const auto found = std::ranges::find(traits, name, &Trait::name);
  return found == traits.end() ? nullptr : &*found;
}

void check_range(std::string_view name, float value) {
  const Trait* trait = trait_named(name);
  const float lowest = trait != nullptr ? trait->lowest : -1;
  if (value >= lowest && value <= 1) return;
  if (name == "age" && value < lowest) {
    fail(
        "age={} is not grown up, and Ossa makes only adults; give from 0.667 (young adult, 2/3) "
        "to 1 (old)",
        value);
  }
  fail("{}={} is out of range; give from {:.3g} to 1", name, value, lowest);
}

}  // namespace

Parameter parse_parameter(std::string_view text) {
  const std::size_t equals = text.find('=');
  const std::string name(trim(text.substr(0, equals)));
  if (equals == text.npos || name.empty()) {
    fail("\"{}\" is not NAME=VALUE; write it as weight=0.9, and see `ossa body --list`", text);
  }
  float value = 0;
  try {
    constexpr float any = std::numeric_limits<float>::max();
    value = parse_number(text.substr(equals + 1), -any, any);
  } catch (const Error&) {
    fail("{}: \"{}\" is not a number; write it as {}=0.75", name, text.substr(equals + 1), name);
  }
  check_range(name, value);
  return {name, value};
}

void set_parameter(Phenotype& phenotype, const Parameter& parameter) {
  if (const Trait* trait = trait_named(parameter.name)) {
    phenotype.*trait->value = parameter.value;
  } else {
    phenotype.local_changes[parameter.name] = parameter.value;
  }
}

void check_ranges(const Phenotype& phenotype) {
  for (const Trait& trait : traits) check_range(trait.name, phenotype.*trait.value);
  for (const auto& [name, value] : phenotype.local_changes) check_range(name, value);
}

std::span<const Preset> all_presets() {
  static const Parameter heavy[] = {{"weight", 1}, {"muscle", 0.25f}};
  static const Parameter thin[] = {{"weight", 0}, {"muscle", 0.3f}};
  static const Parameter strong[] = {{"weight", 0.75f}, {"muscle", 1}};
  static const Parameter tall_muscular[] = {{"weight", 0.6f}, {"muscle", 1}, {"height", 0.65f}};
  static const Parameter female[] = {{"gender", 1}};
  static const Parameter male[] = {{"gender", 0}};
  static const Preset presets[] = {{"default", {}},
                                   {"heavy", heavy},
                                   {"thin", thin},
                                   {"strong", strong},
                                   {"tall_muscular", tall_muscular},
                                   {"female", female},
                                   {"male", male}};
  return presets;
}

const Preset& preset_named(std::string_view name) {
  std::vector<std::string> known;
  for (const Preset& preset : all_presets()) {
    if (preset.name == name) return preset;
    known.emplace_back(preset.name);
  }
  fail("\"{}\" is not a preset; give one of {}", name, join(known));
}

Phenotype with_preset(Phenotype phenotype, const Preset& preset) {
  for (const Parameter& parameter : preset.parameters) set_parameter(phenotype, parameter);
  return phenotype;
}

Phenotype random_phenotype(std::uint64_t seed) {
  // The standard fixes this engine's numbers, but not those of its distributions.
  std::mt19937_64 engine(seed);
  const auto even = [&] { return std::ldexp(static_cast<float>(engine() >> 40), -24); };
  const auto middling = [&] {
    const float first = even();
    return (first + even()) / 2;
  };
  // ANNY's heights reach from 1.2 to 2.4 m; these give about 1.5 to 2.
  constexpr float shortest = 0.2f;
  constexpr float tallest = 0.6f;
  return {.gender = ease(0.25f, 0.75f, even()),
          .age = std::lerp(adult_age, 1.0f, square(even())),
          .muscle = middling(),
          .weight = even(),
          .height = std::lerp(shortest, tallest, middling()),
          .proportions = middling(),
          .cupsize = middling(),
          .firmness = middling(),
          .african = square(even()),
          .asian = square(even()),
          .caucasian = square(even())};
}

Extremes extreme_named(std::string_view word) {
  const auto found = std::ranges::find(extremes, word, &Extreme::word);
  return found == std::end(extremes) ? 0 : Extremes{1} << (found - extremes);
}

ExtremeShares::ExtremeShares(const Phenotype& phenotype) {
  const float ancestry = phenotype.african + phenotype.asian + phenotype.caucasian;
  std::ranges::transform(extremes, shares_.begin(), [&](const Extreme& extreme) {
    const float value = phenotype.*extreme.trait;
    if (extreme.reach == 0) return ancestry > 0 ? value / ancestry : 1.0f / 3;
    return std::max(0.0f, 1 - std::abs(value - extreme.at) / extreme.reach);
  });
}

float ExtremeShares::weight_of(Extremes bits) const {
  float weight = 1;
  for (; bits != 0; bits &= bits - 1) weight *= shares_[std::countr_zero(bits)];
  return weight;
}

}  // namespace ossa::anny
