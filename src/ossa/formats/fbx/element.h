#pragma once

#include <cstdint>
#include <list>
#include <span>
#include <string>
#include <vector>

#include "ossa/base/math.h"

namespace ossa::fbx {

inline constexpr std::int32_t written_version = 7400;

// The FBX SDK checks these two against each other and the footer, by a rule that is not published.
// This set is known to pass, and makes our files the same from run to run.
inline constexpr std::string_view creation_time = "1970-01-01 10:00:00:000";
inline constexpr std::string_view file_id =
    "\x28\xb3\x2a\xeb\xb6\x24\xcc\xc2\xbf\xc8\xb0\x2a\xa9\x2b\xfc\xf1";

/// A value that is bytes and not text.
struct Raw {
  std::string_view bytes;
};

/// A record on its way into a binary file. Each value's C++ type picks its FBX type.
class Element {
 public:
  template <class... Values>
  explicit Element(std::string_view name, const Values&... values)
      : name_(name), value_count_(sizeof...(values)) {
    (put(values), ...);
  }

  /// Gives the new child, which stays where it is.
  template <class... Values>
  Element& add(std::string_view name, const Values&... values) {
    return children_.emplace_back(name, values...);
  }
  void adopt(Element child) { children_.push_back(std::move(child)); }

  /// The whole file, of which this element's children are the top level.
  std::string encode_file() const;

 private:
  void put(bool value);
  void put(std::int32_t value);
  void put(std::int64_t value);
  void put(double value);
  void put(const char* text) { put(std::string_view(text)); }
  void put(std::string_view text) { put_bytes('S', text); }
  void put(Raw raw) { put_bytes('R', raw.bytes); }
  void put(const std::vector<std::int32_t>& list) {
    put_array('i', list.size(), as_bytes(std::span(list)));
  }
  void put(const std::vector<std::int64_t>& list) {
    put_array('l', list.size(), as_bytes(std::span(list)));
  }
  void put(const std::vector<float>& list) {
    put_array('f', list.size(), as_bytes(std::span(list)));
  }
  void put(const std::vector<double>& list) {
    put_array('d', list.size(), as_bytes(std::span(list)));
  }
  void put(const glm::dmat4& matrix);
  void put_bytes(char type, std::string_view bytes);
  void put_array(char type, std::size_t count, std::span<const std::byte> bytes);
  void encode(std::string& file) const;

  std::string name_;
  std::uint32_t value_count_;
  std::string values_;
  std::list<Element> children_;
};

/// Fills a new `Properties70`. Importers check each property's type and label.
class PropertyList {
 public:
  explicit PropertyList(Element& owner) : list_(owner.add("Properties70")) {}

  void integer(std::string_view name, std::int32_t value);
  void choice(std::string_view name, std::int32_t value);
  void flag(std::string_view name, bool value);
  void real(std::string_view name, double value);
  void time(std::string_view name, std::int64_t ticks);
  void text(std::string_view name, std::string_view value);
  /// One that no program knows, but most keep. An empty one is left out.
  void user_text(std::string_view name, std::string_view value);
  // These can be animated.
  void number(std::string_view name, double value);
  void vector(std::string_view name, std::string_view type, glm::dvec3 value);

 private:
  Element& list_;
};

}  // namespace ossa::fbx
