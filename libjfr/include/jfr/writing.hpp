#pragma once

#include <concepts>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>
#include <vector>

#include "jfr/event.hpp"

namespace jfr {

// Where a recording is written. A file appears whole or not at all, is no more readable than the input, and is never
// the input itself; a name that ends in .zst or .gz compresses it, and `-` is standard output.
struct Destination {
  template <std::convertible_to<std::filesystem::path> Path>
  Destination(const Path& file) : path(file) {}
  Destination(std::ostream& binary_stream) : stream(&binary_stream) {}

  std::filesystem::path path;
  std::ostream* stream = nullptr;
};

// Whether to keep an event. It sees the original values, once for each event, in file order, on the caller's thread.
using Predicate = std::function<bool(const Event& event)>;

struct WriteReport {
  std::uint64_t kept = 0;
  std::uint64_t removed = 0;
  // Left out because they cannot be inspected.
  std::uint64_t undeclared_events = 0;
  std::uint64_t spare_bytes = 0;
  std::vector<std::string> warnings;
};

}  // namespace jfr
