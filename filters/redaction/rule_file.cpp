#include "filters/redaction/rule_file.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <filesystem>
#include <limits>

#include "filters/selection/suggestions.hpp"
#include "filters/text/detector.hpp"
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

  // Each string may hold several words.
  Strings words(std::string_view key) {
    Strings result;
    for (const std::string& line : texts(key))
      for_each_run(line, [](char c) { return !is_space(c); }, [&](Span word) { result.emplace_back(word.of(line)); });
    return result;
  }

  template <class Choice>
  std::optional<Choice> choice(std::string_view key, const std::vector<std::string_view>& names) {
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
      .globs = table.texts("match"),
      .numbers = table.flag("numbers").value_or(false)};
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
                   table.text("regex").value_or(""), table.origin("regex")};
  table.texts("hints");  // Stored files have them. What a match needs is derived from the expression.
  table.require(!rule.regex.empty(), "this rule needs a 'regex'");
  rules.patterns.push_back(std::move(rule));
}

void read_tokens(Table& table, RuleSet& rules) {
  TokenRule rule{read_rule(table, rules), table.texts("prefixes"), table.text("signs").value_or("")};
  table.require(!rule.prefixes.empty(), "this rule needs 'prefixes'");
  rules.tokens.push_back(std::move(rule));
}

void read_quotes(Table& table, RuleSet& rules) {
  const RuleIndex rule = read_rule(table, rules);
  const Strings forms = table.texts("forms");
  const bool spares_names = table.flag("spares_names").value_or(false);
  table.require(!forms.empty(), "this rule needs 'forms'");
  for (const std::string& form : forms) {
    const std::size_t data = form.find("{}");
    const std::size_t gap = std::min(form.find('*'), data);
    if (data == npos || gap == 0) table.fail("forms", "a form starts with some text, and has {} where the data is");
    const std::string middle = gap < data ? form.substr(gap + 1, data - gap - 1) : "";
    rules.quotes.push_back({rule, form.substr(0, gap), middle, form.substr(data + 2), spares_names});
  }
}

void read_reading(Table& table, RuleSet& rules) {
  const auto choice = table.choice<std::size_t>("as", {"error", "configuration", "command-line", "code"});
  constexpr std::array readings{Reading::error, Reading::configuration, Reading::command_line, Reading::code};
  ReadingRule rule{readings[choice.value_or(0)], table.texts("fields"), table.texts("names")};
  table.require(choice.has_value(), "this rule needs 'as'");
  if (!rule.names.empty() && rule.reading != Reading::command_line)
    table.fail("names", "only a command line is known by its name");
  rules.readings.push_back(std::move(rule));
}

void read_seal(Table& table, SealRules& seal) {
  seal.is_on = true;
  append(seal.threads, table.texts("threads"));
  for (const auto& [key, list] : {std::pair("types", &seal.types),
                                  {"constants", &seal.constants},
                                  {"reports", &seal.reports},
                                  {"options", &seal.options},
                                  {"properties", &seal.properties},
                                  {"described_properties", &seal.described_properties},
                                  {"code", &seal.code},
                                  {"generated", &seal.generated},
                                  {"libraries", &seal.libraries},
                                  {"words", &seal.words}})
    append(*list, table.words(key));
}

void read_command(Table& table, RuleSet& rules) {
  CommandRule rule{read_rule(table, rules), table.texts("programs"),         table.text("subcommand").value_or(""),
                   table.texts("options"),  table.texts("attached_options"), table.text("after").value_or("")};
  table.require(!rule.programs.empty() && rule.options.size() + rule.attached_options.size() > 0,
                "this rule needs 'programs', and 'options' or 'attached_options'");
  rules.commands.push_back(std::move(rule));
}

void read_shape(Table& table, RuleSet& rules) {
  std::vector<std::string_view> ids(shape_detectors.size());
  std::ranges::transform(shape_detectors, ids.begin(), &ShapeDetector::id);
  const auto shape = table.choice<std::size_t>("id", ids);
  const RuleIndex rule = read_rule(table, rules, shape_detectors[shape.value_or(0)].subject);
  table.require(shape.has_value(), "this rule needs an 'id'");
  // A later rule for the same detector takes the earlier one's place.
  std::erase_if(rules.shapes, [&](const ShapeRule& earlier) { return earlier.detector == *shape; });
  rules.shapes.push_back({rule, *shape});
}

void read_field(Table& table, RuleSet& rules) {
  FieldRule rule{read_rule(table, rules), table.text("path").value_or(""), table.flag("optional").value_or(false), true,
                 table.origin("path")};
  table.require(!rule.path.empty(), "this rule needs a 'path'");
  rules.fields.push_back(std::move(rule));
}

void read_vocabulary(Table& table, Vocabulary& vocabulary) {
  for (std::size_t list = 0; list < word_list_keys.size(); ++list)
    append(vocabulary[static_cast<WordList>(list)], table.words(word_list_keys[list]));
}

// The parser follows a dotted key by recursion, without a limit of its own.
void check_key_depth(std::string_view text, const std::string& origin) {
  constexpr std::size_t deepest_key = 200;
  std::size_t dots = 0;
  std::size_t line = 1;
  for (const char c : text) {
    line += c == '\n' ? 1 : 0;
    dots = c == '.' ? dots + 1 : is_one_of(c, "\n,") ? 0 : dots;
    if (dots > deepest_key && is_one_of(c, "=]"))
      throw Error(fmt::format("{}:{}: a key has more than {} parts", origin, line, deepest_key));
  }
}

toml::table parse(std::string_view text, const std::string& origin) {
  check_key_depth(text, origin);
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

void remove_rules(RuleSet& rules, const std::string& id) {
  Strings ids;
  const auto is_named = [&](const auto& entry) {
    const Rule& rule = rules.rules[entry.rule];
    if (!rule.from_user && std::ranges::find(ids, rule.id) == ids.end()) ids.push_back(rule.id);
    return !rule.from_user && rule.id == id;
  };
  const auto remove = [&](auto&... lists) { return (std::erase_if(lists, is_named) + ...); };
  if (remove(rules.names, rules.patterns, rules.tokens, rules.quotes, rules.commands, rules.shapes) > 0) return;
  const std::string near = suggestion(id, ids);
  throw Error(fmt::format("the policy has no rule '{}'{}", id,
                          near.empty() ? "; 'jfr-tool rules' prints each with its id" : near));
}

void read_rule_file(std::string_view text, const std::string& origin, RuleSet& rules) {
  const toml::table document = parse(text, origin);
  Table file(document, origin);
  append(rules.keep_names, file.texts("keep_names"));
  rules.readings.push_back({Reading::configuration, file.texts("configuration")});
  file.tables("readings", [&](Table& table) { read_reading(table, rules); });
  for (std::string& glob : file.texts("drop_events"))
    rules.drop_events.push_back({std::move(glob), file.origin("drop_events")});
  file.tables("names", [&](Table& table) { read_names(table, rules); });
  file.tables("shapes", [&](Table& table) { read_shape(table, rules); });
  file.tables("patterns", [&](Table& table) { read_pattern(table, rules); });
  file.tables("tokens", [&](Table& table) { read_tokens(table, rules); });
  file.tables("quotes", [&](Table& table) { read_quotes(table, rules); });
  file.tables("seal", [&](Table& table) { read_seal(table, rules.seal); });
  file.tables("commands", [&](Table& table) { read_command(table, rules); });
  file.tables("fields", [&](Table& table) { read_field(table, rules); });
  file.tables("vocabulary", [&](Table& table) { read_vocabulary(table, rules.vocabulary); });
  file.finish();
}

}  // namespace jfr::filters
