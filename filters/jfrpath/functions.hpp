#pragma once

#include <span>
#include <string_view>

#include "filters/jfrpath/term.hpp"

namespace jfr::jfrpath {

// A function of the language, or an arithmetic operator.
struct Function {
  enum class Takes : std::uint8_t {
    each,   // Applies to every element of an array, and gives null for null.
    whole,  // Gets its first argument as it is.
    test,   // Like `each`, but the verdicts are put together by any:, all: or none:.
  };
  static constexpr std::size_t most_arguments = 8;

  std::string_view name;
  std::size_t least;
  std::size_t most;
  Takes takes;
  Shape::Kind needs;  // Of the first argument; unknown for anything.
  Shape::Kind gives;
  Datum (*apply)(std::span<const Datum> arguments, Arena& arena);
};

std::span<const Function> functions();
const Function* find_function(std::string_view name);

// With `first` in the place of the first operand.
Datum call(const Function& function, const Datum& first, std::span<const Term> operands, const Datum& row,
           Scratch& scratch);

}  // namespace jfr::jfrpath
