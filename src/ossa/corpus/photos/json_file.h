#pragma once

#include <cstdint>
#include <fstream>
#include <functional>
#include <string>
#include <vector>

#include "ossa/base/file.h"

namespace ossa::corpus {

/// A JSON object of long lists, read in any order with one item in memory at a time. It only finds
/// where values begin and end, so that they can be parsed singly and copied byte for byte. Errors
/// do not name the file.
class JsonFile {
 public:
  struct Member {
    std::string key;           ///< As it is written, without its quotes.
    std::uint64_t offset = 0;  ///< Of its value in the file.
    bool is_list = false;
  };

  static constexpr std::size_t max_item_bytes = std::size_t{64} << 20;

  explicit JsonFile(const Path& path);

  const std::vector<Member>& members() const { return members_; }
  /// Null if there is none.
  const Member* find(std::string_view key) const;

  /// Calls `visit` with the text of each item of a list, or once for any other value.
  void each_item(const Member& member, const std::function<void(std::string_view)>& visit);

 private:
  void list_members();
  void seek(std::uint64_t offset);
  /// Makes sure of a byte to read, unless the file has ended.
  bool fill();
  /// The next byte that is not white space, left unread.
  char peek();
  /// Reads that byte if it comes next.
  bool accept(char wanted);
  void expect(char wanted);
  std::string_view read_value();

  std::ifstream stream_;
  std::string block_;
  std::uint64_t block_offset_ = 0;
  std::size_t at_ = 0;
  std::string value_;
  std::vector<Member> members_;
};

}  // namespace ossa::corpus
