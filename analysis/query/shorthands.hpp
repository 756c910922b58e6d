#pragma once

#include "filters/jfrpath/syntax.hpp"

namespace jfr::query {

// Spells out what an operator means only beside its neighbours, and the templates in select() and groupBy(). Throws
// QueryError.
void expand_shorthands(jfrpath::Query& query);

}  // namespace jfr::query
