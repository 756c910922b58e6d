#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include <functional>

#include "jfr/event.hpp"
#include "libjfr/encoding/abseil_text.hpp"
#include "libjfr/reading/checkpoint.hpp"

namespace jfr {

std::uint64_t detail::position_of(const Chunk& chunk, const std::uint8_t* at) {
  // A translation's bytes have no place in the file.
  return chunk.location().offset + (chunk.translated() ? 0 : at - chunk.bytes().data());
}

View View::operator[](std::string_view field_name) const {
  View found(scope_, [&] { return value_.get(field_name); });
  if (found.is_null() && field_name.find('/') != std::string_view::npos) [[unlikely]] {
    found = *this;
    for (const absl::string_view step : absl::StrSplit(for_abseil(field_name), '/')) {
      std::size_t index = 0;
      found = absl::SimpleAtoi(step, &index) ? found[index] : found[from_abseil(step)];
    }
  }
  return found;
}

View View::operator[](const Field& field) const {
  const bool own = kind() == Kind::structure && field.index < size() && &value_.type()->fields[field.index] == &field;
  return own ? View(scope_, [&] { return value_.get(field); }) : (*this)[field.name];
}

View View::operator[](std::size_t index) const {
  return {scope_, [&] { return value_.at(index); }};
}

View ChunkInfo::constant(std::string_view type_name, Key key) const {
  const Type* type = metadata().find_type(type_name);
  const Constant* entry = type == nullptr ? nullptr : chunk().find_constant(*type, key.value);
  return entry == nullptr ? View() : View(Value(chunk(), *type, *entry), *scope_);
}

void Checkpoint::for_each_constant(const std::function<void(const Type&, Key, const View&)>& visit) const {
  const Chunk& chunk = scope_->chunk();
  jfr::for_each_constant(record_, chunk.metadata(), [&](const Type& type, std::uint64_t key, Bytes value) {
    visit(type, Key{key}, View(Value(chunk, type, value), *scope_));
  });
}

}  // namespace jfr
