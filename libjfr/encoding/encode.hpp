#pragma once

#include <cstdint>
#include <string_view>

#include "libjfr/encoding/buffer.hpp"

namespace jfr {

inline constexpr std::size_t max_varint_size = 9;

inline void put_varint(Buffer& out, std::uint64_t number) {
  char* at = out.reserve(max_varint_size);
  for (int count = 0; number > 0x7f && count < 8; ++count, number >>= 7) *at++ = static_cast<char>(number | 0x80);
  *at++ = static_cast<char>(number);
  out.advance_to(at);
}

std::size_t varint_size(std::uint64_t number);

// Always inline UTF-8, empty text too: the one form that every reader accepts everywhere.
void put_string(Buffer& out, std::string_view text);

// The size field, which counts itself, and the type id of a record whose payload follows.
void put_record_header(Buffer& out, std::uint64_t type_id, std::uint64_t payload_size);

inline void put_record(Buffer& out, std::uint64_t type_id, Bytes payload) {
  put_record_header(out, type_id, payload.size());
  out.append(payload);
}

}  // namespace jfr
