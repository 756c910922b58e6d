#include "libjfr/writing/pool_type_ids.hpp"

#include <fmt/core.h>

#include <charconv>
#include <set>

#include "libjfr/encoding/element_tree.hpp"
#include "libjfr/encoding/encode.hpp"
#include "libjfr/reading/checkpoint.hpp"

namespace jfr {
namespace {

// All that a reader's object for such a value depends on, down to the frames in a stack trace.
void describe(const Type& type, int levels, std::string& shape) {
  shape += fmt::format("{} {}(", type.name, type.simple);
  for (const Field& field : type.fields) {
    shape += fmt::format("{} {} {} {} ", field.name, field.pooled, field.array, field.type->name);
    if (!field.pooled && levels > 0) describe(*field.type, levels - 1, shape);
    if (shape.size() > 1 << 16) break;
  }
  shape += ')';
}

std::set<std::size_t> pooled_types(const Metadata& metadata) {
  std::set<std::size_t> indices;
  for (const Type& type : metadata.types()) {
    if (type.kind == TypeKind::string) indices.insert(type.index);
    for (const Field& field : type.fields) {
      if (field.pooled && !field.type->is_event) indices.insert(field.type->index);
    }
  }
  return indices;
}

void renumber(Element& element, ElementTree& tree, const PoolTypeIds::Renumbering& ids) {
  for (auto& [key, value] : element.attributes) {
    std::int64_t id = 0;
    if (key != (element.name == "class" ? "id" : "class")) continue;
    if (std::from_chars(value.data(), value.data() + value.size(), id).ec != std::errc{}) continue;
    if (const auto found = ids.find(id); found != ids.end()) value = tree.own(std::to_string(found->second));
  }
  for (Element& child : element.children) renumber(child, tree, ids);
}

}  // namespace

PoolTypeIds::Renumbering PoolTypeIds::admit(const Metadata& metadata) {
  Renumbering ids;
  std::set<std::uint64_t> given;
  std::uint64_t candidate = 1000;
  for (const std::size_t index : pooled_types(metadata)) {
    const Type& type = metadata.types()[index];
    std::string shape;
    describe(type, 2, shape);
    if (shape_by_id_.try_emplace(type.id, shape).first->second == shape) continue;

    std::uint64_t& id = new_id_by_shape_[shape];
    if (id == 0 || metadata.type(id) != nullptr || given.contains(id)) {
      while (shape_by_id_.contains(candidate) || metadata.type(candidate) != nullptr) ++candidate;
      id = candidate;
      shape_by_id_[id] = shape;
    }
    given.insert(ids[type.id] = id);
  }
  return ids;
}

Buffer renumber_metadata(Bytes body, const PoolTypeIds::Renumbering& ids) {
  ElementTree tree = ElementTree::decode(body);
  renumber(tree.root, tree, ids);
  return encode_elements(tree.root);
}

Buffer renumber_checkpoint(Bytes checkpoint, const Metadata& metadata, const PoolTypeIds::Renumbering& ids) {
  const Record record = *Records(checkpoint).begin();
  const std::uint8_t* copied = record.payload_begin;
  const std::uint8_t* pool_start = CheckpointHeader(record).pools.data();
  const Type* current = nullptr;
  Buffer payload;
  for_each_constant(record, metadata, [&](const Type& type, std::uint64_t /*key*/, Bytes value) {
    if (std::exchange(current, &type) != &type && ids.contains(type.id)) {
      payload.append(Bytes(copied, pool_start));
      put_varint(payload, ids.at(type.id));
      copied = pool_start + varint_size(type.id);
    }
    pool_start = value.data() + value.size();
  });
  payload.append(Bytes(copied, record.end));
  Buffer renumbered;
  put_record(renumbered, Record::checkpoint_id, payload.bytes());
  return renumbered;
}

}  // namespace jfr
