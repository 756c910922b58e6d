#include "jfr/detail/chunk_header.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "libjfr/encoding/big_endian.hpp"

namespace jfr {
namespace {

// Calls `visit(offset, member)` for each number in the header.
template <class Header, class Visit>
void for_each_number(Header& header, Visit visit) {
  visit(4, header.major);
  visit(6, header.minor);
  visit(8, header.size);
  visit(16, header.checkpoint_offset);
  visit(24, header.metadata_offset);
  visit(32, header.start_nanos);
  visit(40, header.duration_nanos);
  visit(48, header.start_ticks);
  visit(56, header.ticks_per_second);
  visit(64, header.state);
  visit(67, header.flags);
}

// Java's cast, which is defined for every double.
std::int64_t saturate(double number) {
  if (std::isnan(number)) return 0;
  if (number >= 0x1p63) return std::numeric_limits<std::int64_t>::max();
  if (number <= -0x1p63) return std::numeric_limits<std::int64_t>::min();
  return static_cast<std::int64_t>(number);
}

}  // namespace

ChunkHeader ChunkHeader::decode(Bytes bytes) {
  ChunkHeader header;
  for_each_number(header, [&]<class Number>(std::size_t offset, Number& number) {
    number = load_big_endian<Number>(&bytes[offset]);
  });
  return header;
}

std::array<std::uint8_t, ChunkHeader::encoded_size> ChunkHeader::encode() const {
  std::array<std::uint8_t, encoded_size> bytes{};
  std::copy(magic.begin(), magic.end(), bytes.begin());
  for_each_number(*this, [&](std::size_t offset, auto number) { store_big_endian(&bytes[offset], number); });
  return bytes;
}

std::int64_t ChunkHeader::timestamp_nanos(std::int64_t ticks) const {
  // Unsigned, so that hostile values wrap as they do in Java.
  const std::uint64_t elapsed = static_cast<std::uint64_t>(ticks) - static_cast<std::uint64_t>(start_ticks);
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(start_nanos) +
                                   static_cast<std::uint64_t>(timespan_nanos(static_cast<std::int64_t>(elapsed))));
}

std::int64_t ChunkHeader::timespan_nanos(std::int64_t ticks) const {
  return saturate(static_cast<double>(ticks) / (static_cast<double>(ticks_per_second) / 1e9));
}

}  // namespace jfr
