#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "filters/jfrpath/literals.hpp"
#include "filters/jfrpath/source.hpp"

namespace jfr::jfrpath {

// How deep brackets may nest, and how long a path or a chain of operators may be.
inline constexpr std::size_t nesting_limit = 64;

struct Expression;

struct Step {
  enum class Kind { field, index, slice, predicate };

  Kind kind = Kind::field;
  Place place;
  std::string name;
  std::size_t first = 0;  // The elements of an index or a slice are [first, last).
  std::size_t last = 0;
  std::vector<Expression> predicate;  // One, if this step is a predicate.
};

using Path = std::vector<Step>;

enum class Quantifier { any, all, none };

struct Expression {
  enum class Kind {
    literal,
    path,
    variable,    // `${v.field}` or `$1` as `name`, which only the shell can evaluate.
    call,        // `name`(operands...)
    comparison,  // `name` is one of = != < <= > >= ~
    arithmetic,  // `name` is one of + - * / %
    conjunction,
    disjunction,
    negation,
  };

  Kind kind = Kind::literal;
  Place place;
  std::string name;
  Literal literal;
  Path path;
  std::vector<Expression> operands;
  Quantifier quantifier = Quantifier::any;  // Over the values of the path that this tests.

  // The name, if this is a path of one field; else empty.
  std::string_view bare_name() const;
};

// Names, simple names and globs, of which any may match.
struct TypePattern {
  struct Alternative {
    std::string glob;
    Place place;
  };
  std::vector<Alternative> alternatives;

  bool matches(std::string_view type_name) const;
  bool names_one_type() const;
};

enum class Root { events, metadata, chunks, constants, samples };

// The rows that a query starts from.
struct Selector {
  Root root = Root::events;
  Place place;
  TypePattern types;  // Empty for `chunks`, and for `metadata` and `constants` on their own.
  Path path;
};

struct Argument {
  Expression value;
  std::string alias;    // `value as alias`
  bool hidden = false;  // Not as typed, but added for a later operator.
};

struct Operator {
  std::string name;
  Place place;                      // Of the name.
  std::vector<Selector> decorator;  // One, for a join.
  std::vector<Argument> arguments;  // `by=x` is a comparison here, until an operator takes it for a named argument.
};

struct Query {
  Selector selector;
  std::vector<Operator> operators;
};

// These throw QueryError.
Query parse_query(std::string_view text);
Selector parse_selector(std::string_view text);
Expression parse_expression(std::string_view text);

}  // namespace jfr::jfrpath
