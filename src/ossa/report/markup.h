#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <vector>

namespace ossa {

/// HTML, SVG or XML. Text becomes markup only by being escaped, so a name from a file stays a name.
class Markup {
 public:
  Markup() = default;
  /// Plain text. Control characters are spelt out, and stray bytes read as Latin-1.
  template <std::convertible_to<std::string_view> Text>
  Markup(const Text& text) : source_(escape(text)) {}

  /// For literals of our own, never for anything that was read.
  static Markup trusted(std::string source);

  Markup& operator+=(const Markup& more);
  friend Markup operator+(Markup a, const Markup& b) { return std::move(a += b); }

  const std::string& source() const { return source_; }
  bool empty() const { return source_.empty(); }

 private:
  static std::string escape(std::string_view text);

  std::string source_;
};

struct MarkupAttribute {
  std::string_view name;
  Markup value;  ///< Text; an empty one is left out.
};
using MarkupAttributes = std::vector<MarkupAttribute>;

/// `<tag attributes>content</tag>`.
Markup element(std::string_view tag, const MarkupAttributes& attributes, const Markup& content);
/// `<tag attributes/>`.
Markup empty_element(std::string_view tag, const MarkupAttributes& attributes);

}  // namespace ossa
