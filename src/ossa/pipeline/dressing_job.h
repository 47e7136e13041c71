#pragma once

#include "ossa/gear/fix/fix.h"
#include "ossa/pipeline/dressing.h"
#include "ossa/pipeline/props.h"
#include "ossa/pipeline/save.h"

namespace ossa {

struct DressJob {
  std::string body;
  /// Shells go on first, and otherwise the order is kept.
  std::vector<GearRequest> requests;
  std::vector<PropRequest> props;  ///< They go on last.
  Path map;
  ReadOptions read;
  SaveOptions save;
  /// "knight.glb" is then the body alone, with "knight_coat.glb" and the others beside it.
  bool split_items = false;
  bool remove_hidden = false;
  bool fix = false;  ///< All that the body then wears, against its own clips.
};

struct ItemReport {
  std::string name;
  std::string source;  ///< Empty for an item that the body already wore.
  std::string method;
  Wear wear;
  ItemMeasures measures;
  Path file;  ///< With `split_items`.
  std::optional<PropReport> prop;
};

struct DressReport {
  std::vector<ItemReport> items;  ///< From the lowest layer.
  std::optional<FixReport> fix;
  int removed_faces = 0;
  std::vector<Path> written;
  Changes changes;
};

/// The job's work on a body that is already read; nothing is written.
DressReport dress_scene(Scene& scene, const DressJob& job, Warnings& warnings);

/// Reads a body, dresses it, and writes it.
DressReport dress(const DressJob& job, Warnings& warnings);

}  // namespace ossa
