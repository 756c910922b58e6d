#pragma once

#include "analysis/sizes/sizes.hpp"
#include "libjfr/writing/reachable_constants.hpp"

namespace jfr {

// How often each inline string occurs in one field, by hash.
class StringUses {
 public:
  void add(Bytes stored);
  void add(const StringUses& other);
  // If those that repeat were stored once, and referred to by key.
  std::uint64_t savings() const;

 private:
  struct Use {
    std::uint32_t count = 0;
    std::uint32_t size = 0;
  };
  absl::flat_hash_map<std::uint64_t, Use> uses_;
};

// Measures the events of one type in one slice, field by field.
class EventMeter {
 public:
  EventMeter(const Chunk& chunk, const Type& type);

  void measure(const Record& event, ReachableConstants::Marker& marker);

  // These two are for after the last event. The sizes lack what pooling would save, which is known only for a chunk.
  EventSizes take_sizes();
  const StringUses& strings(const Field& field) const { return fields_[field.index].strings; }

 private:
  enum class Treat : std::uint8_t { time, integer, mask, key, boolean, string, other };

  struct Reading {
    std::int64_t value = 0;
    Bytes event;
  };

  struct FieldMeter {
    Treat treat = Treat::other;
    std::uint8_t bits = 0;             // Of an integer.
    std::uint8_t negative_length = 0;  // The bytes that a negative one takes.
    bool may_be_clock = false;
    std::uint64_t bytes = 0;
    const Field* field = nullptr;
    FieldSizes::Savings savings;
    Reading first;
    Reading last;
    MaskHistogram masks;
    StringUses strings;
  };

  static FieldMeter meter_for(const Field& field);
  static void weigh_large(FieldMeter& meter, std::uint64_t stored, std::size_t length, Bytes event);
  bool is_clock(const FieldMeter& meter) const;

  const Chunk& chunk_;
  const Type& type_;
  std::vector<FieldMeter> fields_;
  std::size_t booleans_ = 0;
  EventSizes sizes_;
};

}  // namespace jfr
