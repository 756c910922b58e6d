#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "libjfr/encoding/buffer.hpp"

namespace jfr {

// A node of a metadata record. Its text belongs to someone else, usually an ElementTree.
struct Element {
  std::string_view name;
  std::vector<std::pair<std::string_view, std::string_view>> attributes;
  std::vector<Element> children;

  // Null if absent.
  const std::string_view* attribute(std::string_view key) const;
};

// The body of a metadata record: what follows its start, duration and id.
struct ElementTree {
  ElementTree() = default;
  ElementTree(ElementTree&&) noexcept = default;
  ElementTree& operator=(ElementTree&&) = default;

  static ElementTree decode(Bytes body);

  // Keeps text alive for an element of this tree.
  std::string_view own(std::string text) { return strings.emplace_back(std::move(text)); }

  std::deque<std::string> strings;  // After decode(), the record's whole table, with strings that nothing uses.
  Element root;
  std::size_t spare_bytes = 0;
};

// A body that holds these elements and nothing else. Equal trees give equal bytes.
Buffer encode_elements(const Element& root);

// The id that we give a body. The JDK reads a chunk's metadata only if its id differs from the previous one's, and an
// id taken from the content stays right even when someone joins our outputs with `cat`.
std::uint64_t metadata_id_of(Bytes body);

// A whole metadata record around a body.
void put_metadata_record(Buffer& out, std::int64_t start_ticks, std::uint64_t metadata_id, Bytes body);

}  // namespace jfr
