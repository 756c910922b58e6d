#include "jfr/detail/scope.hpp"

#include "libjfr/encoding/utf8.hpp"

namespace jfr::detail {

void Scope::enter(const Chunk& chunk) {
  chunk_ = &chunk;
  converted_constants_.clear();
  recent_keys_.fill({});
  recent_texts_.fill({});
}

std::string_view Scope::inline_text(StringEncoding encoding, Bytes content) {
  if (is_ascii(content)) return as_text(content);
  if (used_texts_ == texts_.size()) texts_.push_back(std::make_unique<std::string>());
  return StoredString{encoding, content}.text(*texts_[used_texts_++]);
}

std::string_view Scope::constant_text(const Value& value) {
  const StoredString string = value.string();
  std::string_view text = as_text(string.content);
  if (!is_ascii(string.content)) {
    std::string& converted = converted_constants_[value.constant()];
    if (converted.empty()) converted = inline_text(string.encoding, string.content);
    text = converted;
  }
  recent_texts_[value.constant()->id % recent_size] = {value.constant(), text};
  return text;
}

const std::uint8_t* Scope::read_text(const Field& field, Cursor cursor, std::string_view& out) {
  Cursor after = cursor;
  const StoredString string = after.string();
  if (string.encoding != StringEncoding::pooled) {
    out = inline_text(string.encoding, string.content);
  } else if (const Constant* constant = find_constant(*field.type, string.key);
             constant != nullptr && recent_texts_[constant->id % recent_size].constant == constant) {
    out = recent_texts_[constant->id % recent_size].text;
  } else {
    out = text(Value::read_element(*chunk_, field, cursor));
  }
  return after.at();
}

}  // namespace jfr::detail
