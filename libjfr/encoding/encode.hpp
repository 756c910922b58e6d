#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string_view>

#include "jfr/detail/stored_string.hpp"
#include "libjfr/encoding/buffer.hpp"

namespace jfr {

inline constexpr std::size_t max_varint_size = 9;

inline void put_varint(Buffer& out, std::uint64_t number) {
  char* at = out.reserve(max_varint_size);
  for (int count = 0; number > 0x7f && count < 8; ++count, number >>= 7) *at++ = static_cast<char>(number | 0x80);
  *at++ = static_cast<char>(number);
  out.advance_to(at);
}

inline std::size_t varint_size(std::uint64_t number) {
  return std::min<std::size_t>((std::bit_width(number | 1) + 6) / 7, max_varint_size);
}

// Always inline UTF-8, empty text too: the one form that every reader accepts everywhere.
inline void put_string_header(Buffer& out, std::size_t size) {
  out.push_back(static_cast<char>(StringEncoding::utf8));
  put_varint(out, size);
}

inline void put_string(Buffer& out, std::string_view text) {
  put_string_header(out, text.size());
  out.append(text);
}

// The size field, which counts itself, and the type id of a record whose payload follows.
inline void put_record_header(Buffer& out, std::uint64_t type_id, std::uint64_t payload_size) {
  const std::uint64_t rest = varint_size(type_id) + payload_size;
  put_varint(out, rest < 0x7f ? rest + 1 : rest + varint_size(rest + varint_size(rest)));
  put_varint(out, type_id);
}

inline void put_record(Buffer& out, std::uint64_t type_id, Bytes payload) {
  put_record_header(out, type_id, payload.size());
  out.append(payload);
}

}  // namespace jfr
