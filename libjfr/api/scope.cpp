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

const std::uint8_t* Scope::read_text(const Field& field, Cursor cursor, std::string_view& out) {
  Cursor after = cursor;
  const StoredString string = after.string();
  if (string.encoding == StringEncoding::pooled) {
    RecentString& recent = recent_strings_[string.key % recent_size];
    if (recent.key != string.key || recent.type != field.type) {
      recent = {field.type, string.key, text(Value::read_element(*chunk_, field, cursor))};
    }
    out = recent.text;
  } else if (string.encoding == StringEncoding::utf16 && cursor.at()[1] == string.content.size() &&
             string.content.size() < 0x80) {
    out = as_text(string.content);  // As many bytes as units: it is ASCII.
  } else {
    out = inline_text(string.encoding, string.content);
  }
  return after.at();
}

}  // namespace jfr::detail
