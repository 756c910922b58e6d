#include "libjfr/writing/field_order.hpp"

#include <algorithm>

#include "jfr/value.hpp"
#include "libjfr/encoding/element_tree.hpp"
#include "libjfr/reading/chunk_source.hpp"
#include "libjfr/reading/metadata_memo.hpp"

namespace jfr {
namespace {

bool needs_reordering(const Type& type) {
  return type.is_event && !type.fields.empty() && type.fields.front().name != "startTime" &&
         type.field("startTime") != nullptr;
}

// No real writer does, and reordering the fields of such a type would garble those values.
bool stores_events_as_values(const Metadata& metadata) {
  return std::any_of(metadata.types().begin(), metadata.types().end(), [](const Type& type) {
    return std::any_of(type.fields.begin(), type.fields.end(), [](const Field& field) { return field.type->is_event; });
  });
}

template <class Item, class Name>
void put_times_first(std::vector<Item>& items, Name name_of) {
  const auto rank = [&](const Item& item) {
    return name_of(item) == "startTime" ? 0 : name_of(item) == "duration" ? 1 : 2;
  };
  std::stable_sort(items.begin(), items.end(),
                   [&](const Item& left, const Item& right) { return rank(left) < rank(right); });
}

Buffer reordered_metadata(const Metadata& metadata) {
  Element root = metadata.tree().root;
  std::size_t index = 0;
  for (Element& section : root.children) {
    for (Element& type : section.children) {
      if (section.name != "metadata" || type.name != "class" || !needs_reordering(metadata.types()[index++])) continue;
      put_times_first(type.children, [](const Element& child) {
        return child.name == "field" && child.attribute("name") != nullptr ? *child.attribute("name") : "";
      });
    }
  }
  return encode_elements(root);
}

}  // namespace

std::shared_ptr<const Chunk> with_times_first(std::shared_ptr<const Chunk> chunk) {
  const Metadata& metadata = chunk->metadata();
  if (std::none_of(metadata.types().begin(), metadata.types().end(), needs_reordering) ||
      stores_events_as_values(metadata))
    return chunk;

  // No record changes its size, so every offset stays right.
  const auto copy = std::make_shared<Buffer>();
  copy->append(chunk->bytes());
  std::vector<std::pair<std::string_view, Bytes>> fields;
  for (const Record& record : Records(chunk->body())) {
    const Type* type = metadata.event_type(record.type_id);
    if (type == nullptr || !needs_reordering(*type)) continue;
    fields.clear();
    Value(*chunk, *type, record.payload()).for_each_field([&](const Field& field, const Value& value) {
      fields.emplace_back(field.name, value.stored());
    });
    put_times_first(fields, [](const auto& field) { return field.first; });
    char* at = copy->data() + (record.payload_begin - chunk->bytes().data());
    for (const auto& [name, stored] : fields) at = std::copy(stored.begin(), stored.end(), at);
  }

  ChunkHeader header = chunk->header();
  header.metadata_offset = copy->size();
  static auto* const bodies = new MetadataMemo<Buffer>;
  put_metadata_record(*copy, header.start_ticks, 0,
                      bodies->get(metadata, [&] { return reordered_metadata(metadata); })->bytes());
  header.size = copy->size();
  return std::make_shared<Chunk>(RawChunk{header, copy->bytes(), copy, chunk->location(), true});
}

}  // namespace jfr
