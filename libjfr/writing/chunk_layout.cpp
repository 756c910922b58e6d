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

  // HotSpot 8 and 11 note the time in milliseconds, and rotation takes a moment. No JVM starts that quickly.
  constexpr double slack_nanos = 20e6;
  const auto since_previous = [&](std::int64_t nanos) {
    return static_cast<double>(nanos) - static_cast<double>(previous.start_nanos);
  };
  const double elapsed = since_previous(next.start_nanos);
  const double by_ticks = since_previous(previous.timestamp_nanos(next.start_ticks));
  if (elapsed <= 0 || previous.duration_nanos <= 0) return false;
  if (std::abs(elapsed - static_cast<double>(previous.duration_nanos)) > slack_nanos) return false;
  if (std::abs(elapsed - by_ticks) > slack_nanos) return false;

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
