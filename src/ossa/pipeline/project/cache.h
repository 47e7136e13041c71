#pragma once

#include <functional>
#include <mutex>
#include <set>

#include "ossa/pipeline/project/snapshot.h"
#include "ossa/pipeline/project/step.h"

namespace ossa::projects {

/// All that a step's result depends on, but for the files that it reads.
class Recipe {
 public:
  template <class... Values>
  explicit Recipe(const Values&... values) {
    (add(values), ...);
  }

  template <class Value>
  void add(const Value& value) {
    text_ += fmt::format("{}", value) + '\0';
  }
  template <class Value>
  void add(const std::vector<Value>& values) {
    add(values.size());
    for (const Value& value : values) add(value);
  }
  /// By what it made, so that a step which runs again to the same end disturbs nothing after it.
  void add(const Step& earlier) { add(earlier.digest); }

  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

/// A folder of steps' results, one file each, named by the digest of the program and the recipe.
/// Which files a step reads is known only once it has run, so its entry lists their digests, and
/// holds while they do: the "constructive traces" of Mokhov, Mitchell and Peyton Jones, "Build
/// Systems à la Carte", 2018.
class StepCache {
 public:
  StepCache(Path folder, Snapshot& snapshot);

  /// The cached result, or else that of `work`. May be called from any thread.
  Step run(std::string name, const Recipe& recipe, const std::function<void(Step&)>& work);

  /// Removes the entries that no step has asked for.
  void prune() const;

 private:
  std::optional<Step> find(const Path& entry);
  void keep(Step& step, const Path& entry);

  Path folder_;
  Snapshot& snapshot_;
  std::string program_;
  std::set<Path> used_;
  std::mutex lock_;
};

/// Removes the half-written files that a killed build left in a folder.
void remove_leftovers(const Path& folder);

}  // namespace ossa::projects
