#pragma once

#include "jfr/limits.hpp"
#include "jfr/value.hpp"
#include "libjfr/encoding/buffer.hpp"
#include "libjfr/export/constant_text_cache.hpp"
#include "libjfr/reading/expansion_limit.hpp"

namespace jfr {

// Throws if the text of the event, which begins at `start`, has outgrown the limit.
inline void check_expansion(const Buffer& out, std::size_t start, const std::uint8_t* event) {
  if (out.size() - start > limits::rendered_bytes) [[unlikely]]
    refuse_long_event(event);
}

// Reads a field and has `render(value)` append its text, which for a pooled struct happens once for each constant.
// The text must depend on nothing but that constant. The cache has a slot for each.
template <class Render>
void put_cached_field(Buffer& out, ConstantTextCache& cache, const Chunk& chunk, const Field& field, Cursor& cursor,
                      Render render) {
  const Constant* constant = nullptr;
  if (field.pooled && !field.array && !field.type->simple && field.type->kind == TypeKind::structure) {
    Cursor after = cursor;
    constant = chunk.find_constant(*field.type, after.varint());
    if (const auto* known = constant != nullptr ? cache.find(constant->id) : nullptr) {
      cursor = after;
      return out.append(known->text);
    }
  }
  const std::size_t start = out.size();
  render(Value::read(chunk, field, cursor));
  if (constant != nullptr) cache.offer(constant->id, out.text().substr(start), 0);
}

}  // namespace jfr
