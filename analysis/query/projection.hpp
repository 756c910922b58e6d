#pragma once

#include <string>
#include <vector>

#include "analysis/query/arguments.hpp"

namespace jfr::query {

// Chosen fields of a row, nested as they were: `a/x, a/y` gives one `a` with two members.
class Projection {
 public:
  // `prefix` goes before the name of each outermost member.
  Projection(const std::vector<jfrpath::Argument>& fields, const std::string& prefix);

  // Appends the terms, and returns the shape of the members.
  Shape bind(const Binding& binding, std::vector<Term>& terms) const;
  // `terms` starts with those that bind() appended.
  std::span<const Member> members(std::span<const Term> terms, const Datum& row, RowContext& context) const;

  std::size_t size() const { return outermost_.size(); }
  std::string_view name(std::size_t index) const { return nodes_[outermost_[index]].name; }

 private:
  struct Node {
    std::string name;
    Expression from_parent;
    bool whole = false;
    std::vector<std::size_t> children;
  };

  void add_path(const Expression& path, const std::string& prefix);
  std::size_t child(std::size_t parent, const std::string& name, Expression from_parent);
  Shape bind(const std::vector<std::size_t>& nodes, const Binding& binding, std::span<Term> terms) const;
  std::span<const Member> members(const std::vector<std::size_t>& nodes, std::span<const Term> terms,
                                  const Datum& parent, RowContext& context) const;
  Datum narrowed(const Node& node, std::span<const Term> terms, const Datum& value, RowContext& context) const;
  bool picks_elements(const Node& node) const;

  std::vector<Node> nodes_;
  std::vector<std::size_t> outermost_;
};

}  // namespace jfr::query
