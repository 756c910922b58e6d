#include "libjfr/writing/chunk_layout.hpp"

#include <algorithm>
#include <cmath>

#include "libjfr/encoding/element_tree.hpp"

namespace jfr {
namespace {

// The keys of a chunk that was translated from format 0.9 are its own.
bool is_translation(const Metadata& metadata) {
  const auto& sections = metadata.tree().root.children;
  return std::any_of(sections.begin(), sections.end(),
                     [](const Element& section) { return section.attribute("translatedFrom") != nullptr; });
}

std::int64_t since(const ChunkHeader& chunk, std::int64_t nanos) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(nanos) - static_cast<std::uint64_t>(chunk.start_nanos));
}

// How far the two chunks' clocks disagree on when the second starts, in nanoseconds.
double drift(const ChunkHeader& previous, const ChunkHeader& next) {
  return std::abs(static_cast<double>(since(previous, next.start_nanos)) -
                  static_cast<double>(since(previous, previous.timestamp_nanos(next.start_ticks))));
}

bool stored_alike(const Field& left, const Field& right) {
  return left.type->id == right.type->id && left.pooled == right.pooled && left.array == right.array;
}

bool share_types(const ChunkHeader& previous, const Metadata& previous_types, const ChunkHeader& next,
                 const Metadata& next_types) {
  if (previous.major != next.major || previous.minor != next.minor) return false;
  if (is_translation(previous_types) || is_translation(next_types)) return false;
  return &previous_types == &next_types || std::ranges::all_of(previous_types.types(), [&](const Type& type) {
    const Type* later = next_types.type(type.id);
    return later == nullptr ||
           (later->name == type.name && std::ranges::equal(later->fields, type.fields, stored_alike));
  });
}

}  // namespace

ChunkHeader laid_out(const ChunkHeader& original, std::uint64_t event_bytes, std::uint64_t checkpoint_bytes,
                     std::uint64_t metadata_bytes) {
  ChunkHeader header = original;
  header.state = 0;
  header.flags = ChunkHeader::varints_flag;
  header.checkpoint_offset = ChunkHeader::encoded_size + event_bytes;
  header.metadata_offset = header.checkpoint_offset + checkpoint_bytes;
  header.size = header.metadata_offset + metadata_bytes;
  return header;
}

bool continues(const ChunkHeader& previous, const Metadata& previous_types, const ChunkHeader& next,
               const Metadata& next_types) {
  // HotSpot and async-profiler start a chunk at exactly the time at which the last one ended.
  if (previous.duration_nanos <= 0 || since(previous, next.start_nanos) != previous.duration_nanos) return false;
  // Their ticks drift against the clock, but by less than a JVM takes to start recording.
  return drift(previous, next) <= 200e6 + static_cast<double>(previous.duration_nanos) / 100 &&
         share_types(previous, previous_types, next, next_types);
}

bool same_writer(const ChunkHeader& previous, const Metadata& previous_types, const ChunkHeader& next,
                 const Metadata& next_types) {
  if (continues(previous, previous_types, next, next_types)) return true;
  // A JVM's ticks count from its own start, so only its own chunks agree closely on when that was.
  constexpr double rounding = 2e6;  // HotSpot 8 and 11 note times in milliseconds.
  const auto elapsed = static_cast<double>(since(previous, next.start_nanos));
  const bool agree = elapsed > 0 && elapsed + rounding >= static_cast<double>(previous.duration_nanos) &&
                     drift(previous, next) <= rounding + elapsed / 2000;
  // Unless the machine's clock was set, but no chance makes two chunks meet to the nanosecond.
  const bool meet = since(previous, next.start_nanos) == previous.duration_nanos && next.start_nanos % 1'000'000 != 0;
  // The ticks of a profiler, which writes version 2.0, may count from the machine's start.
  const bool are_jvms = next.minor > 0 || (is_from_jvm(previous_types) && is_from_jvm(next_types));
  return (agree || meet) && are_jvms && share_types(previous, previous_types, next, next_types);
}

bool is_from_jvm(const Metadata& metadata) {
  return std::ranges::any_of(metadata.types(), [](const Type& type) { return !type.settings.empty(); });
}

Buffer separator_metadata(Bytes next_body) {
  ElementTree tree = ElementTree::decode(next_body);
  for (Element& section : tree.root.children) {
    std::erase_if(section.children, [](const Element& type) {
      const std::string_view* super_type = type.attribute("superType");
      return super_type != nullptr && *super_type == "jdk.jfr.Event";
    });
  }
  return encode_elements(tree.root);
}

}  // namespace jfr
