#include "jfr/detail/scope.hpp"

#include "libjfr/encoding/utf8.hpp"

namespace jfr::detail {

void Scope::enter(const Chunk& chunk) {
  chunk_ = &chunk;
  converted_constants_.clear();
  recent_keys_.fill({});
  recent_texts_.fill({});
  recent_strings_.fill({});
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

std::string_view Scope::field_text(const Field& field, const std::uint8_t* begin, const std::uint8_t* end) {
  Cursor cursor(begin, end);
  return text(Value::read_element(*chunk_, field, cursor));
}

}  // namespace jfr::detail
