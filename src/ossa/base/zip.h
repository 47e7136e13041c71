#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ossa {

/// The most that one entry or gzip file unpacks to, unless the caller knows better.
inline constexpr std::uint64_t default_unpack_limit = std::uint64_t{1} << 30;

/// A file in a zip archive, still packed. It views the archive's bytes, which must outlive it.
struct ZipEntry {
  std::string name;        ///< As the archive gives it; not safe to use as a path.
  std::uint64_t size = 0;  ///< Once unpacked, as the archive claims.
  std::string_view packed;
  std::uint32_t crc = 0;
  std::uint16_t method = 0;
  bool encrypted = false;
};

/// The files of an archive, zip64 included, in the order of its directory and without its folders.
/// Errors give the cause but not the archive's name, which the caller adds.
std::vector<ZipEntry> list_zip(std::string_view archive);
/// The first entry of that name, or null.
const ZipEntry* find_zip_entry(std::span<const ZipEntry> entries, std::string_view name);
/// The content of a stored or deflated entry, checked against its size and CRC.
std::string unzip(const ZipEntry& entry, std::uint64_t limit = default_unpack_limit);
/// The same for a stored entry, without a copy.
std::string_view view_stored(const ZipEntry& entry);

struct ZipMember {
  std::string name;
  std::string bytes;
};

enum class ZipPacking { stored, deflated };

/// An archive of under 4 GiB and 65,535 members. It records no time or owner, so that the same
/// members give the same bytes.
std::string write_zip(std::span<const ZipMember> members,
                      ZipPacking packing = ZipPacking::deflated);

/// The content of a gzip file of one or more members, checked against their CRCs.
std::string gunzip(std::string_view bytes, std::uint64_t limit = default_unpack_limit);

}  // namespace ossa
