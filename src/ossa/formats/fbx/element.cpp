#include "ossa/formats/fbx/element.h"

#include <glm/gtc/type_ptr.hpp>
#include <zlib.h>

#include "ossa/base/bytes.h"
#include "ossa/base/error.h"
#include "ossa/formats/fbx/record.h"

namespace ossa::fbx {
namespace {

constexpr std::string_view footer_id =
    "\xfa\xbc\xab\x09\xd0\xc8\xd4\x66\xb1\x76\xfb\x83\x1c\xf7\x26\x7e";
constexpr std::size_t closing_record_bytes = 13;
constexpr std::size_t least_deflated_bytes = 128;

void append_size(std::string& bytes, std::size_t size) {
  if (size > std::numeric_limits<std::uint32_t>::max()) {
    fail("FBX 7.4 cannot be larger than 4 GiB; write fewer clips or smaller textures");
  }
  append_number(bytes, static_cast<std::uint32_t>(size));
}

std::string deflated(std::string_view bytes) {
  uLongf size = compressBound(static_cast<uLong>(bytes.size()));
  std::string packed(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(packed.data()), &size,
                reinterpret_cast<const Bytef*>(bytes.data()), static_cast<uLong>(bytes.size()),
                Z_BEST_SPEED) != Z_OK) {
    throw std::bad_alloc();
  }
  packed.resize(size);
  return packed;
}

}  // namespace

void Element::put(bool value) { append_number(values_ += 'C', value); }
void Element::put(std::int32_t value) { append_number(values_ += 'I', value); }
void Element::put(std::int64_t value) { append_number(values_ += 'L', value); }
void Element::put(double value) { append_number(values_ += 'D', value); }

void Element::put(const glm::dmat4& matrix) {
  put(std::vector(value_ptr(matrix), value_ptr(matrix) + 16));
}

void Element::put_bytes(char type, std::string_view bytes) {
  append_size(values_ += type, bytes.size());
  values_ += bytes;
}

void Element::put_array(char type, std::size_t count, std::span<const std::byte> bytes) {
  static_assert(std::endian::native == std::endian::little);
  const std::string_view plain(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  const bool deflate = plain.size() > least_deflated_bytes;
  const std::string stored = deflate ? deflated(plain) : std::string(plain);
  append_size(values_ += type, count);
  append_size(values_, deflate ? 1 : 0);
  append_size(values_, stored.size());
  values_ += stored;
}

void Element::encode(std::string& file) const {
  const std::size_t start = file.size();
  append_size(file, 0);  // The record's end, known later.
  append_size(file, value_count_);
  append_size(file, values_.size());
  append_number(file, static_cast<std::uint8_t>(name_.size()));
  file += name_;
  file += values_;
  for (const Element& child : children_) child.encode(file);
  // The FBX SDK skips a stack or a layer whose list of children is not closed, even an empty one.
  if (!children_.empty() || value_count_ == 0 || name_.starts_with("Animation")) {
    file.append(closing_record_bytes, '\0');
  }
  std::string end;
  append_size(end, file.size());
  std::ranges::copy(end, &file[start]);
}

std::string Element::encode_file() const {
  std::string file(binary_magic);
  file += '\0';  // Little-endian.
  append_number(file, written_version);
  for (const Element& child : children_) child.encode(file);
  file.append(closing_record_bytes, '\0');
  file += footer_id;
  file.append(4, '\0');
  file.append(16 - file.size() % 16, '\0');
  append_number(file, written_version);
  file.append(120, '\0');
  file += footer_magic;
  return file;
}

void PropertyList::integer(std::string_view name, std::int32_t value) {
  list_.add("P", name, "int", "Integer", "", value);
}

void PropertyList::choice(std::string_view name, std::int32_t value) {
  list_.add("P", name, "enum", "", "", value);
}

void PropertyList::flag(std::string_view name, bool value) {
  list_.add("P", name, "bool", "", "", std::int32_t{value});
}

void PropertyList::real(std::string_view name, double value) {
  list_.add("P", name, "double", "Number", "", value);
}

void PropertyList::time(std::string_view name, std::int64_t ticks) {
  list_.add("P", name, "KTime", "Time", "", ticks);
}

void PropertyList::text(std::string_view name, std::string_view value) {
  list_.add("P", name, "KString", "", "", value);
}

void PropertyList::user_text(std::string_view name, std::string_view value) {
  if (!value.empty()) list_.add("P", name, "KString", "", "U", value);
}

void PropertyList::number(std::string_view name, double value) {
  list_.add("P", name, "Number", "", "A", value);
}

void PropertyList::vector(std::string_view name, std::string_view type, glm::dvec3 value) {
  list_.add("P", name, type, "", "A", value.x, value.y, value.z);
}

}  // namespace ossa::fbx
