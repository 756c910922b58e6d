#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "jfr/value.hpp"

namespace jfr::detail {

// What one thread's views refer to: their chunk, and the text that had to be converted to UTF-8.
class Scope {
 public:
  const Chunk& chunk() const { return *chunk_; }
  void enter(const Chunk& chunk);
  void next_event() {
    used_texts_ = 0;
    depth = 0;
  }

  // As Chunk::find_constant(). Most keys were seen a moment ago.
  const Constant* find_constant(const Type& type, std::uint64_t key) {
    RecentKey& recent = recent_keys_[(key + reinterpret_cast<std::uintptr_t>(&type) / 8) % recent_size];
    if (recent.key != key || recent.type != &type) recent = {&type, key, chunk_->find_constant(type, key)};
    return recent.constant;
  }

  // Of a string value. It lives until next_event().
  std::string_view text(const Value& value) {
    if (value.constant() == nullptr) return inline_text(value.string().encoding, value.string().content);
    const RecentText& recent = recent_texts_[value.constant()->id % recent_size];
    return recent.constant == value.constant() ? recent.text : constant_text(value);
  }
  // As text(), of a String field that is no key and no array.
  std::string_view read_text(const Field& field, Cursor& cursor) {
    const std::uint8_t* tag = cursor.at();
    const StoredString string = cursor.string();
    if (string.encoding == StringEncoding::pooled) {
      RecentString& recent = recent_strings_[string.key % recent_size];
      if (recent.key != string.key || recent.type != field.type) [[unlikely]]
        recent = {field.type, string.key, field_text(field, tag, cursor.at())};
      return recent.text;
    }
    // UTF-16 that has as many bytes as units is ASCII.
    const bool ascii = string.encoding == StringEncoding::utf16 && tag[1] < 0x80 && tag[1] == string.content.size();
    return ascii ? as_text(string.content) : inline_text(string.encoding, string.content);
  }

  // Whether a count of ticks has no special meaning, and survives the JDK's detour through a double.
  static bool is_ordinary(std::uint64_t ticks) { return ticks >> 53 == 0; }
  // Of such a count.
  std::int64_t nanos(std::uint64_t ticks) const {
    const ChunkHeader& header = chunk_->header();
    const auto count = static_cast<std::int64_t>(ticks);
    return header.ticks_per_second == 1'000'000'000 || count == 0 ? count : header.timespan_nanos(count);
  }

  std::size_t depth = 0;  // Of vectors that are being filled within each other.

 private:
  static constexpr std::size_t recent_size = 512;

  struct RecentKey {
    const Type* type = nullptr;
    std::uint64_t key = 0;
    const Constant* constant = nullptr;
  };
  struct RecentText {
    const Constant* constant = nullptr;
    std::string_view text;
  };
  struct RecentString {  // Of the string pool.
    const Type* type = nullptr;
    std::uint64_t key = 0;
    std::string_view text;
  };

  std::string_view inline_text(StringEncoding encoding, Bytes content);
  std::string_view constant_text(const Value& value);
  std::string_view field_text(const Field& field, const std::uint8_t* begin, const std::uint8_t* end);

  const Chunk* chunk_ = nullptr;
  std::vector<std::unique_ptr<std::string>> texts_;
  std::size_t used_texts_ = 0;
  std::unordered_map<const Constant*, std::string> converted_constants_;
  std::array<RecentKey, recent_size> recent_keys_;
  std::array<RecentText, recent_size> recent_texts_;
  std::array<RecentString, recent_size> recent_strings_;
};

}  // namespace jfr::detail
