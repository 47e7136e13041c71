#include "ossa/corpus/import/estimates.h"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "ossa/base/text.h"
#include "ossa/corpus/import/joint_names.h"
#include "ossa/corpus/rows.h"

namespace ossa::corpus {
namespace {

using Json = nlohmann::json;

constexpr int estimates_version = 1;
/// Of a person who is given neither a height nor a stature.
constexpr float usual_stature_m = 1.7f;

/// A JSON object that has no key but the known, since a misspelt one would be a wrong label.
class Object {
 public:
  Object(const Json& json, std::initializer_list<std::string_view> known) : json_(json) {
    if (!json.is_object()) fail("should be an object, not {}", json.type_name());
    for (const auto& item : json.items()) {
      if (std::ranges::count(known, item.key()) == 0)
        fail("\"{}\" is no key here; those are {}", item.key(), fmt::join(std::span(known), ", "));
    }
  }

  template <class Read>
  auto optional(const char* key, const Read& read) const -> std::optional<decltype(read(Json()))> {
    if (!json_.contains(key) || json_[key].is_null()) return std::nullopt;
    return with_context(key, [&] { return read(json_[key]); });
  }

  auto required(const char* key, const auto& read) const {
    auto value = optional(key, read);
    if (!value) fail("{} is missing", key);
    return *std::move(value);
  }

 private:
  const Json& json_;
};

std::string text(const Json& json) {
  if (!json.is_string()) fail("should be text, not {}", json.type_name());
  return json.get<std::string>();
}

float number(const Json& json) {
  if (!json.is_number() || !(std::abs(json.get<double>()) < 1e9))
    fail("should be a number, below 1e9");
  return json.get<float>();
}

template <int count>
glm::vec<count, float> numbers(const Json& json) {
  if (!json.is_array() || json.size() != count) fail("should be a list of {} numbers", count);
  glm::vec<count, float> values;
  for (int i = 0; i < count; ++i) values[i] = number(json[i]);
  return values;
}

template <class Read>
auto list_of(Read read) {
  return [read](const Json& json) {
    if (!json.is_array()) fail("should be a list, not {}", json.type_name());
    std::vector<decltype(read(json))> items;
    for (const Json& item : json)
      items.push_back(
          with_context(fmt::format("item {}", items.size()), [&] { return read(item); }));
    return items;
  };
}

Quat rotation(const Json& json) {
  if (json.size() == 3) return from_rotation_vector(numbers<3>(json));
  if (json.size() != 4) fail("should be an axis times an angle in radians, or an xyzw quaternion");
  const Vec4 q = numbers<4>(json);
  if (std::abs(length(q) - 1) > 0.01f) fail("is a quaternion of length {:.3g}, not 1", length(q));
  return normalize(quat_xyzw(q.x, q.y, q.z, q.w));
}

Training training(const Json& json) {
  if (!json.is_boolean()) fail("should be true or false");
  return json.get<bool>() ? Training::allowed : Training::forbidden;
}

void read_rights(const Object& object, SourceRow& source) {
  source.licence =
      object.optional("licence", text).value_or(object.optional("license", text).value_or(""));
  source.credit = object.optional("credit", text).value_or("");
  source.training = object.optional("training", training).value_or(Training::unstated);
}

SourceRow model(const Json& json) {
  const Object object(json, {"name", "checkpoint", "licence", "license", "credit", "training"});
  SourceRow source{.kind = SourceKind::model,
                   .name = object.required("name", text),
                   .version = object.required("checkpoint", text)};
  read_rights(object, source);
  return source;
}

anny::Phenotype phenotype(const Json& json) {
  if (!json.is_object()) fail("should be an object, such as {{\"gender\": 1, \"weight\": 0.4}}");
  anny::Phenotype result;
  for (const auto& item : json.items()) {
    const auto trait = std::ranges::find(anny::traits, item.key(), &anny::Trait::name);
    if (trait == anny::traits.end())
      fail("\"{}\" is no trait; `ossa body --list` shows them", item.key());
    const float value = with_context(item.key(), [&] { return number(item.value()); });
    // ANNY's ages begin below zero.
    if (value > 1 || (value < 0 && item.key() != "age"))
      fail("{} is {}, not from 0 to 1", item.key(), value);
    result.*trait->value = value;
  }
  return result;
}

/// The first line, which says how to read the others.
struct Header {
  explicit Header(const Json& json) {
    if (!json.contains("model"))
      fail(
          R"(should name the model: {{"version": 1, "model": {{"name": ..., "checkpoint": ...}}}})");
    const Object object(json, {"version", "model", "skeleton", "joint_names"});
    if (const float stated = object.optional("version", number).value_or(estimates_version);
        stated != estimates_version)
      fail("version {} is not one that this Ossa reads; the newest is {}", stated,
           estimates_version);
    source = object.required("model", model);
    constexpr std::array<std::string_view, 2> skeletons{"ossa", "soma"};
    skeleton = static_cast<JointNames>(
        cells::position_of(object.optional("skeleton", text).value_or("ossa"), skeletons));
    joint_names = object.optional("joint_names", list_of(text)).value_or(joint_names);
    if (joint_names.empty() && skeleton == JointNames::ossa) {
      for (const Role role : joint_roles) joint_names.emplace_back(role_name(role));
    }
  }

