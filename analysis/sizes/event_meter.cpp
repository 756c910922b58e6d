#include "analysis/sizes/event_meter.hpp"

#include <absl/strings/ascii.h>
#include <xxhash.h>

#include <cmath>

#include "jfr/value.hpp"
#include "libjfr/encoding/encode.hpp"
#include "libjfr/model/units.hpp"
#include "libjfr/reading/walk.hpp"

namespace jfr {
namespace {

constexpr std::size_t max_flags = 63;
constexpr std::size_t most_strings = 250'000;  // Of one field in one chunk. No writer would pool more.
constexpr std::size_t clock_length = 5;        // Of seconds since 1978, the shortest reading that is worth a word.

std::uint64_t saved(std::size_t length, std::size_t shorter) { return length - std::min(length, shorter); }

std::size_t zigzag_size(std::int64_t number) {
  return varint_size(static_cast<std::uint64_t>(number) << 1 ^ static_cast<std::uint64_t>(number >> 63));
}

bool is_named_like_mask(std::string_view name) {
  const std::string lower = absl::AsciiStrToLower(std::string(name));
  return lower.find("mask") != std::string::npos || lower.ends_with("flags") || lower.ends_with("bits");
}

}  // namespace

void StringUses::add(Bytes stored) {
  Use& use = uses_[XXH3_64bits(stored.data(), stored.size())];
  use = {use.count + 1, static_cast<std::uint32_t>(stored.size())};
}

void StringUses::add(const StringUses& other) {
  const bool full = uses_.size() >= most_strings;
  for (const auto& [hash, more] : other.uses_) {
    if (full && !uses_.contains(hash)) continue;
    Use& use = uses_[hash];
    use = {use.count + more.count, more.size};
  }
}

std::uint64_t StringUses::savings() const {
  const std::uint64_t key =
      varint_size(std::count_if(uses_.begin(), uses_.end(), [](const auto& entry) { return entry.second.count > 1; }));
  std::uint64_t total = 0;
  for (const auto& [hash, use] : uses_) {
    total += saved(std::uint64_t{use.count} * use.size, use.count * (1 + key) + key + use.size);
  }
  return total;
}

EventMeter::EventMeter(const Chunk& chunk, const Type& type) : chunk_(chunk), type_(type) {
  for (const Field& field : type.fields) {
    FieldMeter& meter = fields_.emplace_back(meter_for(field));
    if (meter.treat == Treat::boolean && booleans_ == max_flags) meter.treat = Treat::other;
    if (meter.treat == Treat::boolean) ++booleans_;
  }
}

EventMeter::FieldMeter EventMeter::meter_for(const Field& field) {
  FieldMeter meter{.field = &field};
  if (field.array) return meter;
  const TypeKind kind = field.type->kind;
  if (field.pooled) {
    meter.treat = Treat::key;
  } else if (kind == TypeKind::boolean || kind == TypeKind::string) {
    meter.treat = kind == TypeKind::boolean ? Treat::boolean : Treat::string;
  } else if (kind == TypeKind::int16 || kind == TypeKind::int32 || kind == TypeKind::int64) {
    // An event's designer has no say in its start and duration.
    const bool is_given = field.time_unit == TimeUnit::ticks && (field.name == "startTime" || field.name == "duration");
    meter.treat = is_given ? Treat::time : is_named_like_mask(field.name) ? Treat::mask : Treat::integer;
    meter.bits = kind == TypeKind::int16 ? 16 : kind == TypeKind::int32 ? 32 : 64;
    meter.negative_length = varint_size(UINT64_MAX >> (64 - meter.bits));
    meter.may_be_clock = meter.bits >= 32 && (unit_of(field) == Unit::none || unit_of(field) == Unit::timestamp);
  }
  return meter;
}

void EventMeter::measure(const Record& event, ReachableConstants::Marker& marker) {
  Cursor cursor(event.begin, event.end);
  cursor.skip_varint();
  sizes_.size_bytes += cursor.at() - event.begin;
  sizes_.type_id_bytes += event.payload_begin - cursor.at();
  cursor = Cursor(event.payload());
  std::uint64_t flags = 0;
  for (FieldMeter& meter : fields_) {
    const Cursor start = cursor;
    if (meter.treat <= Treat::integer) {
      cursor.skip_varint();
      const std::size_t length = cursor.at() - start.at();
      if (meter.treat == Treat::integer && (length >= clock_length || length == meter.negative_length)) {
        weigh_large(meter, Cursor(start).varint(), length, event.payload());
      }
    } else if (meter.treat == Treat::key) {
      marker.key(*meter.field, cursor.varint());
    } else if (meter.treat == Treat::boolean) {
      flags = flags << 1 | (cursor.byte() != 0 ? 1 : 0);
    } else if (meter.treat == Treat::string) {
      const StoredString string = cursor.string();
      marker.string(meter.field, string, {});
      if (!string.content.empty()) meter.strings.add(Bytes(start.at(), cursor.at()));
    } else if (meter.treat == Treat::mask) {
      meter.masks.add(cursor.varint());
    } else if (meter.field->array) {
      cursor = walk_array(*meter.field, cursor, marker, 0);
    } else {
      walk(meter.field->type->plan, cursor, marker);
    }
    meter.bytes += cursor.at() - start.at();
  }
  if (booleans_ > EventSizes::flags_per_byte) sizes_.wide_masks.add(flags);
  sizes_.spare_bytes += cursor.remaining();
  ++sizes_.count;
}

void EventMeter::weigh_large(FieldMeter& meter, std::uint64_t stored, std::size_t length, Bytes event) {
  const int unused = 64 - meter.bits;
  const std::int64_t value = static_cast<std::int64_t>(stored << unused) >> unused;
  if (value == -1 || value == INT64_MIN >> unused) {
    meter.savings.zero_default += length - 1;
  } else if (value < 0) {
    if (!meter.field->is_unsigned) meter.savings.zigzag += saved(length, zigzag_size(value));
  } else if (meter.may_be_clock) {
    if (meter.first.event.empty()) meter.first = meter.last = {value, event};
    meter.savings.difference += saved(length, zigzag_size(value - meter.last.value));
    meter.last = {value, event};
  }
}

// A clock's readings say so, or are the time of the recording in some unit, or keep pace with it in nanoseconds.
bool EventMeter::is_clock(const FieldMeter& meter) const {
  if (meter.field->time_kind == TimeKind::timestamp) return true;
  if (meter.first.event.empty()) return false;
  const auto nanos_at = [&](const Reading& reading) {
    const Value start = Value(chunk_, type_, reading.event).get("startTime");
    return start.time_kind() == TimeKind::none ? 0 : static_cast<double>(start.nanos().value_or(0));
  };
  constexpr double day_nanos = 86'400e9;
  for (const double unit : {1.0, 1e3, 1e6, 1e9}) {
    if (std::abs(static_cast<double>(meter.last.value) * unit - nanos_at(meter.last)) < day_nanos) return true;
  }
  const double elapsed = nanos_at(meter.last) - nanos_at(meter.first);
  return std::abs(static_cast<double>(meter.last.value - meter.first.value) - elapsed) < std::abs(elapsed) / 10;
}

EventSizes EventMeter::take_sizes() {
  for (FieldMeter& meter : fields_) {
    if (!is_clock(meter)) meter.savings.difference = 0;
    sizes_.fields.push_back({std::string(meter.field->name), meter.bytes, meter.savings, std::move(meter.masks)});
  }
  if (booleans_ > 1) {
    sizes_.boolean_bytes = sizes_.count * booleans_;
    sizes_.mask_width = varint_size(UINT64_MAX >> (64 - booleans_));
    sizes_.mask_bytes = sizes_.count * sizes_.mask_width;
  }
  return std::move(sizes_);
}

}  // namespace jfr
