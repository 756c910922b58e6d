#include "filters/redaction/seal_list.hpp"

#include "filters/selection/names.hpp"
#include "filters/text/name_judge.hpp"
#include "filters/text/value_shapes.hpp"

namespace jfr::filters {
namespace {

constexpr std::size_t longest_number = 12;
constexpr std::size_t linux_thread_name_size = 15;

bool matches_any(const std::vector<std::string>& globs, std::string_view text) {
  return std::ranges::any_of(globs, [&](const std::string& glob) { return glob_matches(glob, text); });
}

// With `%` for each number.
std::string thread_shape(std::string_view name) {
  std::string shape;
  for (std::size_t at = 0; at < name.size();) {
    const std::size_t end = skip(name, at, is_digit);
    shape += end == at ? name[at] == '%' ? '\0' : name[at] : end - at <= 6 ? '%' : '\0';
    at = std::max(end, at + 1);
  }
  return shape;
}

}  // namespace

bool names_field(const std::vector<std::string>& globs, const Type& type, const Field& field) {
  return std::ranges::any_of(globs, [&](std::string_view glob) {
    const std::size_t slash = glob.rfind('/');
    return glob_matches(glob.substr(slash + 1), field.name) && type_name_matches(glob.substr(0, slash), type.name);
  });
}

SealList::SealList(const RuleSet& rules)
    : seal_(rules.seal),
      hidden_(rules.hidden_code),
      kept_(seal_.code),
      generated_(seal_.generated),
      words_(seal_.words.begin(), seal_.words.end()) {
  for (const std::string& listed : seal_.threads) {
    std::string name = listed;
    std::ranges::replace(name, '%', '0');
    threads_.insert(thread_shape(name));
    // Linux cuts a name short, wherever its numbers leave that.
    for (std::size_t size = 8; size <= linux_thread_name_size; ++size)
      threads_.insert(thread_shape(name.substr(0, size)) + '\n');
  }
}

bool SealList::hides_code(std::string_view name) const {
  if (hidden_.match(name)) return true;
  if (!seals()) return false;
  const bool is_name = all_are(name, [](char c) { return is_alnum(c) || is_one_of(c, "._/$+-"); });
  return !is_name || !kept_.match(name) || generated_.match(name);
}

bool SealList::is_known_type(std::string_view name) const {
  return matches_any(seal_.types, name) && has_only_words(name) && !hidden_.match(name);
}

bool SealList::keeps_thread(std::string_view name) const {
  const std::string shape = thread_shape(name);
  return !contains(name, '\n') &&
         (threads_.contains(shape) || (name.size() == linux_thread_name_size && threads_.contains(shape + '\n')));
}

bool SealList::keeps_library(std::string_view file_name) const {
  // `libc.so.6`, `libc-2.31.so`
  const std::size_t end = skip(file_name, 0, [](char c) { return is_letter(c) || is_one_of(c, "+_[]"); });
  const auto is_ending = [](std::string_view part) {
    return part.size() <= 3 ? all_are(part, is_digit) || is_among(part, {"so", "dll", "x86"})
                            : is_among(part, {"dylib", "linux", "aarch64"});
  };
  return std::ranges::find(seal_.libraries, file_name.substr(0, end)) != seal_.libraries.end() &&
         file_name.size() < 32 &&
         all_runs(file_name.substr(end), [](char c) { return !is_one_of(c, ".-"); }, is_ending);
}

bool SealList::is_kept_library(std::string_view class_name) const {
  const std::string_view file = class_name.substr(class_name.find_last_of("/\\") + 1);
  // `com/acme/jvm` is a package or a class.
  const bool is_file = any_is(file, [](char c) { return is_one_of(c, ".["); }) || class_name.starts_with('/');
  return seals() && (is_file || (file == class_name && file.starts_with("lib"))) && keeps_library(file);
}

bool SealList::keeps_property(std::string_view name) const {
  return (matches_any(seal_.properties, name) || describes_jvm(name)) && has_only_words(name);
}

bool SealList::describes_jvm(std::string_view property) const {
  return matches_any(seal_.described_properties, property);
}

bool SealList::is_made_of_words(std::string_view part) const {
  if (part.starts_with("0x")) return part.size() <= 18 && all_are(part.substr(2), is_hex);
  if (static_cast<std::size_t>(std::ranges::count_if(part, is_digit)) > longest_number) return false;
  const Words words(part);
  std::size_t letters_alone = 0;
  for (std::size_t index = 0; index < words.size(); ++index) {
    letters_alone += words.joined(index).size() <= 2 ? 1 : 0;
    if (!words_.contains(for_abseil(words.joined(index)))) return false;
  }
  // Any text could be spelled with enough of those.
  return letters_alone <= 3 || words.all().size() > 3 * letters_alone;
}

bool SealList::has_only_words(std::string_view text) const {
  return all_runs(text, in_code_part, [&](std::string_view part) { return is_made_of_words(part); });
}

bool is_number_or_switch(std::string_view value) {
  const bool is_short = static_cast<std::size_t>(std::ranges::count_if(value, is_digit)) <= longest_number;
  return is_among(value, {"true", "false", "on", "off", "yes", "no"}) ||
         (is_quantity(value) && is_short && std::ranges::count(value, '.') <= 1 && !contains(value.substr(1), '-') &&
          !value.starts_with("0x"));
}

KeyedRange keyed_range(TypeKind kind) {
  if (kind == TypeKind::float32) return {16'000'000, 777'216};
  if (kind == TypeKind::int32) return {2'000'000'000, 147'483'647};
  return {9'000'000'000'000'000, 7'000'000'000'000};
}

}  // namespace jfr::filters
