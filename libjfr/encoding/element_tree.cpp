#include "libjfr/encoding/element_tree.hpp"

#include <absl/container/flat_hash_map.h>
#include <xxhash.h>

#include "jfr/detail/cursor.hpp"
#include "jfr/detail/record.hpp"
#include "jfr/limits.hpp"
#include "libjfr/encoding/encode.hpp"
#include "libjfr/encoding/text_hash.hpp"

namespace jfr {
namespace {

class TreeDecoder {
 public:
  TreeDecoder(Bytes body, ElementTree& tree) : cursor_(body), tree_(tree) {}

  void decode() {
    std::string scratch;
    for (std::uint64_t count = claim(); count > 0; --count) {
      const StoredString stored = cursor_.string();
      if (stored.encoding == StringEncoding::pooled) fail("the metadata refers to the string pool");
      table_.push_back(tree_.own(std::string(stored.text(scratch))));
    }
    read(tree_.root, 0);
    tree_.spare_bytes = cursor_.remaining();
  }

 private:
  void read(Element& element, std::size_t depth) {
    if (depth > limits::nesting) fail("metadata elements are nested beyond the limit of 64 levels");
    element.name = text();
    element.attributes.resize(claim());
    for (auto& [key, value] : element.attributes) {
      key = text();
      value = text();
    }
    element.children.resize(claim());
    for (Element& child : element.children) read(child, depth + 1);
  }

  std::uint64_t claim() {
    const std::uint64_t count = cursor_.count();
    parts_ += count;
    if (parts_ > limits::metadata_elements) fail("the metadata is beyond the limit of a million parts");
    return count;
  }

  std::string_view text() {
    const std::uint64_t index = cursor_.varint();
    if (index >= table_.size()) fail("the metadata refers to a string that it does not have");
    text_bytes_ += table_[index].size();
    if (text_bytes_ > limits::metadata_bytes) fail("the metadata's text is beyond the limit of 64 MiB");
    return table_[index];
  }

  [[noreturn]] void fail(const char* cause) const { throw_decode_error(cursor_.at(), cause); }

  Cursor cursor_;
  ElementTree& tree_;
  std::vector<std::string_view> table_;
  std::size_t parts_ = 0;
  std::size_t text_bytes_ = 0;
};

struct TreeEncoder {
  void write(const Element& element) {
    refer_to(element.name);
    put_varint(elements, element.attributes.size());
    for (const auto& [key, value] : element.attributes) {
      refer_to(key);
      refer_to(value);
    }
    put_varint(elements, element.children.size());
    for (const Element& child : element.children) write(child);
  }

  void refer_to(std::string_view text) {
    const auto [entry, added] = indices.try_emplace(text, indices.size());
    if (added) put_string(table, text);
    put_varint(elements, entry->second);
  }

  absl::flat_hash_map<std::string_view, std::size_t, TextHash, std::equal_to<>> indices{512};
  Buffer table;
  Buffer elements;
};

}  // namespace

const std::string_view* Element::attribute(std::string_view key) const {
  for (const auto& attribute : attributes) {
    if (attribute.first == key) return &attribute.second;
  }
  return nullptr;
}

ElementTree ElementTree::decode(Bytes body) {
  if (body.size() > limits::metadata_bytes)
    throw_decode_error(body.data(), "the metadata is beyond the limit of 64 MiB");
  ElementTree tree;
  TreeDecoder(body, tree).decode();
  return tree;
}

Buffer encode_elements(const Element& root) {
  TreeEncoder encoder;
  encoder.write(root);
  Buffer body;
  put_varint(body, encoder.indices.size());
  body.append(encoder.table.bytes());
  body.append(encoder.elements.bytes());
  return body;
}

std::uint64_t metadata_id_of(Bytes body) { return XXH3_64bits(body.data(), body.size()) >> 34; }

void put_metadata_record(Buffer& out, std::int64_t start_ticks, std::uint64_t metadata_id, Bytes body) {
  put_record_header(out, Record::metadata_id, varint_size(start_ticks) + 1 + varint_size(metadata_id) + body.size());
  put_varint(out, start_ticks);
  put_varint(out, 0);
  put_varint(out, metadata_id);
  out.append(body);
}

}  // namespace jfr
