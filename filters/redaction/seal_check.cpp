#include "filters/redaction/seal_check.hpp"

#include <cmath>

namespace jfr::filters {

bool SealCheck::is_opaque(std::string_view text) const {
  if (text.empty() || is_text_pseudonym(text)) return true;
  std::vector<Span> reserved;
  policy_.text.reserved.find(text, reserved);
  return (reserved.size() == 1 && reserved[0].size() == text.size()) ||
         policy_.text.reserved.in_fixed_text(text, {0, text.size()});
}

bool SealCheck::has_only_listed_words(std::string_view text) const {
  std::vector<Span> reserved;
  policy_.text.reserved.find(text, reserved);
  DecodedText rest;
  rest.stand_in_for(text, reserved);
  return is_opaque(text) || all_runs(rest.text(), in_code_part,
                                     [&](auto part) { return list_.is_made_of_words(part) || part == "REDACTED"; });
}

bool SealCheck::is_renamed_code(std::string_view name) const {
  return is_opaque(name) || all_runs(name, in_code_part, [&](auto part) {
           return is_renamed(part) || is_generated_part(part, policy_.text.words);
         });
}

bool SealCheck::is_kept_code(std::string_view name) const {
  return !list_.hides_code(name) || list_.is_kept_library(name);
}

// Also an array's class or a descriptor, whose classes stand between `L` and `;`.
bool SealCheck::allows_class(std::string_view name) const {
  if (is_renamed_code(name) || !list_.hides_code(name)) return true;
  if (is_kept_code(name)) return is_renamed_code(name.substr(0, name.find_last_of("/\\") + 1));
  if (!is_one_of(name[0], "(["))
    return is_among(name, {"boolean", "byte", "char", "short", "int", "long", "float", "double", "void"});
  return all_runs(
      name, [](char c) { return c != ';'; },
      [&](std::string_view item) {
        const std::string_view rest = item.substr(skip(item, 0, [](char c) { return is_one_of(c, "()[BCDFIJSZV"); }));
        return is_renamed_code(rest) ||
               (rest[0] == 'L' && (is_renamed_code(rest.substr(1)) || !list_.hides_code(rest.substr(1))));
      });
}

bool SealCheck::allows_report_line(std::string_view line) const {
  const std::size_t open = line.find('"');
  if (open != npos && !line.starts_with("\tat ")) {
    const std::size_t close = line.rfind('"') > open ? line.rfind('"') : line.size();
    return allows(Span{open + 1, close}.of(line), Content::thread_name, {}) &&
           allows_report_line(line.substr(0, open)) &&
           allows_report_line(line.substr(std::min(close + 1, line.size())));
  }
  // A kept class brings its method and its file along.
  bool follows_kept_class = false;
  return all_runs(
      line, [](char c) { return in_code_part(c) || is_one_of(c, "./$[;+-"); },
      [&](std::string_view word) {
        const std::string_view name = word.substr(word.starts_with("[L") ? 2 : core_of(word, {0, word.size()}).begin);
        const bool is_kept = !name.empty() && !list_.hides_code(name.substr(0, name.find(';')));
        follows_kept_class |= is_kept;
        return follows_kept_class || all_runs(word, in_code_part, [&](auto part) {
                 return has_only_listed_words(part) || is_renamed_code(part.substr(part[0] == 'L' ? 1 : 0)) ||
                        is_renamed_code(part);
               });
      });
}

bool SealCheck::allows(std::string_view text, Content content, std::string_view owner) const {
  if (is_opaque(text)) return true;
  switch (content) {
    case Content::symbol: return true;  // Each use of one is checked, and one without a use is checked as text.
    case Content::constant: return has_only_listed_words(text);
    case Content::report:
      return all_runs(text, [](char c) { return c != '\n'; }, [&](auto line) { return allows_report_line(line); });
    case Content::jvm_options:
      return all_runs(
          text, [](char c) { return !is_one_of(c, " ="); },
          [&](std::string_view word) {
            if (word.starts_with("-D")) return list_.keeps_property(word.substr(2));
            const std::size_t size = skip(word, 0, [](char c) { return !is_digit(c); });
            return is_opaque(word) || is_number_or_switch(word) ||
                   (word[0] == '-' && (has_only_listed_words(word) || (has_only_listed_words(word.substr(0, size)) &&
                                                                       is_number_or_switch(word.substr(size)))));
          });
    case Content::property_name: return list_.keeps_property(text);
    case Content::property_value:
      return list_.describes_jvm(owner) ? has_only_listed_words(text)
                                        : list_.keeps_property(owner) && is_number_or_switch(text);
    case Content::thread_name: return list_.keeps_thread(text);
    case Content::module_location: return text.starts_with("jrt:/") && is_kept_code(text.substr(5));
    case Content::library_path: {
      const std::size_t file = text.find_last_of("/\\") + 1;
      return is_renamed_code(list_.keeps_library(text.substr(file)) ? text.substr(0, file) : text);
    }
    case Content::class_name:
    case Content::package_name:
    case Content::descriptor: return allows_class(text);
    case Content::method_name:
    case Content::field_name: return is_renamed_code(text) || is_kept_code(owner);
    case Content::module_version: return has_only_listed_words(text) || is_renamed_code(text);
    case Content::loader_name: return is_renamed_code(text) || is_among(text, {"app", "platform", "bootstrap"});
    default: return false;
  }
}

bool SealCheck::allows_number(const Value& number, Content content) const {
  if (content != Content::unlisted_number) return number.integer() == 0;
  const double value = number.kind() == Value::Kind::real ? number.real() : static_cast<double>(number.integer());
  const auto [first, count] = keyed_range(number.type()->kind);
  const bool is_whole = value == std::trunc(value) && (number.kind() != Value::Kind::real || std::abs(value) < 9e18);
  return !is_whole || std::abs(value) < smallest_keyed_number ||
         (value >= static_cast<double>(first) && value < static_cast<double>(first + count));
}

std::size_t SealCheck::count_faults(const Element& element, bool is_kept_code) const {
  const std::string_view* name = element.attribute("name");
  if (element.name == "class" && name != nullptr)
    is_kept_code = !list_.hides_code(*name) && !name->starts_with("jdk.") && !name->starts_with("java.");
  const auto is_fault = [&](std::string_view text) {
    const bool is_id = text.size() <= 20 && all_are(text, is_digit);
    return !is_kept_code && !is_id && text.size() > 1 && !has_only_listed_words(text) && !is_renamed_code(text) &&
           list_.hides_code(text);
  };
  std::size_t faults = is_fault(element.name) ? 1 : 0;
  for (const auto& [key, value] : element.attributes) faults += (is_fault(key) ? 1 : 0) + (is_fault(value) ? 1 : 0);
  for (const Element& child : element.children) faults += count_faults(child, is_kept_code);
  return faults;
}

}  // namespace jfr::filters
