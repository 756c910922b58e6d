#include "filters/text/value_members.hpp"

#include "filters/text/value_extent.hpp"

namespace jfr::filters {
namespace {

constexpr std::size_t reach = 256;

using Endings = std::initializer_list<std::string_view>;

bool within_object(char c) { return !is_one_of(c, "{}<>"); }
bool is_padding(char c) { return is_blank(c) || is_quote(c) || c == '\\'; }

bool has_key(std::string_view text, std::size_t sign, Endings endings) {
  if (!is_one_of(char_at(text, sign), "=:")) return false;
  const std::size_t end = skip_back(text, sign, is_padding, 8);
  const std::string key = lowered(Span{skip_back(text, end, is_letter, 16), end}.of(text));
  return std::ranges::any_of(endings, [&](std::string_view ending) { return key.ends_with(ending); });
}

std::vector<std::size_t> values_in(std::string_view text, Span object, Endings endings) {
  std::vector<std::size_t> starts;
  for (std::size_t at = object.begin; at < object.end; ++at) {
    if (!has_key(text, at, endings)) continue;
    const std::size_t start = skip(text, at + 1, is_blank);
    if (!is_one_of(char_at(text, start), "{[")) starts.push_back(start);
  }
  return starts;
}

}  // namespace

std::vector<std::size_t> values_beside(std::string_view text, Span name) {
  const std::size_t path = skip_back(text, name.begin, [](char c) { return is_name_char(c) || c == '/'; });
  const bool is_whole_value = quote_size(text, name.end) > 0 || is_one_of(char_at(text, name.end), ",}");
  if (!is_whole_value || !has_key(text, skip_back(text, path, is_padding, 8) - 1,
                                  {"name", "key", "field", "path", "property", "param", "parameter", "header", "type"}))
    return {};
  const Span object{skip_back(text, name.begin, within_object, reach),
                    skip(text.substr(0, name.end + reach), name.end, within_object)};
  if (!is_one_of(char_at(text, object.begin - 1), "{<") && char_at(text, object.end) != '}') return {};
  return values_in(text, object, {"value"});
}

std::vector<std::size_t> values_inside(std::string_view text, std::size_t brace) {
  const std::size_t end = skip(text.substr(0, brace + reach), brace + 1, [](char c) { return !is_one_of(c, "{}"); });
  return values_in(text, {brace, end}, {"value", "data", "plaintext"});
}

}  // namespace jfr::filters
