// Field offsets are those of PKWARE's APPNOTE.TXT, sections 4.3 and 4.5.3.

#include "ossa/base/zip.h"

#include <algorithm>
#include <array>
#include <memory>

#define ZLIB_CONST
#include <zlib.h>

#include "ossa/base/bytes.h"
#include "ossa/base/error.h"
#include "ossa/base/text.h"

namespace ossa {
namespace {

using U16 = std::uint16_t;
using U32 = std::uint32_t;
using U64 = std::uint64_t;

constexpr std::string_view local_mark = "PK\3\4";
constexpr std::string_view directory_mark = "PK\1\2";
constexpr std::string_view end_mark = "PK\5\6";
constexpr std::string_view end64_mark = "PK\6\6";
constexpr std::string_view locator_mark = "PK\6\7";
constexpr U64 local_bytes = 30;
constexpr U64 directory_bytes = 46;
constexpr U64 end_bytes = 22;
constexpr U64 end64_bytes = 56;
constexpr U64 locator_bytes = 20;
constexpr U16 method_stored = 0;
constexpr U16 method_deflated = 8;
constexpr U16 zip64_field = 1;
/// A field that holds its largest value defers to a zip64 record.
constexpr U32 full32 = 0xffffffff;
constexpr U16 full16 = 0xffff;

constexpr int raw_window = -MAX_WBITS;
constexpr int gzip_window = MAX_WBITS + 16;

[[noreturn]] void damaged(std::string_view cause) {
  fail("is damaged: {}; copy or download it again", cause);
}

std::string_view slice(std::string_view bytes, U64 start, U64 size) {
  if (start > bytes.size() || size > bytes.size() - start) damaged("a part lies outside it");
  return bytes.substr(start, size);
}

std::string_view record(std::string_view bytes, U64 start, U64 size, std::string_view mark) {
  const std::string_view found = slice(bytes, start, size);
  if (!found.starts_with(mark)) damaged("its directory points at no record");
  return found;
}

template <class T>
T field(std::string_view bytes, U64 start) {
  return load_number<T>(&slice(bytes, start, sizeof(T)).front());
}

U32 crc_of(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

void check_content(const ZipEntry& entry, std::string_view bytes) {
  if (bytes.size() != entry.size) damaged("it is not the size that it claims");
  if (crc_of(bytes) != entry.crc) damaged("its checksum is wrong");
}

/// Memory grows with what really comes out, never with what a header claims.
std::string inflate_all(std::string_view packed, int window, U64 limit) {
  z_stream stream{};
  if (inflateInit2(&stream, window) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> cleanup(&stream, inflateEnd);
  std::string bytes;
  std::array<char, 1 << 16> piece{};
  while (true) {
    const auto offered = static_cast<uInt>(std::min<U64>(packed.size(), full32));
    stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
    stream.avail_in = offered;
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = piece.size();
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status == Z_BUF_ERROR) damaged("its packed data is cut off");
    if (status != Z_OK && status != Z_STREAM_END) damaged("its packed data does not unpack");
    packed.remove_prefix(offered - stream.avail_in);
    bytes.append(piece.data(), piece.size() - stream.avail_out);
    if (bytes.size() > limit) fail("unpacks to more than the {} bytes allowed", limit);
    if (status != Z_STREAM_END) continue;
    if (window != gzip_window || !packed.starts_with("\x1f\x8b")) return bytes;
    inflateReset(&stream);
  }
}

std::string deflate_all(std::string_view bytes) {
  constexpr int memory_level = 8;  // zlib's default
  z_stream stream{};
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, raw_window, memory_level,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, decltype(&deflateEnd)> cleanup(&stream, deflateEnd);
  std::string packed(std::min<U64>(deflateBound(&stream, bytes.size()), full32), '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  if (deflate(&stream, Z_FINISH) != Z_STREAM_END) fail("is too large to pack");
  packed.resize(stream.total_out);
  return packed;
}

struct DirectoryPlace {
  U64 count = 0;
  U64 start = 0;
};

/// The end record is followed only by its comment, which may itself hold the record's mark.
U64 find_end(std::string_view archive) {
  for (U64 comment = 0; comment <= full16 && comment + end_bytes <= archive.size(); ++comment) {
    const U64 at = archive.size() - end_bytes - comment;
    if (archive.substr(at).starts_with(end_mark) && field<U16>(archive, at + 20) == comment) {
      return at;
    }
  }
  if (archive.starts_with(local_mark)) damaged("it is cut off");
  fail("is not a zip archive");
}

DirectoryPlace find_directory(std::string_view archive) {
  const U64 end = find_end(archive);
  if (end < locator_bytes || !archive.substr(end - locator_bytes).starts_with(locator_mark)) {
    return {field<U16>(archive, end + 10), field<U32>(archive, end + 16)};
  }
  const U64 start = field<U64>(archive, end - locator_bytes + 8);
  const std::string_view end64 = record(archive, start, end64_bytes, end64_mark);
  return {field<U64>(end64, 32), field<U64>(end64, 48)};
}

/// Replaces those of `numbers` that are full with the zip64 field's, which come in the same order.
void widen(std::string_view extras, std::array<U64, 3>& numbers) {
  while (extras.size() >= 4) {
    const std::string_view data = slice(extras, 4, field<U16>(extras, 2));
    if (field<U16>(extras, 0) == zip64_field) {
      U64 taken = 0;
      for (U64& number : numbers) {
        if (number == full32) number = field<U64>(data, sizeof(U64) * taken++);
      }
      return;
    }
    extras.remove_prefix(4 + data.size());
  }
}

/// Reads the directory's record at `at`, and moves `at` past it.
ZipEntry read_entry(std::string_view archive, U64& at) {
  const std::string_view header = record(archive, at, directory_bytes, directory_mark);
  const std::string_view name = slice(archive, at + directory_bytes, field<U16>(header, 28));
  at += directory_bytes + name.size();
  const std::string_view extras = slice(archive, at, field<U16>(header, 30));
  at += extras.size() + field<U16>(header, 32);

  std::array<U64, 3> numbers{field<U32>(header, 24), field<U32>(header, 20),
                             field<U32>(header, 42)};
  widen(extras, numbers);
  const auto [size, packed_size, start] = numbers;
  const std::string_view local = record(archive, start, local_bytes, local_mark);
  const U64 data = start + local_bytes + field<U16>(local, 26) + field<U16>(local, 28);
  return {.name = valid_utf8(name),
          .size = size,
          .packed = slice(archive, data, packed_size),
          .crc = field<U32>(header, 16),
          .method = field<U16>(header, 10),
          .encrypted = (field<U16>(header, 8) & 1) != 0};
}

/// The fields that the local header and the directory share.
std::string shared_fields(const ZipMember& member, U16 method, U64 packed_size) {
  constexpr U16 version_needed = 20;
  constexpr U16 utf8_names = 1 << 11;
  constexpr U16 first_day = 1 << 5 | 1;  // 1 January 1980
  std::string fields;
  for (const U16 number : {version_needed, utf8_names, method, U16{0}, first_day}) {
    append_number(fields, number);
  }
  append_number(fields, crc_of(member.bytes));
  append_number<U32>(fields, packed_size);
  append_number<U32>(fields, member.bytes.size());
  append_number<U16>(fields, member.name.size());
  append_number<U16>(fields, 0);
  return fields;
}

void require_plain_zip(bool fits) {
  if (!fits) fail("would be a zip archive of over 4 GiB or 65,534 files; write less at once");
}

}  // namespace

std::vector<ZipEntry> list_zip(std::string_view archive) {
  auto [count, at] = find_directory(archive);
  std::vector<ZipEntry> entries;
  U64 packed_total = 0;
  for (U64 i = 0; i < count; ++i) {
    ZipEntry entry = read_entry(archive, at);
    // Entries that share their data would let a small archive unpack without bound.
    packed_total += entry.packed.size();
    if (packed_total > archive.size()) damaged("its files overlap");
    if (!entry.name.ends_with('/')) entries.push_back(std::move(entry));
  }
  return entries;
}

const ZipEntry* find_zip_entry(std::span<const ZipEntry> entries, std::string_view name) {
  const auto found = std::ranges::find(entries, name, &ZipEntry::name);
  return found == entries.end() ? nullptr : &*found;
}

std::string unzip(const ZipEntry& entry, U64 limit) {
  return with_context(printable(entry.name), [&] {
    if (entry.encrypted) fail("is encrypted; pack it without a password");
    if (entry.method != method_stored && entry.method != method_deflated) {
      fail("is packed by method {}; pack it with deflate, or store it", entry.method);
    }
    if (entry.size > limit) fail("unpacks to more than the {} bytes allowed", limit);
    std::string bytes = entry.method == method_stored
                            ? std::string(entry.packed)
                            : inflate_all(entry.packed, raw_window, entry.size);
    check_content(entry, bytes);
    return bytes;
  });
}

std::string_view view_stored(const ZipEntry& entry) {
  with_context(printable(entry.name), [&] { check_content(entry, entry.packed); });
  return entry.packed;
}

std::string write_zip(std::span<const ZipMember> members, ZipPacking packing) {
  constexpr U16 made_by = 20;
  constexpr std::size_t unused_fields = 10;  // comment length, disk and attributes
  require_plain_zip(members.size() < full16);
  const bool deflated = packing == ZipPacking::deflated;
  std::string archive;
  std::string directory;
  for (const ZipMember& member : members) {
    require_plain_zip(member.bytes.size() < full32 && member.name.size() < full16);
    const std::string packed = deflated ? deflate_all(member.bytes) : member.bytes;
    const std::string fields =
        shared_fields(member, deflated ? method_deflated : method_stored, packed.size());
    directory += directory_mark;
    append_number(directory, made_by);
    directory.append(fields).append(unused_fields, '\0');
    append_number<U32>(directory, archive.size());
    directory += member.name;
    archive.append(local_mark).append(fields).append(member.name).append(packed);
  }
  const U64 start = archive.size();
  require_plain_zip(start + directory.size() < full32);
  archive.append(directory).append(end_mark);
  append_number<U32>(archive, 0);  // disk numbers
  append_number<U16>(archive, members.size());
  append_number<U16>(archive, members.size());
  append_number<U32>(archive, directory.size());
  append_number<U32>(archive, start);
  append_number<U16>(archive, 0);
  return archive;
}

std::string gunzip(std::string_view bytes, U64 limit) {
  if (!bytes.starts_with("\x1f\x8b")) fail("is not a gzip file");
  return inflate_all(bytes, gzip_window, limit);
}

}  // namespace ossa
