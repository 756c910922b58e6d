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
  if (previous.major != next.major || previous.minor != next.minor) return false;
  if (is_translation(previous_types) || is_translation(next_types)) return false;

  // HotSpot and async-profiler start a chunk at exactly the time at which the last one ended.
  const auto since_previous = [&](std::int64_t nanos) {
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(nanos) -
                                     static_cast<std::uint64_t>(previous.start_nanos));
  };
  if (previous.duration_nanos <= 0 || since_previous(next.start_nanos) != previous.duration_nanos) return false;
  // Their ticks drift against the clock, but by less than a JVM takes to start recording.
  const auto elapsed = static_cast<double>(previous.duration_nanos);
  const auto by_ticks = static_cast<double>(since_previous(previous.timestamp_nanos(next.start_ticks)));
  if (std::abs(elapsed - by_ticks) > 200e6 + elapsed / 100) return false;

  const auto types = previous_types.types();
  return &previous_types == &next_types || std::all_of(types.begin(), types.end(), [&](const Type& type) {
    const Type* later = next_types.type(type.id);
    return later == nullptr || (later->name == type.name && later->fields.size() == type.fields.size());
  });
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
