// Turns the grammar's parse tree into the syntax tree.

#include <fmt/format.h>

#include <charconv>
#include <limits>
#include <span>

#include "filters/jfrpath/grammar.hpp"
#include "filters/jfrpath/syntax.hpp"

namespace jfr::jfrpath {
namespace {

using Node = tao::pegtl::parse_tree::node;
using Children = std::span<const std::unique_ptr<Node>>;
using Kind = Expression::Kind;

constexpr std::size_t length_limit = 1 << 20;

class Parser {
 public:
  explicit Parser(std::string_view text) : source_(std::make_shared<const std::string>(text)) {
    if (text.size() > length_limit) Place{source_, length_limit}.fail("the query is longer than 1 MiB");
  }

  template <class Rule>
  std::unique_ptr<Node> tree() const {
    grammar::Input input(source_);
    return tao::pegtl::parse_tree::parse<Rule, grammar::Nodes>(input);
  }

  Selector selector(const Node& node) const {
    Selector result{.place = place(node)};
    Children rest = node.children;
    const Node& first = *rest.front();
    if (first.is_type<grammar::root>() || first.is_type<grammar::chunks_root>()) {
      const std::string_view name = first.string_view();
      if (name == "metadata") result.root = Root::metadata;
      if (name == "chunks") result.root = Root::chunks;
      if (name == "samples") result.root = Root::samples;
      if (name == "cp" || name == "constants") result.root = Root::constants;
      rest = rest.subspan(1);
    }
    for (; !rest.empty() && (rest[0]->is_type<grammar::glob>() || rest[0]->is_type<grammar::text>());
         rest = rest.subspan(1)) {
      result.types.alternatives.push_back({word(*rest[0]), place(*rest[0])});
    }
    if (result.root == Root::events && result.types.alternatives.empty()) {
      result.types.alternatives.push_back({"*", place(first)});
    }
    result.path = path(rest);
    return result;
  }

  Operator operation(const Node& node) const {
    Operator result{.name = node.children[0]->string(), .place = place(*node.children[0])};
    for (const auto& child : Children(node.children).subspan(1)) {
      if (child->is_type<grammar::selector>()) {
        result.decorator.push_back(selector(*child));
      } else {
        result.arguments.push_back(
            {expression(*child->children[0]), child->children.size() > 1 ? word(*child->children[1]) : ""});
      }
    }
    return result;
  }

  Expression expression(const Node& node, std::size_t depth = 0) const {
    const Children children = node.children;
    Expression result{.place = place(node)};
    if (depth > 4 * nesting_limit) result.place.fail("the query is nested too deeply");
    const auto combine = [&](Kind kind, Children operands) {
      result.kind = kind;
      for (const auto& operand : operands) result.operands.push_back(expression(*operand, depth + 1));
    };
    if (node.is_type<grammar::sum>() || node.is_type<grammar::product>() || node.is_type<grammar::comparison>()) {
      return chain(node, depth);
    }
    if (node.is_type<grammar::quantified>()) return quantified(node, depth);
    if (node.is_type<grammar::minus>()) return negative(expression(*children[0], depth + 1), result.place);
    if (node.is_type<grammar::path>()) {
      result.kind = Kind::path;
      result.path = path(children, depth);
    } else if (node.is_type<grammar::variable>()) {
      result.kind = Kind::variable;
      result.name = node.string();
    } else if (node.is_type<grammar::call>()) {
      result.name = children[0]->string();
      combine(Kind::call, children.subspan(1));
    } else if (node.is_type<grammar::conjunction>()) {
      combine(Kind::conjunction, children);
    } else if (node.is_type<grammar::disjunction>()) {
      combine(Kind::disjunction, children);
    } else if (node.is_type<grammar::negation>()) {
      combine(Kind::negation, children);
    } else {
      result.literal = literal(node);
    }
    return result;
  }

  void limit_length(Children chain, std::size_t limit, std::string_view what) const {
    if (chain.size() > limit) place(*chain[limit]).fail(fmt::format("{} is too long", what));
  }

 private:
  Place place(const Node& node) const { return {source_, node.m_begin.byte, node.m_end.byte - node.m_begin.byte}; }

  static std::string word(const Node& node) {
    return node.is_type<grammar::text>() ? unquoted(node.string_view()) : node.string();
  }

  Literal literal(const Node& node) const {
    const std::string_view text = node.string_view();
    if (node.is_type<grammar::text>()) return {unquoted(text)};
    if (node.is_type<grammar::constant>()) return text == "null" ? Literal{} : Literal{text == "true"};
    if (node.is_type<grammar::time>()) {
      if (const auto nanos = parse_time(text)) return {Integer{*nanos}, Unit::timestamp};
      place(node).fail("this is no valid time; write it like 2025-01-31T09:30:00Z");
    }
    // As an exponent, so that 95% is exactly 0.95.
    if (const auto number =
            text.ends_with('%') ? parse_number(std::string(text.substr(0, text.size() - 1)) + "e-2") : std::nullopt)
      return *number;
    if (auto number = parse_number(text)) return *number;
    place(node).fail("this is no valid number; the units are ns, us, ms, s, m, h, d, B, kB, MB, GB, KiB, MiB and GiB");
  }

