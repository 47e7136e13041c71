#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>

namespace ossa::anny {

/// ANNY's age of a young adult. Ossa makes no younger body, and its cache holds none.
inline constexpr float adult_age = 2.0f / 3;

/// Whom a body shows, in ANNY's own terms. `traits` gives the ranges and meanings.
struct Phenotype {
  float gender = 0.5f;
  float age = adult_age;
  float muscle = 0.5f;
  float weight = 0.5f;
  float height = 0.5f;
  float proportions = 0.5f;
  float cupsize = 0.5f;
  float firmness = 0.5f;
  float african = 0.5f;
  float asian = 0.5f;
  float caucasian = 0.5f;
  std::map<std::string, float> local_changes;  ///< From -1 to 1; those not named are 0.

  bool operator==(const Phenotype&) const = default;
};

/// A number of the Phenotype, which runs from `lowest` to 1.
struct Trait {
  std::string_view name;
  float Phenotype::* value;
  std::string_view meaning;
  float lowest = 0;
};

inline constexpr std::array<Trait, 11> traits{{
    {"gender", &Phenotype::gender, "0 male, 1 female"},
    {"age", &Phenotype::age, "2/3 young adult, 1 old", adult_age},
    {"muscle", &Phenotype::muscle, "0 least, 1 most"},
    {"weight", &Phenotype::weight, "0 least, 1 most"},
    {"height", &Phenotype::height, "0 shortest, 1 tallest"},
    {"proportions", &Phenotype::proportions, "0 idealised, 1 uncommon"},
    {"cupsize", &Phenotype::cupsize, "0 smallest, 1 largest"},
    {"firmness", &Phenotype::firmness, "of the breasts; 0 least, 1 most"},
    {"african", &Phenotype::african, "ancestry, as a share of the three"},
    {"asian", &Phenotype::asian, "ancestry, as a share of the three"},
    {"caucasian", &Phenotype::caucasian, "ancestry, as a share of the three"},
}};

struct Parameter {
  std::string name;
  float value = 0;
};

/// "weight=0.9". A value out of its range is an Error.
Parameter parse_parameter(std::string_view text);
/// A name that is no trait is taken for a local change, which `evaluate` checks.
void set_parameter(Phenotype& phenotype, const Parameter& parameter);
/// Throws an Error for a number out of its range, such as a child's age.
void check_ranges(const Phenotype& phenotype);

struct Preset {
  std::string_view name;
  std::span<const Parameter> parameters;
};

std::span<const Preset> all_presets();
/// An unknown name is an Error that lists the known.
const Preset& preset_named(std::string_view name);
/// Changes only the traits that the preset names.
Phenotype with_preset(Phenotype phenotype, const Preset& preset);

/// A plausible adult; the same one for a seed on every machine. It models no real population.
Phenotype random_phenotype(std::uint64_t seed);

/// A bit for each extreme of a trait that MakeHuman sculpted, such as "female" or "maxweight".
using Extremes = std::uint32_t;

/// The bit of a word in a target's file name, or 0.
Extremes extreme_named(std::string_view word);

/// How near a phenotype is to each extreme.
class ExtremeShares {
 public:
  explicit ExtremeShares(const Phenotype& phenotype);

  /// The weight of a target that was sculpted for all of these at once: their shares' product.
  float weight_of(Extremes bits) const;

 private:
  std::array<float, 32> shares_{};
};

}  // namespace ossa::anny
