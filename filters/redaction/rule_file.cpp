#include "filters/redaction/rule_file.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <filesystem>
#include <limits>

#include "filters/selection/suggestions.hpp"
#include "filters/text/characters.hpp"
#include "jfr/error.hpp"

namespace jfr::filters {
namespace {

using Strings = std::vector<std::string>;

// One TOML table. Each key that is asked for becomes known, and finish() refuses the others.
class Table {
 public:
  Table(const toml::table& table, const std::string& file) : table_(table), file_(file) {}

  std::string origin(const toml::node& node) const { return fmt::format("{}:{}", file_, node.source().begin.line); }
  std::string origin(std::string_view key = {}) const {
    return origin(table_.contains(key) ? *table_.get(key) : table_);
  }
  [[noreturn]] void fail(std::string_view key, std::string_view cause) const {
    throw Error(fmt::format("{}: {}", origin(key), cause));
  }

  template <class Value>
  std::optional<Value> get(std::string_view key, std::string_view expected) {
    const toml::node* node = find(key);
    if (node != nullptr && !node->is<Value>()) fail(key, fmt::format("'{}' must be {}", key, expected));
    return node == nullptr ? std::nullopt : node->value<Value>();
  }
  std::optional<std::string> text(std::string_view key) { return get<std::string>(key, "a string"); }
  std::optional<bool> flag(std::string_view key) { return get<bool>(key, "true or false"); }

  // A lone string is a list of one.
  Strings texts(std::string_view key) {
    const toml::node* node = find(key);
    Strings result;
    const auto add = [&](const toml::node& item) {
      if (!item.is_string() || item.as_string()->get().empty())
        throw Error(fmt::format("{}: '{}' must be a list of strings, none of them empty", origin(item), key));
      result.push_back(item.as_string()->get());
    };
    if (node != nullptr && node->is_array())
      std::for_each(node->as_array()->begin(), node->as_array()->end(), add);
    else if (node != nullptr)
      add(*node);
    return result;
  }

  template <class Choice>
  std::optional<Choice> choice(std::string_view key, std::initializer_list<std::string_view> names) {
    const auto name = text(key);
    if (!name) return {};
    const auto found = std::find(names.begin(), names.end(), *name);
    if (found == names.end()) fail(key, fmt::format("'{}' must be one of {}", key, fmt::join(names, ", ")));
    return static_cast<Choice>(found - names.begin());
  }

  template <class Read>
  void tables(std::string_view key, Read read) {
    const toml::node* node = find(key);
    const auto read_one = [&](const toml::node& item) {
      if (!item.is_table()) fail(key, fmt::format("write each rule as a table under [[{}]]", key));
      Table table(*item.as_table(), file_);
      read(table);
      table.finish();
    };
    if (node != nullptr && node->is_array())
      std::for_each(node->as_array()->begin(), node->as_array()->end(), read_one);
    else if (node != nullptr)
      read_one(*node);
  }

  void finish() const {
    for (const auto& [key, node] : table_) {
      if (std::find(known_.begin(), known_.end(), key.str()) != known_.end()) continue;
      const std::string near = suggestion(key.str(), Strings(known_.begin(), known_.end()));
      throw Error(fmt::format("{}:{}: unknown key '{}'{}", file_, key.source().begin.line, key.str(),
                              near.empty() ? fmt::format("; the keys here are {}", fmt::join(known_, ", ")) : near));
    }
  }

  // Checks unknown keys first, since a misspelt one is the likely cause.
  void require(bool condition, std::string_view cause) const {
    if (condition) return;
    finish();
    fail({}, cause);
  }

 private:
  const toml::node* find(std::string_view key) {
    if (std::find(known_.begin(), known_.end(), key) == known_.end()) known_.push_back(key);
    return table_.get(key);
  }

