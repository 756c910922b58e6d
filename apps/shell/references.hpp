#pragma once

#include <optional>
#include <string>
#include <vector>

#include "apps/shell/workspace.hpp"

namespace jfr::app {

// Gives `${v.field}`, `$1` and the shell's expressions their values. Mistakes throw Error.
class References {
 public:
  // `arguments` is null outside a script. There `$1` is ordinary text, as in the class name Outer$1.
  References(Workspace& workspace, const std::vector<std::string>* arguments)
      : workspace_(workspace), arguments_(arguments) {}

  // The line with every reference replaced. A value within quotes cannot end them.
  std::string in_query(std::string_view line) const;
  // Control characters in values are made visible.
  std::string for_terminal(std::string_view line) const;
  // A value stays one word whatever it holds, but `$@` is a word for each argument.
  std::vector<std::string> words(std::string_view line) const;

  // Comparisons, arithmetic and logic over variables, which may be written with or without `${}`.
  Scalar evaluate(const jfrpath::Expression& expression) const;
  bool holds(const jfrpath::Expression& condition) const;

  // The query variable that this is the plain name of, as `${v}` or `v`. Otherwise null.
  Variable* query_variable(std::string_view text) const;

 private:
  Scalar resolve(std::string_view reference) const;
  Scalar resolve_argument(std::string_view name) const;
  Scalar resolve_variable(std::string_view path) const;
  bool defined(std::string_view path) const;
  bool is_template(std::string_view line, std::string_view reference) const;
  bool is_empty(std::string_view path) const;
  jfrpath::Expression with_values(jfrpath::Expression expression) const;
  std::string replaced(std::string_view text) const;

  Workspace& workspace_;
  const std::vector<std::string>* arguments_;
};

// Letters, digits and underscores.
std::string_view leading_name(std::string_view text);

}  // namespace jfr::app
