#pragma once

#include "jfr/value.hpp"

namespace jfr {

// Moves the cursor past fields that follow one another.
[[gnu::always_inline]] inline void skip_fields(std::span<const Field> fields, Cursor& cursor) {
  for (const Field& field : fields) field.is_varint ? cursor.skip_varint() : Value::skip(field, cursor);
}

// Reads several fields of one struct. Taken in their order, they cost one walk over it between them.
class FieldReader {
 public:
  explicit FieldReader(const Value& owner) : owner_(owner), cursor_(owner.cursor()) {}

  // Where the field starts. Reading from the copy does not move the reader.
  Cursor seek(const Field& field) {
    if (field.index < next_) {
      cursor_ = owner_.cursor();
      next_ = 0;
    }
    skip_fields({&field - (field.index - next_), &field}, cursor_);
    next_ = field.index;
    return cursor_;
  }

  Value read(const Field& field) {
    seek(field);
    ++next_;
    return Value::read(owner_.chunk(), field, cursor_);
  }

 private:
  const Value& owner_;
  Cursor cursor_;
  std::size_t next_ = 0;  // The index of the field at the cursor.
};

}  // namespace jfr
