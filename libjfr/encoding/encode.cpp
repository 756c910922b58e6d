#include "libjfr/encoding/encode.hpp"

#include <algorithm>
#include <bit>

#include "jfr/stored_string.hpp"

namespace jfr {

std::size_t varint_size(std::uint64_t number) {
  return std::min<std::size_t>((std::bit_width(number | 1) + 6) / 7, max_varint_size);
}

void put_string(Buffer& out, std::string_view text) {
  out.push_back(static_cast<char>(StringEncoding::utf8));
  put_varint(out, text.size());
  out.append(text);
}

void put_record_header(Buffer& out, std::uint64_t type_id, std::uint64_t payload_size) {
  const std::uint64_t rest = varint_size(type_id) + payload_size;
  put_varint(out, rest + varint_size(rest + varint_size(rest)));
  put_varint(out, type_id);
}

}  // namespace jfr
