#include "ossa/formats/polygons/words.h"

#include <charconv>

#include "ossa/base/text.h"

namespace ossa {
namespace {

bool is_break(char c) { return c == '\n' || c == '\r'; }
bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }

}  // namespace

bool Words::next_line() {
  if (std::exchange(started_, true)) {
    while (!word().empty()) continue;
  }
  std::size_t next = at_;
  while (next < text_.size() && (is_break(text_[next]) || is_blank(text_[next]))) ++next;
  if (next == text_.size()) return false;
  at_ = next;
  return true;
}

std::string_view Words::word() {
  for (; at_ < text_.size(); ++at_) {
    if (text_[at_] == '\\' && at_ + 1 < text_.size() && is_break(text_[at_ + 1])) {
      at_ += text_.substr(at_ + 1, 2) == "\r\n" ? 2 : 1;
    } else if (!is_blank(text_[at_])) {
      break;
    }
  }
  const std::size_t start = at_;
  while (at_ < text_.size() && !is_blank(text_[at_]) && !is_break(text_[at_])) ++at_;
  return text_.substr(start, at_ - start);
}

std::string_view Words::rest() {
  const std::size_t start = at_;
  while (at_ < text_.size() && !is_break(text_[at_])) ++at_;
  return trim(text_.substr(start, at_ - start));
}

std::string_view Words::after_line() {
  rest();
  // Binary data may begin with a line feed, so a CR takes one only if this text's lines do.
  const std::size_t first_break = std::min(text_.find_first_of("\r\n"), text_.size());
  const bool paired = text_.substr(first_break, 2) == "\r\n" && text_.substr(at_, 2) == "\r\n";
  return text_.substr(std::min(at_ + (paired ? 2 : 1), text_.size()));
}

bool Words::at_end() const {
  const std::string_view next = peek();
  return next.empty() || next.front() == '#';
}

double Words::number() {
  const std::string_view text = word();
  if (text.empty()) fail("a number is missing; is the file cut off?");
  const char* last = text.data() + text.size();
  double value = 0;
  const auto [end, error] = std::from_chars(text.data() + (text[0] == '+' ? 1 : 0), last, value);
  if (error != std::errc() || end != last) {
    fail("{} is not a number{}", quote(text),
         end != last && *end == ',' ? "; write decimals with a point, and no commas" : "");
  }
  if (!(std::abs(value) <= std::numeric_limits<float>::max())) {
    fail("{} is NaN or infinite", quote(text));
  }
  return value;
}

Vec3 Words::vector() {
  Vec3 v;
  for (int axis = 0; axis < 3; ++axis) v[axis] = static_cast<float>(number());
  return v;
}

std::size_t Words::line_number() const {
  std::size_t line = 1;
  for (std::size_t i = 0; i < at_; ++i) {
    if (is_break(text_[i]) && text_.substr(i, 2) != "\r\n") ++line;
  }
  return line;
}

std::string quote(std::string_view word) {
  constexpr std::size_t longest = 40;
  return fmt::format("\"{}{}\"{}", printable(word.substr(0, longest)),
                     word.size() > longest ? "..." : "",
                     word.find("\xC2\xA0") != word.npos ? " (with a no-break space)" : "");
}

}  // namespace ossa
