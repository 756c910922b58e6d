#pragma once

#include <optional>

#include "analysis/profiles/profile.hpp"
#include "jfr/value.hpp"

namespace jfr {

// What the events of one type count for in one kind of profile.
class Weigher {
 public:
  // Nothing if they have no part in it.
  static std::optional<Weigher> of(const Type& type, ProfileKind kind);

  // Two sources can describe the same work, so only the one with the lowest rank in a chunk is counted.
  int rank() const { return rank_; }
  // A source that covers only part of the work does not displace one of a higher rank.
  bool is_partial() const { return is_partial_; }
  const Field* stack_field() const { return stack_; }
  // The class that was allocated or locked; may be null.
  const Field* class_field() const { return class_; }

  std::uint64_t amount(const Value& event) const;
  // Whether this is a sample that the wall clock took of a thread that was not running.
  bool is_idle(const Value& event) const;

 private:
  int rank_ = 0;
  bool is_partial_ = false;
  ProfileKind kind_ = ProfileKind::cpu;
  const Field* stack_ = nullptr;
  const Field* class_ = nullptr;
  const Field* amount_ = nullptr;
  const Field* fallback_ = nullptr;
  const Field* state_ = nullptr;
};

}  // namespace jfr
