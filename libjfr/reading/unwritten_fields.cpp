#include "libjfr/reading/unwritten_fields.hpp"

#include "libjfr/encoding/element_tree.hpp"
#include "libjfr/model/quirks.hpp"
#include "libjfr/reading/walk.hpp"

namespace jfr {
namespace {

// HotSpot declares the same fields and writes them, and so do we. Their chunks are spared a walk over every record.
bool has_sound_writer(const Chunk& chunk) {
  const Type* header_copy = chunk.metadata().find_type("jdk.types.ChunkHeader");
  if (header_copy != nullptr && !chunk.constants(*header_copy).empty()) return true;
  Cursor cursor(chunk.metadata_record().payload());
  cursor.skip_varints(2);
  const std::uint64_t id = cursor.varint();
  return id == metadata_id_of(cursor.rest());
}

bool fills(const Type& type, const Record& event) try {
  return walk(type, event.payload(), SkipEverything{}).empty();
} catch (const DecodeError&) {
  return false;
}

std::shared_ptr<const Metadata> without(const Metadata& metadata, const quirks::UnwrittenField& quirk) {
  const auto is = [](const Element& element, std::string_view kind, std::string_view name) {
    return element.name == kind && element.attribute("name") != nullptr && *element.attribute("name") == name;
  };
  Element root = metadata.tree().root;
  for (Element& section : root.children) {
    for (Element& type : section.children) {
      if (!is(type, "class", quirk.type)) continue;
      std::erase_if(type.children, [&](const Element& child) { return is(child, "field", quirk.field); });
    }
  }
  return Metadata::of(encode_elements(root).bytes());
}

// Null unless no event of the type has the declared fields, and some have all but that one.
std::shared_ptr<const Metadata> mended(const Metadata& metadata, Bytes records, const quirks::UnwrittenField& quirk) {
  const Type* declared = metadata.find_type(quirk.type);
  if (declared == nullptr || declared->field(quirk.field) == nullptr) return nullptr;
  std::shared_ptr<const Metadata> shorter;
  bool fits = false;
  try {
    for (const Record& record : Records(records)) {
      if (record.type_id != declared->id) continue;
      if (fills(*declared, record)) return nullptr;
      if (!shorter) shorter = without(metadata, quirk);
      fits = fits || fills(*shorter->type(declared->id), record);
    }
  } catch (const DecodeError&) {  // Whoever reads the events reports it, or salvages those before it.
    return fits ? shorter : nullptr;
  }
  return fits ? shorter : nullptr;
}

}  // namespace

std::shared_ptr<const Metadata> without_unwritten_fields(const Chunk& chunk) {
  if (has_sound_writer(chunk)) return nullptr;
  std::shared_ptr<const Metadata> result;
  for (const quirks::UnwrittenField& quirk : quirks::unwritten_fields) {
    if (auto shorter = mended(result ? *result : chunk.metadata(), chunk.body(), quirk)) result = std::move(shorter);
  }
  return result;
}

}  // namespace jfr
