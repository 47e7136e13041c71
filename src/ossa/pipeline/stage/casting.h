#pragma once

#include "ossa/pipeline/stage/assets.h"

namespace ossa::staging {

/// A character as a profile describes it, with nothing loaded yet.
struct Casting {
  std::string character;  ///< As `load_scene` takes it.
  Path map;
  Path library;
  float scale = 1;
  perform::Profile profile;
};

/// Reads a profile's keys from a table of the file `by`, over what `casting` holds already.
void read_casting(Table& table, const Path& by, Assets& assets, Casting& casting);

/// The same from a file that is all profile.
void read_profile(const Path& path, Assets& assets, Casting& casting);

std::shared_ptr<const perform::Repertoire> load_casting(const Casting& casting,
                                                        const ReadOptions& read, Assets& assets,
                                                        Warnings& warnings);

/// The same for a character that is already read. `casting.character` only names it.
std::shared_ptr<const perform::Repertoire> cast_scene(Scene scene, const Casting& casting,
                                                      const ReadOptions& read, Assets& assets,
                                                      Warnings& warnings);

}  // namespace ossa::staging
