#pragma once

#include "ossa/pipeline/stage/production.h"

namespace ossa::staging {

/// Reads the values and tables of a scene file that speak of places and of the cast.
class Directions {
 public:
  explicit Directions(std::vector<std::string> names) : names_(std::move(names)) {}

  /// [x, z] on the ground, or [x, y, z].
  static std::optional<Vec3> point(Table& table, std::string_view key);
  /// Degrees, a name or a point.
  std::optional<perform::Facing> facing(Table& table) const;
  /// Whom the table is for; in a cast of one it need not say.
  int who(Table& table) const;
  /// Those whom a line is said to. In a cast of two that is the other, unless it says.
  std::vector<int> listeners(Table& table, int speaker) const;

  perform::Waypoint waypoint(Table& table) const;
  /// The character says how long a one-shot lasts, and which expressions there are.
  perform::Beat beat(Table& table, const perform::Repertoire& character, Warnings& warnings) const;
  Shot shot(Table& table) const;

 private:
  int player_named(const std::string& name) const;
  std::vector<int> players(Table& table, std::string_view key) const;
  std::optional<perform::Target> target(Table& table, std::string_view key) const;

  std::vector<std::string> names_;
};

std::optional<float> read_time(Table& table, std::string_view key);
float require_time(Table& table, std::string_view key);

/// The table's `expression`, or `none` with a warning if the character lacks it.
int read_expression(Table& table, const perform::Face& face, Warnings& warnings);

}  // namespace ossa::staging
