#include "filters/selection/names.hpp"

#include "jfr/type_names.hpp"

namespace jfr::filters {
namespace {

std::size_t after_character(std::string_view text, std::size_t at) {
  for (++at; at < text.size() && (text[at] & 0xc0) == 0x80;) ++at;
  return at;
}

}  // namespace

bool glob_matches(std::string_view glob, std::string_view text) {
  std::size_t in_glob = 0;
  std::size_t in_text = 0;
  std::size_t after_star = std::string_view::npos;
  std::size_t star_end = 0;
  while (in_text < text.size()) {
    const bool more = in_glob < glob.size();
    if (more && glob[in_glob] == '*') {
      after_star = ++in_glob;
      star_end = in_text;
    } else if (more && (glob[in_glob] == '?' || glob[in_glob] == text[in_text])) {
      in_text = glob[in_glob++] == '?' ? after_character(text, in_text) : in_text + 1;
    } else if (after_star != std::string_view::npos) {
      in_glob = after_star;
      in_text = star_end = after_character(text, star_end);
    } else {
      return false;
    }
  }
  return glob.find_first_not_of('*', in_glob) == std::string_view::npos;
}

bool type_name_matches(std::string_view glob, std::string_view type_name) {
  // The name under which the JDK first documented this event.
  if (glob == "EnvironmentVariable" || glob == "jdk.EnvironmentVariable") {
    if (modern_type_name(type_name) == "jdk.InitialEnvironmentVariable") return true;
  }
  return glob_matches(glob, type_name) || glob_matches(glob, simple_type_name(type_name)) ||
         (type_name.starts_with("com.oracle.") && glob_matches(glob, modern_type_name(type_name)));
}

}  // namespace jfr::filters
