#pragma once

#include <absl/container/flat_hash_map.h>

#include "analysis/profiles/stack_table.hpp"
#include "jfr/value.hpp"

namespace jfr::profiles {

// The one frame of a stack that is missing.
inline constexpr std::string_view no_stack = "[no stack]";

// What tells one frame or thread from another.
struct StackDetail {
  enum class Threads : std::uint8_t { none, by_name, by_id };

  std::size_t depth = SIZE_MAX;
  bool lines = false;
  bool frame_types = false;
  bool parameters = false;
  // Leaves out the numbers that a JVM gives to proxies and the like, and those in the names of threads.
  bool across_runs = false;
  Threads threads = Threads::none;
};

// Turns one chunk's stack traces, classes and threads into frames of the table, on one thread.
class StackReader {
 public:
  StackReader(StackTable& table, const StackDetail& detail) : table_(table), detail_(detail) {}

  // Appends at least one frame, the innermost first.
  void read_stack(const Value& stack, std::vector<std::uint32_t>& frames);
  // A null value gives no_frame.
  std::uint32_t read_class(const Value& java_class);
  std::uint32_t read_thread(const Value& thread);

 private:
  struct Site {
    std::uint64_t method = 0;
    std::uint64_t line_and_type = 0;
    std::uint32_t frame = no_frame;
  };

  void read_plain_frames(const Value& array, const Field& method, std::vector<std::uint32_t>& frames);
  std::uint32_t read_frame(const Value& frame);
  const std::string& name_of(const Value& method);

  static constexpr int recent_bits = 12;

  StackTable& table_;
  StackDetail detail_;
  const Type* frame_type_ = nullptr;  // That `recent_` and `sites_` are about.
  std::vector<Site> recent_;
  absl::flat_hash_map<std::pair<std::uint64_t, std::uint64_t>, std::uint32_t> sites_;
  absl::flat_hash_map<const Constant*, std::string> method_names_;
  std::uint32_t truncated_ = no_frame;
};

// A class's or method's name without what differs between two loadings of the class, or with `across_runs` two JVMs.
std::string stable_name(std::string name, bool across_runs);
// The innermost frame that is not part of locking or parking.
std::uint32_t caller_in(const StackTable& table, std::uint32_t stack);
// `pool-#-thread-#` for `pool-3-thread-17`.
std::string without_numbers(std::string_view thread_name);

}  // namespace jfr::profiles
