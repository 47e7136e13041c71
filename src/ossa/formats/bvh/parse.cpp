#include <charconv>
#include <optional>

#include "ossa/base/text.h"
#include "ossa/formats/bvh/document.h"
#include "ossa/formats/polygons/words.h"
#include "ossa/model/validate.h"

namespace ossa::bvh {
namespace {

/// Larger numbers would overflow once squared; no file means them.
constexpr double largest_number = 1e12;
constexpr double assumed_frame_time_s = 1.0 / 30;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_line_end(char c) { return c == '\n' || c == '\r'; }
/// Control characters count too: some files end in a NUL or a DOS end-of-file mark.
bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }
bool is_punctuation(char c) { return c == '{' || c == '}' || c == ':'; }

/// Takes "+1.5" too, and the "1,5" of exporters that follow the user's locale.
std::optional<double> to_number(std::string_view word) {
  std::string spelt(word.substr(word.starts_with('+') ? 1 : 0));
  std::ranges::replace(spelt, ',', '.');
  double value = 0;
  const auto [end, error] = std::from_chars(spelt.data(), spelt.data() + spelt.size(), value);
  if (error != std::errc() || end != spelt.data() + spelt.size()) return std::nullopt;
  return std::abs(value) <= largest_number ? std::optional(value) : std::nullopt;
}

class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text) {}

  std::size_t bytes_left() const { return text_.size() - at_; }
  bool ends_in_blank() const { return is_blank(text_.back()); }

  /// Passes blanks and comment lines, and says whether anything is left.
  bool more() {
    while (at_ < text_.size() && (is_blank(text_[at_]) || text_[at_] == '#')) {
      at_ = text_[at_] == '#' ? std::min(text_.find_first_of("\r\n", at_), text_.size()) : at_ + 1;
    }
    return at_ < text_.size();
  }

  bool more_on_line() {
    while (at_ < text_.size() && is_blank(text_[at_]) && !is_line_end(text_[at_])) ++at_;
    return at_ < text_.size() && !is_line_end(text_[at_]) && text_[at_] != '#';
  }

  /// The next word, brace or colon, without passing it; empty at the end.
  std::string_view peek() {
    if (!more()) return {};
    std::size_t end = at_ + 1;
    while (!is_punctuation(text_[at_]) && end < text_.size() && !is_blank(text_[end]) &&
           !is_punctuation(text_[end])) {
      ++end;
    }
    return text_.substr(at_, end - at_);
  }

  /// Passes the next word if it is `keyword`, which is given in lower case.
  bool take(std::string_view keyword) {
    const std::string_view word = peek();
    if (word.size() != keyword.size() || lower_case(word) != keyword) return false;
    at_ += word.size();
    return true;
  }

  /// A name runs to the end of its line, or to a brace that stands by itself or ends the line.
  std::string_view name() {
    const std::size_t start = at_;
    for (; at_ < text_.size() && !is_line_end(text_[at_]); ++at_) {
      if (text_[at_] == '{' && (at_ + 1 == text_.size() || is_blank(text_[at_ + 1]))) break;
    }
    return trim(text_.substr(start, at_ - start));
  }

  double number(std::string_view what) {
    const std::string_view word = peek();
    const std::optional<double> value = to_number(word);
    if (!value) expected(what);
    at_ += word.size();
    return *value;
  }

  /// `number` for the motion, where most of the time goes. The next word must have been reached.
  /// Short plain decimals, which is nearly all of them, take a quicker way than the library's.
  float value() {
    static constexpr double scales[] = {1,    1e-1, 1e-2, 1e-3,  1e-4,  1e-5, 1e-6,
                                        1e-7, 1e-8, 1e-9, 1e-10, 1e-11, 1e-12};
    const bool negative = text_[at_] == '-';
    std::size_t end = at_ + (negative ? 1 : 0);
    std::uint64_t digits = 0;
    const auto take_digits = [&] {
      const std::size_t start = end;
      for (; end < text_.size() && is_digit(text_[end]); ++end)
        digits = 10 * digits + (text_[end] - '0');
      return end - start;
    };
    const std::size_t whole = take_digits();
    if (end < text_.size() && text_[end] == '.') ++end;
    const std::size_t places = take_digits();
    if (whole + places == 0 || whole + places >= std::size(scales) || end == text_.size() ||
        !is_blank(text_[end])) {
      return static_cast<float>(number("a finite number"));
    }
    at_ = end;
    const auto size = static_cast<float>(static_cast<std::int64_t>(digits) * scales[places]);
    return negative ? -size : size;
  }

  [[noreturn]] void expected(std::string_view what) {
    if (!more()) refuse(fmt::format("the file is cut off where {} should be; copy it again", what));
    refuse(fmt::format("expected {}, not {}", what, quote(peek())));
  }

  [[noreturn]] void refuse(std::string_view cause) const {
    std::size_t line = 1;
    for (std::size_t i = 0; i < at_; ++i) {
      if (is_line_end(text_[i]) && text_.substr(i, 2) != "\r\n") ++line;
    }
    fail("line {}: {}", line, cause);
  }

 private:
  std::string_view text_;
  std::size_t at_ = 0;
};

Channel parse_channel(Scanner& in) {
  constexpr std::string_view names[2][3] = {{"xrotation", "yrotation", "zrotation"},
                                            {"xposition", "yposition", "zposition"}};
  for (const bool is_position : {false, true}) {
    for (int axis = 0; axis < 3; ++axis) {
      if (in.take(names[is_position][axis])) return {is_position, axis};
    }
  }
  in.expected("a channel such as Xposition or Zrotation");
}

