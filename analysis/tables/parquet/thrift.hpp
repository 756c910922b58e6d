#pragma once

// As much of Thrift's compact protocol as Parquet's headers and footer need. Thrift's own library would bring Boost to
// the build, and OpenSSL to every start of the program.

#include <cstdint>
#include <string_view>
#include <utility>

#include "libjfr/encoding/buffer.hpp"

namespace jfr::tables {

// Unlike a recording's varint, it can have ten bytes.
inline void put_uleb(Buffer& out, std::uint64_t number) {
  for (; number >= 0x80; number >>= 7) out.push_back(static_cast<char>(number | 0x80));
  out.push_back(static_cast<char>(number));
}

inline void put_zigzag(Buffer& out, std::int64_t number) {
  put_uleb(out, static_cast<std::uint64_t>(number) << 1 ^ static_cast<std::uint64_t>(number >> 63));
}

inline void put_sized(Buffer& out, std::string_view bytes) {
  put_uleb(out, bytes.size());
  out.append(bytes);
}

// Writes one struct, and ends it when it goes. Each field's id is from 1 to 15 more than the last.
class ThriftStruct {
 public:
  enum Type : std::uint8_t { yes = 1, no = 2, i8 = 3, i32 = 5, i64 = 6, binary = 8, list = 9, structure = 12 };

  explicit ThriftStruct(Buffer& out) : out_(out) {}
  ThriftStruct(const ThriftStruct&) = delete;
  ~ThriftStruct() { out_.push_back(0); }

  // The value, if the type has one, must follow.
  Buffer& field(int id, Type type) {
    out_.push_back(static_cast<char>((id - std::exchange(last_id_, id)) << 4 | type));
    return out_;
  }

  void int32(int id, std::int64_t value) { put_zigzag(field(id, i32), value); }
  void int64(int id, std::int64_t value) { put_zigzag(field(id, i64), value); }
  void bytes(int id, std::string_view value) { put_sized(field(id, binary), value); }
  ThriftStruct nested(int id) { return ThriftStruct(field(id, structure)); }

  // The elements must follow.
  Buffer& list_of(int id, Type elements, std::size_t size) {
    constexpr std::size_t long_form = 15;
    field(id, list).push_back(static_cast<char>(std::min(size, long_form) << 4 | elements));
    if (size >= long_form) put_uleb(out_, size);
    return out_;
  }

 private:
  Buffer& out_;
  int last_id_ = 0;
};

}  // namespace jfr::tables
