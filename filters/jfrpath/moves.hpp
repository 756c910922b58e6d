#pragma once

#include <optional>

#include "filters/jfrpath/term.hpp"

namespace jfr::jfrpath {

// The move to a declared or derived field, if the type has one of that name.
std::optional<Move> field_move(const Type& owner, std::string_view name);

// One move from a datum. Only a move to a field must not start at an array. Stored values are not decoded.
Datum take(const Move& move, const Datum& from, Scratch& scratch);

// All the moves, with a list for the result if they lead through an array.
Datum follow(std::span<const Move> moves, Datum from, Scratch& scratch);

inline bool fans_out(const Move& move, const Datum& from) {
  return move.kind <= Move::Kind::derived && from.is_array();
}

}  // namespace jfr::jfrpath
