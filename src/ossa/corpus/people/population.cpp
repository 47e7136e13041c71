#include "ossa/corpus/people/population.h"

#include "ossa/base/error.h"
#include "ossa/base/parse.h"
#include "ossa/base/settings.h"
#include "ossa/base/split.h"
#include "ossa/corpus/people/posing.h"
#include "ossa/media/bitmap.h"

namespace ossa::corpus {
namespace {

constexpr int population_version = 1;
constexpr Vec2 stature_range_m{1.4f, 2.1f};
constexpr Vec2 trait_range{0, 1};
/// What MakeHuman calls young and old.
constexpr Vec2 adult_years{25, 90};

struct Key {
  std::string_view name;
  Vec2 Population::* value;
  Vec2 range;
  bool is_normal;
};

constexpr Key keys[] = {
    {"male_stature_m", &Population::male_stature_m, stature_range_m, true},
    {"female_stature_m", &Population::female_stature_m, stature_range_m, true},
    {"weight", &Population::weight, trait_range, true},
    {"muscle", &Population::muscle, trait_range, true},
    {"age_years", &Population::age_years, adult_years, false},
    {"skin_tone", &Population::skin_tone, trait_range, false},
};

Vec2 parse_pair(const Key& key, std::string_view text) {
  const std::vector<std::string_view> items = split_list(text);
  if (items.size() != 2)
    fail("give two numbers: {}", key.is_normal ? "mean and deviation" : "lowest and highest");
  const float first = parse_number(items[0], key.range.x, key.range.y);
  return {first, key.is_normal ? parse_number(items[1], 0, (key.range.y - key.range.x) / 2)
                               : parse_number(items[1], first, key.range.y)};
}

float draw_normal(Vec2 spread, Vec2 range, Random& random) {
  while (true) {
    const float deviations = random.normal();
    const float value = spread.x + spread.y * deviations;
    if (std::abs(deviations) <= 3 && value >= range.x && value <= range.y) return value;
  }
}

void draw_hair(IdentityRow& identity, float years, Random& random) {
  constexpr Pixel black{22, 18, 16, 255}, brown{92, 60, 38, 255}, fair{200, 164, 104, 255},
      grey{176, 174, 170, 255};
  const float lightness = std::pow(random.unit(), 1 + 5 * identity.skin_tone);
  const Vec4 own = lightness < 0.6f
                       ? mix(to_linear(black), to_linear(brown), lightness / 0.6f)
                       : mix(to_linear(brown), to_linear(fair), (lightness - 0.6f) / 0.4f);
  identity.hair_color = mix(own, to_linear(grey), square(ease(45, 85, years) * random.unit()));
  const bool is_bald = identity.phenotype.gender < 0.5f && random.chance(0.12f);
  identity.hair_m = is_bald ? 0 : random.between(0.003f, 0.02f);
}

}  // namespace

void set_population(Population& population, std::string_view key, std::string_view value) {
  const std::string name = lower_case(trim(key));
  with_context(name, [&] {
    if (name == "female_share") {
      population.female_share = parse_number(value, 0, 1);
    } else if (const Key* found = std::ranges::find(keys, name, &Key::name);
               found != std::end(keys)) {
      population.*found->value = parse_pair(*found, value);
    } else {
      std::vector<std::string> known{"female_share"};
      for (const Key& it : keys) known.emplace_back(it.name);
      fail("is no key of a population; those are {}", join(known));
    }
  });
}

void read_population(Population& population, std::string_view text) {
  for (const SettingsTable& table : parse_settings(text, population_version)) {
    if (!table.name.empty())
      fail("line {}: a population has no table [{}]", table.line, table.name);
    for (const Setting& setting : table.settings) {
      with_context(fmt::format("line {}", setting.line),
                   [&] { set_population(population, setting.key, setting.value); });
    }
  }
}

std::string population_toml(const Population& population) {
  std::string text =
      fmt::format("version = {}\nfemale_share = {}\n", population_version, population.female_share);
  for (const Key& key : keys) {
    const Vec2 pair = population.*key.value;
    text += fmt::format("{} = [{}, {}]\n", key.name, pair.x, pair.y);
  }
  return text;
}

IdentityRow draw_identity(const Population& population, Random& random) {
  const bool is_female = random.chance(population.female_share);
  const float years = random.between(population.age_years.x, population.age_years.y);
  const float oldness = std::min((years - adult_years.x) / (adult_years.y - adult_years.x), 1.0f);
  const auto middling = [&] { return draw_normal({0.5f, 0.17f}, trait_range, random); };
  IdentityRow identity{
      .phenotype = {.gender = is_female ? random.between(0.85f, 1) : random.between(0, 0.15f),
                    .age = std::lerp(anny::adult_age, 1.0f, oldness),
                    .muscle = draw_normal(population.muscle, trait_range, random),
                    .weight = draw_normal(population.weight, trait_range, random),
                    .proportions = middling(),
                    .cupsize = middling(),
                    .firmness = middling(),
                    .african = square(random.unit()),
                    .asian = square(random.unit()),
                    .caucasian = square(random.unit())},
      .stature_m = draw_normal(is_female ? population.female_stature_m : population.male_stature_m,
                               stature_range_m, random),
      .skin_tone = random.between(population.skin_tone.x, population.skin_tone.y)};
  draw_hair(identity, years, random);
  return identity;
}

anny::Identity decode_into(const Template& body, IdentityRow& identity) {
  anny::Identity decoded = evaluate(body.model, identity.phenotype);
  identity.stature_m = decoded.stature_m;
  identity.joints = joints_in(body, decoded);
  return decoded;
}

anny::Identity meet_stature(const Template& body, IdentityRow& identity) {
  // Stature is nearly linear in `height`, and its slope nearly the same for all. So this takes two
  // or three decodes where `with_stature` takes seven.
  constexpr float metres_per_height = 1.08f;
  constexpr int most_steps = 8;
  const float wanted_m = identity.stature_m;
  float& height = identity.phenotype.height = body.phenotype.height;
  for (int step = 1;; ++step) {
    anny::Identity decoded = decode_into(body, identity);
    const float short_m = wanted_m - decoded.stature_m;
    if (std::abs(short_m) < 1e-3f || step == most_steps) return decoded;
    height = std::clamp(height + short_m / metres_per_height, 0.0f, 1.0f);
  }
}

}  // namespace ossa::corpus
