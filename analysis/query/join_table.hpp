#pragma once

#include <vector>

#include "analysis/query/key_table.hpp"
#include "analysis/query/operation.hpp"

namespace jfr::query {

// Half-open. An event without a duration takes one nanosecond.
struct Period {
  std::int64_t start = 0;
  std::int64_t end = 0;
};

// The events that a join draws on, by key and then by start.
class JoinTable {
 public:
  explicit JoinTable(std::size_t width) : width_(width) {}

  // As a Collector's. `values` has `width` members.
  void add(const Datum& key, Period period, std::span<const Member> values, Context& context);
  void merge(JoinTable& part, Context& context);
  // After the last merge.
  void sort();

  // The values of the event with this key that starts first, of those that overlap the period. Null if there is none.
  const Datum* find(const Datum& key, Period period, Context& context) const;

 private:
  struct Entry {
    Period period;  // After sort(), the end is the latest of this and the key's earlier entries.
    Datum* values;
    std::size_t key;
  };

  std::size_t width_;
  KeyTable keys_;
  std::vector<Datum> local_keys_;
  std::vector<Entry> entries_;
  Arena arena_;

  std::vector<std::vector<Entry>> parts_;
  std::vector<Arena> adopted_;
  std::vector<std::size_t> first_of_key_;
};

}  // namespace jfr::query
