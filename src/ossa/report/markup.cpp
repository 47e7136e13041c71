#include "ossa/report/markup.h"

#include "ossa/base/text.h"

namespace ossa {
namespace {

std::string open_tag(std::string_view tag, const MarkupAttributes& attributes) {
  std::string source = fmt::format("<{}", tag);
  for (const auto& [name, value] : attributes) {
    if (!value.empty()) source += fmt::format(" {}=\"{}\"", name, value.source());
  }
  return source;
}

}  // namespace

Markup Markup::trusted(std::string source) {
  Markup markup;
  markup.source_ = std::move(source);
  return markup;
}

Markup& Markup::operator+=(const Markup& more) {
  source_ += more.source_;
  return *this;
}

std::string Markup::escape(std::string_view text) {
  std::string source;
  for (const char c : printable(valid_utf8(text))) {
    if (std::string_view("<>&\"'").find(c) == std::string_view::npos) {
      source += c;
    } else {
      source += fmt::format("&#{};", static_cast<int>(c));
    }
    // XML has no way to say U+FFFE and U+FFFF, so they become the replacement character.
    if (source.ends_with("\xEF\xBF\xBE") || source.ends_with("\xEF\xBF\xBF"))
      source.back() = '\xBD';
  }
  return source;
}

Markup element(std::string_view tag, const MarkupAttributes& attributes, const Markup& content) {
  return Markup::trusted(
      fmt::format("{}>{}</{}>", open_tag(tag, attributes), content.source(), tag));
}

Markup empty_element(std::string_view tag, const MarkupAttributes& attributes) {
  return Markup::trusted(open_tag(tag, attributes) + "/>");
}

}  // namespace ossa
