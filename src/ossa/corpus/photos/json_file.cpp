#include "ossa/corpus/photos/json_file.h"

#include "ossa/base/error.h"
#include "ossa/base/text.h"

namespace ossa::corpus {
namespace {

constexpr std::size_t block_bytes = std::size_t{256} << 10;
constexpr std::size_t max_members = 1000;
constexpr std::string_view cut_off = "the JSON stops before its end: the file is cut off";

bool is_space(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

/// Follows one value, byte by byte.
class ValueEnd {
 public:
  /// Whether the value ended before this byte.
  bool is_at(char c) {
    if (in_string_) {
      in_string_ = is_escaped_ || c != '"';
      is_escaped_ = !is_escaped_ && c == '\\';
      return false;
    }
    in_string_ = c == '"';
    if (c == '{' || c == '[') ++depth_;
    if (c == '}' || c == ']') return depth_-- == 0;
    return depth_ == 0 && (c == ',' || c == ':' || is_space(c));
  }

 private:
  std::size_t depth_ = 0;
  bool in_string_ = false;
  bool is_escaped_ = false;
};

}  // namespace

JsonFile::JsonFile(const Path& path) {
  std::error_code ignored;
  if (!std::filesystem::exists(path, ignored)) fail("no such file");
  if (!std::filesystem::is_regular_file(path, ignored)) fail("is not a regular file");
  stream_.open(path, std::ios::binary);
  if (!stream_) fail("cannot be read");
  if (!fill()) fail("it is empty");
  if (block_.starts_with("\xFF\xFE") || block_.starts_with("\xFE\xFF")) {
    fail("it is UTF-16; save it as UTF-8");
  }
  if (block_.starts_with("PK") || block_.starts_with("\x1F\x8B")) {
    fail("it is compressed; unpack it first");
  }
  if (block_.starts_with("\xEF\xBB\xBF")) at_ = 3;
  list_members();
}

const JsonFile::Member* JsonFile::find(std::string_view key) const {
  const auto found = std::ranges::find(members_, key, &Member::key);
  return found == members_.end() ? nullptr : &*found;
}

void JsonFile::each_item(const Member& member, const std::function<void(std::string_view)>& visit) {
  seek(member.offset);
  if (!accept('[')) {
    visit(read_value());
    return;
  }
  for (bool is_first = true; !accept(']'); is_first = false) {
    if (!is_first) expect(',');
    visit(read_value());
  }
}

void JsonFile::list_members() {
  if (!accept('{')) fail("it is no JSON object");
  while (!accept('}')) {
    if (!members_.empty()) expect(',');
    if (peek() != '"') expect('"');
    const std::string_view quoted = read_value();
    std::string key(quoted.substr(1, quoted.size() - 2));
    if (find(key) != nullptr) fail("it has \"{}\" twice", printable(key));
    if (members_.size() == max_members) fail("it has more keys than the limit of {}", max_members);
    expect(':');
    const bool is_list = peek() == '[';
    members_.push_back({std::move(key), block_offset_ + at_, is_list});
    each_item(members_.back(), [](std::string_view) {});
  }
  for (; fill(); ++at_) {
    if (!is_space(block_[at_])) fail("byte {}: more follows the JSON's end", block_offset_ + at_);
  }
}

void JsonFile::seek(std::uint64_t offset) {
  stream_.clear();
  stream_.seekg(static_cast<std::streamoff>(offset));
  block_offset_ = offset;
  block_.clear();
  at_ = 0;
}

bool JsonFile::fill() {
  if (at_ < block_.size()) return true;
  block_offset_ += block_.size();
  block_.resize(block_bytes);
  stream_.read(block_.data(), block_bytes);
  if (stream_.bad()) fail("cannot be read");
  block_.resize(stream_.gcount());
  at_ = 0;
  return !block_.empty();
}

char JsonFile::peek() {
  for (; fill(); ++at_) {
    if (!is_space(block_[at_])) return block_[at_];
  }
  fail("{}", cut_off);
}

bool JsonFile::accept(char wanted) {
  if (peek() != wanted) return false;
  ++at_;
  return true;
}

void JsonFile::expect(char wanted) {
  if (accept(wanted)) return;
  fail("byte {}: the JSON is damaged: expected '{}'", block_offset_ + at_, wanted);
}

std::string_view JsonFile::read_value() {
  peek();
  value_.clear();
  ValueEnd end;
  do {
    if (!fill()) fail("{}", cut_off);
    const std::size_t first = at_;
    std::size_t past = first;
    while (past < block_.size() && !end.is_at(block_[past])) ++past;
    value_.append(block_, first, past - first);
    at_ = past;
    if (value_.size() > max_item_bytes) {
      fail("byte {}: one item is larger than the limit of {} MiB", block_offset_ + at_,
           max_item_bytes >> 20);
    }
  } while (at_ == block_.size());
  if (value_.empty()) fail("byte {}: the JSON is damaged: a value is missing", block_offset_ + at_);
  return value_;
}

}  // namespace ossa::corpus