  static Expression negative(Expression operand, const Place& place) {
    operand.place = place;
    if (auto* whole = std::get_if<Integer>(&operand.literal.value)) {
      *whole = -*whole;
      return operand;
    }
    Expression result{.kind = Kind::arithmetic, .place = place, .name = "*"};
    result.operands.push_back(std::move(operand));
    result.operands.push_back({.place = place, .literal = {Integer{-1}}});
    return result;
  }

  // Operands with an operator between each two, grouped from the left.
  Expression chain(const Node& node, std::size_t depth) const {
    const Children children = node.children;
    limit_length(children, 2 * nesting_limit, "the calculation");
    depth += children.size() / 2;
    Expression left = expression(*children[0], depth);
    for (std::size_t at = 1; at < children.size(); at += 2) {
      Expression both{.kind = node.is_type<grammar::comparison>() ? Kind::comparison : Kind::arithmetic,
                      .place = place(node),
                      .name = children[at]->string()};
      if (both.name == "==" || both.name == "=~") both.name.erase(0, 1);
      if (both.name == "contains") both.kind = Kind::call;
      both.operands.push_back(std::move(left));
      both.operands.push_back(expression(*children[at + 1], depth));
      left = std::move(both);
    }
    return left;
  }

  Expression quantified(const Node& node, std::size_t depth) const {
    Expression result = expression(*node.children[1], depth + 1);
    if (result.kind != Kind::path && result.kind != Kind::comparison && result.kind != Kind::call) {
      result.place.fail("any:, all: and none: take a path or one test of a path, as in all:frames[a>0 and b>0]");
    }
    const std::string_view name = node.children[0]->string_view();
    if (name != "any") result.quantifier = name == "all" ? Quantifier::all : Quantifier::none;
    return result;
  }

  Step elements(const Node& node) const {
    const std::string_view text = node.string_view();
    const auto number = [&](std::string_view digits, std::size_t absent) {
      std::uint32_t value = 0;
      if (digits.empty()) return absent;
      if (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec != std::errc{}) {
        place(node).fail("the index is too large");
      }
      return std::size_t{value};
    };
    const std::size_t colon = text.find(':');
    const std::size_t first = number(text.substr(0, colon), 0);
    if (colon == std::string_view::npos) return {Step::Kind::index, place(node), node.string(), first, first + 1};
    const std::size_t last = number(text.substr(colon + 1), std::numeric_limits<std::size_t>::max());
    if (last < first) place(node).fail("the slice ends before it starts");
    return {Step::Kind::slice, place(node), node.string(), first, last};
  }

  Path path(Children nodes, std::size_t depth = 0) const {
    limit_length(nodes, nesting_limit, "the path");
    Path steps;
    for (const auto& node : nodes) {
      if (node->is_type<grammar::predicate>()) {
        if (node->children[0]->is_type<grammar::number>())
          place(*node).fail("brackets hold a condition; an index follows a slash, as in frames/0");
        steps.push_back({.kind = Step::Kind::predicate, .place = place(*node)});
        steps.back().predicate.push_back(expression(*node->children[0], depth + steps.size()));
      } else if (node->is_type<grammar::elements>()) {
        steps.push_back(elements(*node));
      } else {
        const bool picks_field =
            node->is_type<grammar::dotted_field>() && !steps.empty() && steps.back().name == "fields";
        if (picks_field) steps.back().name = "fieldsByName";
        const std::string name = node->string();
        steps.push_back(
            {.place = place(*node), .name = name.starts_with('`') ? name.substr(1, name.size() - 2) : name});
      }
    }
    return steps;
  }

  std::shared_ptr<const std::string> source_;
};

}  // namespace

Query parse_query(std::string_view text) {
  const Parser parser(text);
  const auto tree = parser.tree<grammar::whole_query>();
  const Children operators = Children(tree->children).subspan(1);
  parser.limit_length(operators, nesting_limit, "the chain of operators");
  Query query{parser.selector(*tree->children[0])};
  for (const auto& node : operators) query.operators.push_back(parser.operation(*node));
  return query;
}

Selector parse_selector(std::string_view text) {
  const Parser parser(text);
  return parser.selector(*parser.tree<grammar::whole_selector>()->children[0]);
}

Expression parse_expression(std::string_view text) {
  const Parser parser(text);
  return parser.expression(*parser.tree<grammar::whole_expression>()->children[0]);
}

}  // namespace jfr::jfrpath
