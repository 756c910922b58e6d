#pragma once

#include "analysis/query/context.hpp"

namespace jfr::query {

// A strict order over all scalars, in which null comes last whichever way the rest go.
inline bool sorts_before(const Datum& left, const Datum& right, bool ascending) {
  if (left.is_null() || right.is_null()) return !left.is_null();
  const bool alike = left.kind() == right.kind() || (left.is_number() && right.is_number());
  if (!alike) return left.kind() < right.kind();
  const bool reals = left.is_number() && (left.kind() == Datum::Kind::real || right.kind() == Datum::Kind::real);
  const std::partial_ordering order = reals ? left.number() <=> right.number() : compare(left, right);
  return ascending ? order < 0 : order > 0;
}

}  // namespace jfr::query