  ByJoint<Quat> rotations(const Json& json) const {
    if (!json.is_object() && (!json.is_array() || json.size() != joint_names.size()))
      fail(
          "should be an object of joints, or a list as long as the first line's joint_names, which "
          "has {}",
          joint_names.size());
    std::vector<NamedRotation> named;
    for (const auto& item : json.items()) {
      const std::string name = json.is_object() ? item.key() : joint_names[named.size()];
      named.push_back({name, with_context(name, [&] { return rotation(item.value()); })});
    }
    return on_our_joints(skeleton, named);
  }

  EstimatedPerson person(const Json& json) const {
    const Object object(json, {"identity", "phenotype", "stature_m", "position", "rotations"});
    EstimatedPerson result{
        object.optional("identity", text).value_or(""),
        object.optional("phenotype", phenotype).value_or(anny::Phenotype()),
        object.optional("stature_m", number), object.required("position", numbers<3>),
        object.required("rotations", [&](const Json& it) { return rotations(it); })};
    if (!result.stature_m && !json.contains(Json::json_pointer("/phenotype/height")))
      result.stature_m = usual_stature_m;
    if (result.stature_m && (*result.stature_m < 0.5f || *result.stature_m > 2.5f))
      fail("stature_m is {}; give metres", *result.stature_m);
    if (result.position.z <= 0) fail("position is behind the camera, whose Z points ahead");
    return result;
  }

  Photograph photograph(const Json& json) const {
    const Object object(json, {"image", "size", "focal_px", "centre_px", "split", "licence",
                               "license", "credit", "training", "people"});
    const auto size = [](const Json& it) {
      const Vec2 pixels = numbers<2>(it);
      return PixelSize{static_cast<int>(pixels.x), static_cast<int>(pixels.y)};
    };
    const auto focal = [](const Json& it) {
      return it.is_array() ? numbers<2>(it) : Vec2(number(it));
    };
    const auto split = [](const Json& it) {
      return static_cast<Split>(cells::position_of(text(it), split_names));
    };
    Photograph result{
        .source = {.kind = SourceKind::photograph, .path = object.required("image", text)},
        .size = object.optional("size", size),
        .focal_px = object.required("focal_px", focal),
        .centre_px = object.optional("centre_px", numbers<2>),
        .split = object.optional("split", split),
        .people = object.required("people", list_of([&](const Json& it) { return person(it); }))};
    read_rights(object, result.source);
    return result;
  }

  SourceRow source;
  JointNames skeleton = JointNames::ossa;
  std::vector<std::string> joint_names;
};

Json parse_line(std::string_view line) {
  constexpr int deepest = 16;
  const auto shallow = [](int depth, Json::parse_event_t, const Json&) {
    if (depth > deepest) fail("it is nested too deeply");
    return true;
  };
  try {
    return Json::parse(line, shallow);
  } catch (const Json::parse_error& error) {
    fail("not valid JSON at byte {}; each line is one whole object, and NaN is no JSON",
         error.byte);
  } catch (const Json::out_of_range&) {
    fail("a number is too large");
  }
}

}  // namespace

Estimates parse_estimates(std::string_view bytes) {
  const std::string decoded = decode_text(bytes);
  std::string_view rest = decoded;
  std::optional<Header> header;
  std::vector<Photograph> photographs;
  for (int line_number = 1; !rest.empty(); ++line_number) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    if (trim(line).empty()) continue;
    with_context(fmt::format("line {}", line_number), [&] {
      if (header) {
        photographs.emplace_back(header->photograph(parse_line(line))).line = line_number;
      } else {
        header.emplace(parse_line(line));
      }
    });
  }
  if (photographs.empty())
    fail("it holds no photograph; the first line names the model, and each other is one");
  return {header->source, std::move(photographs)};
}

}  // namespace ossa::corpus