void parse_channels(Scanner& in, Joint& joint, Document& document) {
  const double count = in.number("the number of channels");
  if (!joint.channels.empty()) in.refuse("a second CHANNELS line for one joint; remove one");
  if (count < 0 || count > 6 || count != std::floor(count)) {
    in.refuse(fmt::format("{} channels, but a joint has 0 to 6; export without scale", count));
  }
  while (std::ssize(joint.channels) < count) joint.channels.push_back(parse_channel(in));
  joint.column = document.columns;
  document.columns += joint.channels.size();
}

/// Reads up to and including the opening brace, if a joint or End Site comes next.
std::optional<Joint> parse_opening(Scanner& in) {
  Joint joint;
  if (in.take("end")) {
    if (!in.take("site")) in.expected("\"Site\"");
    joint.is_end_site = true;
  } else if (in.take("endsite")) {
    joint.is_end_site = true;
  } else if (!in.take("joint") && !in.take("root")) {
    return std::nullopt;
  }
  joint.name = valid_utf8(in.name());
  if (!in.take("{")) in.expected("\"{\"");
  return joint;
}

void parse_hierarchy(Scanner& in, Document& document) {
  if (!in.take("hierarchy")) fail("not a BVH file: it does not start with HIERARCHY");
  std::vector<int> open;
  while (true) {
    if (std::optional<Joint> joint = parse_opening(in)) {
      if (open.size() == max_depth) in.refuse(fmt::format("joints nest over {} deep", max_depth));
      if (document.joints.size() == max_nodes) in.refuse(fmt::format("over {} joints", max_nodes));
      joint->parent = open.empty() ? none : open.back();
      open.push_back(static_cast<int>(document.joints.size()));
      document.joints.push_back(std::move(*joint));
    } else if (open.empty()) {
      if (document.joints.empty()) in.expected("ROOT");
      return;
    } else if (in.take("offset")) {
      Vec3& offset = document.joints[open.back()].offset;
      for (int axis = 0; axis < 3; ++axis) offset[axis] = in.number("a finite number");
    } else if (in.take("channels")) {
      parse_channels(in, document.joints[open.back()], document);
    } else if (in.take("}")) {
      open.pop_back();
    } else {
      in.expected("OFFSET, CHANNELS, JOINT, End Site or \"}\"");
    }
  }
}

/// Reads rows to the end. A frame is a line, unless the writer wrapped lines or used none.
void parse_rows(Scanner& in, double stated_frames, Document& document) {
  std::vector<float>& values = document.values;
  values.reserve(std::min({std::max(stated_frames, 0.0) * document.columns, in.bytes_left() / 2.0,
                           double{max_values}}));
  std::optional<Scanner> odd_line;
  std::size_t odd_count = 0;
  while (in.more()) {
    const std::size_t before = values.size();
    while (in.more_on_line()) {
      if (values.size() == max_values) in.refuse(fmt::format("over {} numbers", max_values));
      values.push_back(in.value());
    }
    if (values.size() - before == document.columns || odd_line) continue;
    odd_line = in;
    odd_count = values.size() - before;
  }
  if (odd_line && (values.size() != stated_frames * document.columns)) {
    const bool is_last = !Scanner(*odd_line).more() && odd_count < document.columns;
    odd_line->refuse(fmt::format("{} numbers for {} channels; {}", odd_count, document.columns,
                                 is_last ? "the file is cut off, so copy it again"
                                         : "each frame needs one number a channel"));
  }
  document.frames = document.columns == 0 ? 0 : values.size() / document.columns;
  if (document.frames > max_keys) fail("over {} frames; split the take", max_keys);
  if (document.frames < stated_frames && (document.frames == 0 || !in.ends_in_blank()) &&
      document.columns > 0) {
    in.refuse(fmt::format("the file is cut off in frame {} of {}; copy it again",
                          std::max<std::size_t>(document.frames, 1), stated_frames));
  }
}

void parse_motion(Scanner& in, Document& document, Warnings& warnings) {
  if (!in.take("motion")) in.expected("MOTION");
  if (!in.take("frames")) in.expected("\"Frames:\"");
  in.take(":");
  const double stated_frames = in.number("the number of frames");
  if (stated_frames > max_keys) {
    in.refuse(fmt::format("claims {} frames, over the limit of {}; correct it, or split the take",
                          stated_frames, max_keys));
  }
  if (!in.take("frametime") && !(in.take("frame") && in.take("time"))) {
    in.expected("\"Frame Time:\"");
  }
  in.take(":");
  document.frame_time_s = in.number("the seconds in a frame");
  if (document.frame_time_s < 0) in.refuse("the frame time is negative");
  parse_rows(in, stated_frames, document);

  if (document.frames != stated_frames) {
    warn(warnings, "it says \"Frames: {}\" but holds {}, which are used", stated_frames,
         document.frames);
  }
  constexpr double shortest_frame_s = 1e-6;
  if (document.frame_time_s < shortest_frame_s) {
    if (document.frames > 1)
      warn(warnings, "its frame time is zero; 30 frames a second are assumed");
    document.frame_time_s = assumed_frame_time_s;
  }
}

}  // namespace

Document parse(std::string_view text, Warnings& warnings) {
  Scanner in(text);
  Document document;
  parse_hierarchy(in, document);
  parse_motion(in, document, warnings);
  return document;
}

}  // namespace ossa::bvh
