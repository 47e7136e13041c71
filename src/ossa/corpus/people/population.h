#pragma once

#include <span>

#include "ossa/corpus/people/template.h"
#include "ossa/corpus/random.h"
#include "ossa/corpus/schema.h"

namespace ossa::corpus {

/// Whom a corpus shows. It models no real population.
struct Population {
  float female_share = 0.5f;
  // Mean and deviation of a normal distribution, which is cut at three deviations.
  Vec2 male_stature_m{1.76f, 0.07f};
  Vec2 female_stature_m{1.63f, 0.065f};
  Vec2 weight{0.55f, 0.22f};
  Vec2 muscle{0.45f, 0.18f};
  // Lowest and highest of an even distribution.
  Vec2 age_years{25, 80};
  Vec2 skin_tone{0, 1};
};

/// A key has its member's name, and a pair is "1.7,0.05". An unknown key or a bad value is an
/// Error.
void set_population(Population& population, std::string_view key, std::string_view value);
/// Sets the keys of a TOML file.
void read_population(Population& population, std::string_view text);
std::string population_toml(const Population& population);

/// A person without clothes or joints. `stature_m` is as drawn, and not yet met by the phenotype.
IdentityRow draw_identity(const Population& population, Random& random);

/// Finds the `height` that gives the row's stature within a millimetre, or the nearest that there
/// is, and then decodes it.
anny::Identity meet_stature(const Template& body, IdentityRow& identity);
/// Sets the row's stature and joints from its phenotype.
anny::Identity decode_into(const Template& body, IdentityRow& identity);

}  // namespace ossa::corpus