  const toml::table& table_;
  const std::string& file_;
  std::vector<std::string_view> known_;
};

void append(Strings& to, Strings more) { std::move(more.begin(), more.end(), std::back_inserter(to)); }

// The keys that every rule has.
RuleIndex read_rule(Table& table, RuleSet& rules, Subject subject = Subject::secret, bool everywhere = true) {
  Rule rule{.id = table.text("id").value_or(std::filesystem::path(table.origin()).filename().string())};
  rule.subject = table.choice<Subject>("kind", {"secret", "secret-list", "user", "host", "home"}).value_or(subject);
  rule.everywhere = everywhere;
  const bool mask = table.flag("mask").value_or(false);
  const auto text = table.text("text");
  const auto prefix = table.text("pseudonym");
  if (int{mask} + int{text.has_value()} + int{prefix.has_value()} > 1)
    table.fail({}, "a rule takes only one of 'mask', 'text' and 'pseudonym'");
  if (text)
    rule.action = {Action::Kind::text, *text};
  else if (prefix || (is_identity(rule.subject) && !mask))
    rule.action = {Action::Kind::pseudonym, prefix.value_or("")};
  try {
    return add_rule(rules, std::move(rule));
  } catch (const Error& error) {
    table.fail("pseudonym", error.what());
  }
}

void read_names(Table& table, RuleSet& rules) {
  NameRule rule{
      .rule = read_rule(table, rules, Subject::secret, table.flag("everywhere").value_or(true)),
      .confidence = table.choice<Confidence>("confidence", {"low", "medium", "high"}).value_or(Confidence::high),
      .words = table.texts("words"),
      .endings = table.texts("endings"),
      .globs = table.texts("match")};
  table.require(!rule.words.empty() || !rule.endings.empty() || !rule.globs.empty(),
                "this rule needs 'match' or 'words'");
  for (const std::string& word : rule.words)
    if (!any_is(word, is_letter) || any_is(word, [](char c) { return is_one_of(c, "*?"); }))
      table.fail("words", "'words' takes words; a glob goes in 'match'");
  for (const std::string& glob : rule.globs)
    if (all_are(glob, [](char c) { return is_one_of(c, "*?.-_ "); }))
      table.fail("match", "a glob needs a letter or a digit");
  rules.names.push_back(std::move(rule));
}

void read_pattern(Table& table, RuleSet& rules) {
  PatternRule rule{read_rule(table, rules, Subject::secret, table.flag("everywhere").value_or(false)),
                   table.text("regex").value_or(""), table.texts("hints"), table.origin("regex")};
  table.require(!rule.regex.empty(), "this rule needs a 'regex'");
  rules.patterns.push_back(std::move(rule));
}

void read_command(Table& table, RuleSet& rules) {
  CommandRule rule{read_rule(table, rules), table.texts("programs"),         table.text("subcommand").value_or(""),
                   table.texts("options"),  table.texts("attached_options"), table.text("after").value_or("")};
  table.require(!rule.programs.empty() && rule.options.size() + rule.attached_options.size() > 0,
                "this rule needs 'programs', and 'options' or 'attached_options'");
  rules.commands.push_back(std::move(rule));
}

void read_shape(Table& table, RuleSet& rules) {
  const auto shape =
      table.choice<Shape>("id", {"url-password", "random-value", "email", "ip-address", "host-name", "home-folder"});
  const RuleIndex rule = read_rule(table, rules, shape >= Shape::email ? Subject::user : Subject::secret);
  table.require(shape.has_value(), "this rule needs an 'id'");
  rules.shapes.push_back({rule, *shape});
}

void read_field(Table& table, RuleSet& rules) {
  FieldRule rule{read_rule(table, rules), table.text("path").value_or(""), table.flag("optional").value_or(false), true,
                 table.origin("path")};
  table.require(!rule.path.empty(), "this rule needs a 'path'");
  rules.fields.push_back(std::move(rule));
}

void read_vocabulary(Table& table, Vocabulary& vocabulary) {
  const std::initializer_list<std::pair<std::string_view, Strings*>> lists{
      {"harmless", &vocabulary.harmless},   {"descriptive", &vocabulary.descriptive},
      {"neutral", &vocabulary.neutral},     {"switches", &vocabulary.switches},
      {"published", &vocabulary.published}, {"settings", &vocabulary.settings},
      {"prose", &vocabulary.prose},         {"common", &vocabulary.common},
      {"domains", &vocabulary.domains},     {"public_hosts", &vocabulary.public_hosts}};
  for (const auto& [key, list] : lists)
    for (const std::string& words : table.texts(key))
      for (std::size_t at = skip(words, 0, is_space); at < words.size();
           at = skip(words, word_end(words, at), is_space))
        list->emplace_back(Span{at, word_end(words, at)}.of(words));
}

toml::table parse(std::string_view text, const std::string& origin) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    const toml::source_position at = error.source().begin;
    throw Error(fmt::format("{}:{}:{}: this is not valid TOML: {}", origin, at.line, at.column, error.description()));
  }
}

}  // namespace

RuleIndex add_rule(RuleSet& rules, Rule rule) {
  if (rules.rules.size() >= std::numeric_limits<RuleIndex>::max()) throw Error("there are more than 65,535 rules");
  const std::string& prefix = rule.action.text;
  const bool word = all_are(prefix, is_alnum) && (!prefix.empty() || is_identity(rule.subject));
  if (rule.action.kind == Action::Kind::pseudonym && !word)
    throw Error("a pseudonym's prefix must be letters and digits, such as 'tenant'");
  rules.rules.push_back(std::move(rule));
  return static_cast<RuleIndex>(rules.rules.size() - 1);
}

void read_rule_file(std::string_view text, const std::string& origin, RuleSet& rules) {
  const toml::table document = parse(text, origin);
  Table file(document, origin);
  append(rules.keep_names, file.texts("keep_names"));
  append(rules.configuration, file.texts("configuration"));
  for (std::string& glob : file.texts("drop_events"))
    rules.drop_events.push_back({std::move(glob), file.origin("drop_events")});
  file.tables("names", [&](Table& table) { read_names(table, rules); });
  file.tables("shapes", [&](Table& table) { read_shape(table, rules); });
  file.tables("patterns", [&](Table& table) { read_pattern(table, rules); });
  file.tables("commands", [&](Table& table) { read_command(table, rules); });
  file.tables("fields", [&](Table& table) { read_field(table, rules); });
  file.tables("vocabulary", [&](Table& table) { read_vocabulary(table, rules.vocabulary); });
  file.finish();
}

}  // namespace jfr::filters
