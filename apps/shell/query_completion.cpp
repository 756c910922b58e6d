// Fields are found by making a mistake on purpose: the query is closed off with an impossible name at the cursor, and
// the error lists what could stand there. So completion knows all that the binder knows.

#include <absl/strings/ascii.h>

#include "analysis/query/aggregates.hpp"
#include "apps/shell/completion.hpp"
#include "apps/shell/words.hpp"
#include "filters/jfrpath/functions.hpp"
#include "jfr/type_names.hpp"

namespace jfr::app {
namespace {

using jfrpath::Root;
using Names = std::vector<std::string>;

// The end of the text that is made of letters, digits and `others`.
std::string_view last_word(std::string_view text, std::string_view others) {
  std::size_t start = text.size();
  while (start > 0 && (absl::ascii_isalnum(text[start - 1]) || others.find(text[start - 1]) != std::string_view::npos))
    --start;
  return text.substr(start);
}

// Which root's type name would follow this text, if one would.
std::optional<Root> root_before_type(std::string_view before) {
  if (const std::size_t opening = before.rfind('(');
      opening != std::string_view::npos && before.find_first_of("),[/", opening) == std::string_view::npos) {
    const std::string_view name = last_word(before.substr(0, opening), "");
    if (name.starts_with("decorateBy")) return Root::events;
    if (name.empty()) before = before.substr(0, opening);
  }
  if (before.empty() || before == "events/") return Root::events;
  if (before == "metadata/") return Root::metadata;
  return before == "cp/" || before == "constants/" ? std::optional(Root::constants) : std::nullopt;
}

Names operator_names() {
  Names names;
  for (const query::OperatorInfo& one : query::operators())
    names.push_back(std::string(one.name) + (one.usage.empty() ? "()" : "("));
  return names;
}

// The operator whose arguments the text ends in, from its name on.
std::string_view open_operator(std::string_view before, const Nesting& nesting) {
  const std::size_t bar = before.rfind('|');
  return bar == std::string_view::npos || !nesting.closers.starts_with(')') ? std::string_view()
                                                                            : trimmed(before.substr(bar + 1));
}

// Such as `by=`, from the operator's usage.
Names argument_names(std::string_view call) {
  Names names;
  for (const query::OperatorInfo& one : query::operators()) {
    if (one.name != last_word(call.substr(0, call.find('(')), "")) continue;
    for (std::size_t at = 0; (at = one.usage.find('=', at + 1)) != std::string_view::npos;) {
      std::string name = std::string(last_word(one.usage.substr(0, at), "")) + '=';
      if (call.find(name) == std::string_view::npos) names.push_back(std::move(name));
    }
  }
  return names;
}

Names field_names(Session& session, std::string_view before, const Nesting& nesting) {
  constexpr std::string_view probe = "$probe";
  std::string text = std::string(before).append(probe);
  text.append(nesting.closers.rbegin(), nesting.closers.rend());
  // What the operator would complain of first.
  if (const std::string_view call = open_operator(before, nesting); call.starts_with("decorateBy")) {
    for (const std::string& name : argument_names(call)) {
      if (name != "thread=") text.insert(text.size() - 1, "," + name + "startTime");
    }
  }
  for (int attempt = 0; attempt < 3; ++attempt) {
    try {
      query::Query(text).check(session.recordings, session.metadata());
    } catch (const jfrpath::QueryError& error) {
      if (error.offset() == before.size() && !error.candidates().empty()) return error.candidates();
    }
    // A function may be short of an argument.
    text.insert(std::min(text.find(')', before.size()), text.size()), ",''");
  }
  return {};
}

}  // namespace

Completion choose_type(Workspace& workspace, std::string_view typed, Root root) {
  Session& session = *workspace.current();
  Names likely;
  Names all;
  for (const auto& metadata : session.metadata()) {
    for (const Type& type : metadata->types()) {
      if (root != Root::metadata && type.is_event != (root == Root::events)) continue;
      all.emplace_back(type.name);
      const auto counted = session.summary().events.find(type.name);
      const bool occurs = counted != session.summary().events.end() && counted->second.count > 0;
      if (root == Root::events ? occurs : root == Root::constants && type.super_type.empty() && !type.fields.empty())
        likely.emplace_back(type.name);
    }
  }
  for (Names& names : {std::ref(likely), std::ref(all)}) {
    if (Completion found = choose(typed, names); !found.choices.empty()) return found;
    for (std::string& name : names) name = std::string(simple_type_name(name));
    if (Completion found = choose(typed, names); !found.choices.empty()) return found;
  }
  return {};
}

Completion complete_query(Workspace& workspace, std::string_view text) {
  Nesting nesting;
  for (const char character : text) nesting.pass(character);
  if (nesting.quote != 0) return {};
  const std::string_view word = last_word(text, "_$.");
  const std::string_view before = text.substr(0, text.size() - word.size());
  if (before.empty()) {
    if (Completion roots = choose(word, {"events/", "metadata/", "chunks", "constants/", "cp/"});
        !roots.choices.empty())
      return roots;
  }
  if (const std::optional<Root> root = root_before_type(before)) return choose_type(workspace, word, *root);
  const std::string_view preceding = trimmed(before);
  if (nesting.outermost() && preceding.ends_with('|')) return choose(word, operator_names());
  if (preceding.ends_with("agg=")) return choose(word, query::aggregate_names());

  const std::size_t dot = word.starts_with('$') ? 0 : word.rfind('.') + 1;
  const std::string_view typed = word.substr(dot);
  Names names = field_names(*workspace.current(), text.substr(0, text.size() - typed.size()), nesting);
  const std::string_view call = open_operator(before, nesting);
  if (nesting.closers == ")" && preceding.ends_with(',') && !argument_names(call).empty()) {
    const bool takes_more = call.starts_with("groupBy") || call.starts_with("sortBy");
    if (call.find("fields=") == std::string_view::npos && !takes_more) names.clear();
    std::ranges::copy(argument_names(call), std::back_inserter(names));
  }
  Completion found = choose(typed, names);
  if (!found.choices.empty() || nesting.outermost() || preceding.ends_with('/') || typed.empty()) return found;
  for (const jfrpath::Function& function : jfrpath::functions()) names.push_back(std::string(function.name) + '(');
  if (call.starts_with("groupBy")) {
    for (const std::string& aggregate : query::aggregate_names()) names.push_back(aggregate + '(');
  }
  return choose(typed, names);
}

}  // namespace jfr::app
