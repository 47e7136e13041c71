#include "ossa/pipeline/stage/directions.h"

#include "ossa/base/text.h"

namespace ossa::staging {
namespace {

using namespace perform;

/// Further out, a float cannot hold a foot to a tenth of a millimetre.
constexpr float furthest_m = 2000;

}  // namespace

std::optional<float> read_time(Table& table, std::string_view key) {
  return table.number(key, 0, longest_scene_s);
}

float require_time(Table& table, std::string_view key) {
  if (!table.has(key)) table.refuse(key, "is missing; give a time in seconds");
  return *read_time(table, key);
}

int read_expression(Table& table, const Face& face, Warnings& warnings) {
  const std::string name = table.text("expression");
  const int found = name.empty() ? none : find_expression(face, name);
  if (found == none && !name.empty() && lower_case(name) != "neutral") {
    warn(warnings, "line {}: the character has no expression \"{}\"", table.line("expression"),
         name);
  }
  return found;
}

std::optional<Vec3> Directions::point(Table& table, std::string_view key) {
  const std::vector<float> v = table.numbers(key, -furthest_m, furthest_m);
  if (!table.has(key)) return std::nullopt;
  if (v.size() != 2 && v.size() != 3) table.refuse(key, "expected [x, z] or [x, y, z], in metres");
  return Vec3(v.front(), v.size() == 3 ? v[1] : 0, v.back());
}

int Directions::player_named(const std::string& name) const {
  const auto found = std::ranges::find(names_, name);
  if (found == names_.end()) fail("\"{}\" is not in the cast, which is {}", name, join(names_));
  return found - names_.begin();
}

std::vector<int> Directions::players(Table& table, std::string_view key) const {
  std::vector<int> found;
  table.list(key, [&](const std::string& name) { found.push_back(player_named(name)); });
  return found;
}

int Directions::who(Table& table) const {
  if (!table.has("who") && names_.size() > 1) {
    table.refuse("who", "is missing; give one of " + join(names_));
  }
  int player = 0;
  table.text("who", [&](const std::string& name) { player = player_named(name); });
  return player;
}

std::vector<int> Directions::listeners(Table& table, int speaker) const {
  std::vector<int> found = players(table, "to");
  if (!table.has("to") && names_.size() == 2) found = {1 - speaker};
  std::erase(found, speaker);
  return found;
}

std::optional<Target> Directions::target(Table& table, std::string_view key) const {
  std::optional<Target> found;
  if (table.is_text(key)) {
    table.text(key, [&](const std::string& name) { found = Target{.player = player_named(name)}; });
  } else if (const std::optional<Vec3> place = point(table, key)) {
    found = Target{*place};
  }
  return found;
}

std::optional<Facing> Directions::facing(Table& table) const {
  constexpr std::string_view key = "facing";
  if (!table.is_text(key)) {
    const std::vector<float> numbers = table.numbers(key, -furthest_m, furthest_m);
    if (!table.has(key)) return std::nullopt;
    if (numbers.size() == 1) return Facing{radians(numbers.front())};
  }
  return Facing{.toward = target(table, key)};
}

Waypoint Directions::waypoint(Table& table) const {
  Waypoint it{point(table, "to"), read_time(table, "start"), read_time(table, "wait"),
              read_time(table, "at")};
  if (it.to) it.to->y = 0;
  if (table.is_text("speed")) {
    const std::optional<Intent> gait = intent_named(lower_case(table.text("speed")));
    if (!gait || !is_gait(*gait))
      table.refuse("speed", R"(expected "walk", "run" or metres a second)");
    it.gait = *gait;
  } else {
    it.speed_m_s = table.number("speed", 0.01f, 15);
  }
  it.facing = facing(table);
  it.line = table.line();
  table.finish();
  if (it.arrival_s && table.has("speed"))
    table.refuse("speed", "`at` sets the speed; give only one");
  if (it.start_s && it.wait_s) table.refuse("wait", "`start` sets the time; give only one");
  if (!it.to && !it.facing) table.refuse("to", "is missing; give a place, or a `facing`");
  return it;
}

Beat Directions::beat(Table& table, const Repertoire& character, Warnings& warnings) const {
  constexpr float usual_s = 2;
  const std::string name = table.text("name");
  const std::optional<float> duration_s = read_time(table, "duration");
  Beat it{.start_s = require_time(table, "at"),
          .intent = intent_of_beat(name),
          .expression = read_expression(table, character.face, warnings),
          .look_at = target(table, "look_at"),
          .point_at = target(table, "point_at"),
          .hands = {target(table, "left_hand"), target(table, "right_hand")}};
  table.finish();
  const bool plays_once = it.intent && !is_loop(*it.intent) && !it.point_at;
  it.duration_s =
      duration_s.value_or(plays_once ? character.clip_for(*it.intent).duration_s : usual_s);
  if (!it.intent && !table.has("expression") && !it.look_at && !it.point_at && !it.hands[0] &&
      !it.hands[1]) {
    warn(warnings, "line {}: the beat \"{}\" names no intent, and asks for nothing else",
         table.line(), name);
  }
  return it;
}

Shot Directions::shot(Table& table) const {
  Shot it{.start_s = read_time(table, "at").value_or(0),
          .position = point(table, "position"),
          .end_position = point(table, "move_to")};
  if (table.is_text("look_at")) {
    for (const int player : players(table, "look_at")) it.subjects.push_back({.player = player});
  } else if (const std::optional<Vec3> place = point(table, "look_at")) {
    it.subjects.push_back({*place});
  }
  const auto read_angle = [&](std::string_view key, float lowest, float highest, float& angle_rad) {
    if (const auto angle = table.number(key, lowest, highest)) angle_rad = radians(*angle);
  };
  read_angle("from", -360, 360, it.from_rad);
  read_angle("pitch", -10, 89, it.pitch_rad);
  read_angle("fov", 1, 150, it.fov_rad);
  it.zoom = table.number("zoom", 0.05f, 20).value_or(1);
  table.finish();
  if (it.end_position && !it.position) table.refuse("move_to", "needs a `position` to move from");
  return it;
}

}  // namespace ossa::staging
