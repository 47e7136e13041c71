#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "ossa/base/process.h"

namespace ossa {

/// The part of `run_process` that each system does its own way: a running program with its
/// pipes. It is killed if it outlives this object.
class Child {
 public:
  using Sink = std::function<void(std::string_view)>;

  Child(const Path& program, std::span<const std::string> arguments, bool with_input);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  bool takes_input() const { return input_ != closed; }
  /// Sends as much as fits without waiting, and returns how much that was. Closes the input if the
  /// child has.
  std::size_t write(std::string_view bytes);
  void close_input();
  /// Passes on what arrives within a few milliseconds, or until there is room for input. False once
  /// every pipe has closed.
  bool read(const Sink& output, const Sink& errors);
  /// How it ended, if it does so within a moment.
  std::optional<ProcessResult> ended();

 private:
  static constexpr std::intptr_t closed = -1;
  static constexpr std::size_t piece_bytes = 1 << 16;

  std::intptr_t process_ = closed;
  std::intptr_t input_ = closed;
  std::array<std::intptr_t, 2> pipes_{closed, closed};  ///< Standard output and error.
};

}  // namespace ossa
