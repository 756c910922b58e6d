#include "filters/redaction/masking.hpp"

#include <array>

#include "libjfr/encoding/encode.hpp"

namespace jfr::filters {

void store_number(std::uint64_t number, Bytes stored, Edits& edits) {
  static thread_local Buffer encoded;
  encoded.clear();
  put_varint(encoded, number);
  edits.replace(stored, encoded.bytes());
}

// 0 is the custom, but in some pools it has an entry. Some readers take keys for 32 bits.
void store_null(const Chunk& chunk, const Type& pool, Bytes stored, Edits& edits) {
  std::uint64_t key = 0;
  while (chunk.find_constant(pool, key) != nullptr) key = (key - 1) & 0x7fff'ffff;
  store_number(key, stored, edits);
}

void store_zero(const Value& value, Bytes stored, Edits& edits) {
  static constexpr std::array<std::uint8_t, sizeof(double)> zeros{};
  edits.replace(stored, Bytes(zeros).first(value.kind() == Value::Kind::real ? stored.size() : 1));
}

}  // namespace jfr::filters
