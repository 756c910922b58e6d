#include "filters/jfrpath/syntax.hpp"

#include <algorithm>

#include "filters/selection/names.hpp"

namespace jfr::jfrpath {

std::string_view Expression::bare_name() const {
  return kind == Kind::path && path.size() == 1 ? std::string_view(path[0].name) : std::string_view();
}

bool TypePattern::matches(std::string_view type_name) const {
  return std::ranges::any_of(alternatives,
                             [&](const Alternative& one) { return filters::type_name_matches(one.glob, type_name); });
}

bool TypePattern::names_one_type() const {
  return alternatives.size() == 1 && alternatives[0].glob.find_first_of("*?") == std::string::npos;
}

}  // namespace jfr::jfrpath
