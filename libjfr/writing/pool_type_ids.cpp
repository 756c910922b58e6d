#include "libjfr/writing/pool_type_ids.hpp"

#include <xxhash.h>

#include <charconv>
#include <set>
#include <vector>

#include "libjfr/encoding/element_tree.hpp"
#include "libjfr/encoding/encode.hpp"
#include "libjfr/reading/checkpoint.hpp"

namespace jfr {
namespace {

// By type index, a hash of all that a reader's object for such a value depends on. That includes the types behind its
// keys: the JDK reads a class's package with the fields that packages had when it first met classes.
std::vector<std::uint64_t> shapes_of(const Metadata& metadata) {
  constexpr int levels = 8;  // From a stack trace down to a module's class loader.
  std::vector<std::uint64_t> shapes;
  for (const Type& type : metadata.types()) {
    std::uint64_t own = XXH3_64bits_withSeed(type.name.data(), type.name.size(), type.simple ? 1 : 0);
    for (const Field& field : type.fields) {
      const std::uint64_t seed = own + (field.pooled ? 1 : 0) + (field.array ? 2 : 0);
      own = XXH3_64bits_withSeed(field.name.data(), field.name.size(), seed);
    }
    shapes.push_back(own);
  }
  for (int level = 0; level < levels; ++level) {
    const std::vector<std::uint64_t> below = shapes;
    for (const Type& type : metadata.types()) {
      if (type.is_event) continue;
      for (const Field& field : type.fields)
        shapes[type.index] = XXH3_64bits_withSeed(&below[field.type->index], sizeof below[0], shapes[type.index]);
    }
  }
  return shapes;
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
  const std::vector<std::uint64_t> shapes = shapes_of(metadata);
  for (const std::size_t index : pooled_types(metadata)) {
    const Type& type = metadata.types()[index];
    const std::uint64_t shape = shapes[index];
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
