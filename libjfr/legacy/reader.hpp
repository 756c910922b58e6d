#pragma once

#include <cstdint>
#include <string_view>

#include "jfr/bytes.hpp"
#include "jfr/error.hpp"
#include "libjfr/encoding/big_endian.hpp"

namespace jfr::legacy {

// Reads format 0.9's fixed-width, big-endian values, and throws a DecodeError at the end of its bytes.
class Reader {
 public:
  explicit Reader(Bytes bytes) : rest_(bytes) {}

  const std::uint8_t* position() const { return rest_.data(); }
  Bytes rest() const { return rest_; }

  Bytes take(std::size_t count) {
    if (count > rest_.size()) throw_decode_error(position(), "a value runs past the end of its record");
    const Bytes taken = rest_.first(count);
    rest_ = rest_.subspan(count);
    return taken;
  }

  template <std::integral Number>
  Number number() {
    return load_big_endian<Number>(take(sizeof(Number)).data());
  }

  // Every item takes at least one byte, so no count can make more work than the record has bytes.
  std::uint32_t count() {
    const auto count = number<std::uint32_t>();
    if (count > rest_.size()) throw_decode_error(position() - sizeof count, "a count exceeds the size of its record");
    return count;
  }

  std::string_view utf8() { return as_text(take(number<std::uint16_t>())); }

 private:
  Bytes rest_;
};

struct Record {
  static constexpr std::uint32_t metadata = 0;
  static constexpr std::uint32_t checkpoint = 1;
  static constexpr std::uint32_t lost_data = 2;

  std::uint32_t type;
  Reader payload;
};

inline Record read_record(Reader& records) {
  constexpr std::size_t header_size = 8;
  const std::uint8_t* start = records.position();
  const std::size_t available = records.rest().size();
  const auto size = records.number<std::uint32_t>();
  if (size < header_size) throw_decode_error(start, "a record is smaller than its own header");
  if (size > available) throw_decode_error(start, "a record runs past the end of its part of the chunk");
  const auto type = records.number<std::uint32_t>();
  return {type, Reader(records.take(size - header_size))};
}

}  // namespace jfr::legacy
