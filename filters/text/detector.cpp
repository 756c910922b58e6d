#include "filters/text/detector.hpp"

#include <absl/strings/escaping.h>

#include "filters/text/command_lines.hpp"
#include "filters/text/escapes.hpp"
#include "filters/text/ip_addresses.hpp"
#include "filters/text/pair_scanner.hpp"
#include "filters/text/random_values.hpp"
#include "filters/text/urls.hpp"

namespace jfr::filters {
namespace {

// Up to this length, literals share one pass.
constexpr std::size_t trigger_prefix = 7;

bool is_configuration(const TextContext& context) { return context.kind >= TextContext::Kind::configuration; }

}  // namespace

Detector::Detector(const RuleSet& rules) : rules_(rules), words_(rules.vocabulary), names_(rules) {
  for (const ShapeRule& rule : rules.shapes) shapes_[static_cast<std::size_t>(rule.shape)] = rule.rule;
  for (const std::string& word : names_.triggers()) triggers_.push_back({Trigger::Kind::name, 0, word});
  for (std::size_t index = 0; index < rules.patterns.size(); ++index) {
    const PatternRule& rule = rules.patterns[index];
    patterns_.emplace_back(rule, rules.rules[rule.rule]);
    if (rule.hints.empty()) unhinted_patterns_.push_back(index);
    for (const std::string& hint : rule.hints) triggers_.push_back({Trigger::Kind::pattern, index, lowered(hint)});
  }
  for (std::size_t index = 0; index < rules.commands.size(); ++index)
    for (const std::string& program : rules.commands[index].programs)
      triggers_.push_back({Trigger::Kind::command, index, lowered(program)});
  if (rule_for(Shape::home_folder))
    for (const char* folder : {"home", "users"}) triggers_.push_back({Trigger::Kind::home_folder, 0, folder});

  std::vector<LiteralSet::Literal> literals;
  std::deque<std::string> texts;
  for (const Trigger& trigger : triggers_) {
    // Two letters would need a pass of their own, and a program's name has a space after it.
    const bool spaced = trigger.kind == Trigger::Kind::command && trigger.word.size() < 3;
    texts.push_back(spaced ? trigger.word + ' ' : trigger.word.substr(0, trigger_prefix));
    literals.push_back({texts.back(), static_cast<std::uint32_t>(literals.size())});
  }
  trigger_words_ = LiteralSet(literals, LiteralSet::Case::ignored);
  needs_trigger_ = unhinted_patterns_.empty() &&
                   std::none_of(triggers_.begin(), triggers_.end(),
                                [](const Trigger& trigger) { return any_is(trigger.word, is_non_ascii); });
}

void Detector::mark(Bytes stored, Marks& marks) const {
  if (!needs_trigger_) return marks.push_back({0, stored.size(), 0});
  trigger_words_.find(stored, marks);
  mark_escapes(stored, true, marks);
}

void Scanner::scan(std::string_view text, const TextContext& context, Findings& findings) {
  if (context.name.certainty != Certainty::none)
    ValueJudge(text, is_configuration(context), detector_.words_, names_, findings)
        .take_whole(context.name, {0, text.size()});
  if (context.kind == TextContext::Kind::jvm_arguments) scan_jvm_arguments(text, findings);
  scan_syntax(text, is_configuration(context), findings, 2);
  scan_shapes(text, context, findings);
  const auto rule = detector_.rule_for(Shape::random_value);
  if (!rule || !is_configuration(context) || context.name.kept || context.name.published) return;
  Findings random;
  find_random_values(text, *rule, names_, random);
  std::copy_if(random.begin(), random.end(), std::back_inserter(findings),
               [&](const Finding& finding) { return !is_encoded_text(finding.span.of(text)); });
}

bool Scanner::is_suspicious(Bytes stored) {
  if (stored.size() > most_marked_bytes) return true;
  matches_.clear();
  detector_.mark(stored, matches_);
  return !matches_.empty();
}

void Scanner::scan_syntax(std::string_view text, bool configuration, Findings& findings, int decodings_left) {
  follow_triggers(text, configuration, findings);
  for (const std::size_t index : detector_.unhinted_patterns_) detector_.patterns_[index].find(text, findings);
  if (const auto rule = detector_.rule_for(Shape::url_password); rule && text.find('@') != std::string_view::npos)
    find_url_passwords(text, *rule, findings);
  if (decodings_left == 0) return;
  find_in_decoded(text, Escapes::all, findings,
                  [&](std::string_view decoded) { scan_syntax(decoded, configuration, findings, decodings_left - 1); });
}

void Scanner::follow_triggers(std::string_view text, bool configuration, Findings& findings) {
  matches_.clear();
  detector_.trigger_words_.find(text, matches_);
  if (matches_.empty()) return;
  std::sort(matches_.begin(), matches_.end(),
            [](const auto& a, const auto& b) { return std::pair(a.begin, a.tag) < std::pair(b.begin, b.tag); });

  ValueJudge values(text, configuration, detector_.words_, names_, findings);
  PairScanner pairs(text, detector_.words_, names_, values);
  command_ends_.assign(detector_.rules_.commands.size(), 0);
  patterns_.clear();
  for (const LiteralSet::Match& match : matches_) {
    const Detector::Trigger& trigger = detector_.triggers_[match.tag];
    const Span word{match.begin, match.begin + trigger.word.size()};
    if (word.size() > trigger_prefix && lowered(text.substr(word.begin, word.size())) != trigger.word) continue;
    switch (trigger.kind) {
      case Detector::Trigger::Kind::name: pairs.scan_name_at(word.begin); break;
      case Detector::Trigger::Kind::pattern:
        // `sk-` is in every `task-1`.
        if (word.size() <= 3 && is_letter(trigger.word[0]) && is_letter(char_at(text, word.begin - 1)) &&
            !is_alnum(trigger.word.back()))
          break;
        if (std::find(patterns_.begin(), patterns_.end(), trigger.index) == patterns_.end())
          patterns_.push_back(trigger.index);
        break;
      case Detector::Trigger::Kind::command:
        if (std::size_t& end = command_ends_[trigger.index]; word.begin >= end)
          end = find_command_secrets(text, word, detector_.rules_.commands[trigger.index], findings);
        break;
      case Detector::Trigger::Kind::home_folder:
        find_home_folder(text, word, *detector_.rule_for(Shape::home_folder), findings);
        break;
    }
  }
  for (const std::size_t index : patterns_) detector_.patterns_[index].find(text, findings);
}

void Scanner::scan_shapes(std::string_view text, const TextContext& context, Findings& findings, int decodings_left) {
  if (!detector_.has_shapes()) return;
  // An escape's digits would pass for the start of a name, so only the decoded text is read.
  const auto scan_decoded = [&](std::string_view decoded) {
    scan_shapes(decoded, context, findings, decodings_left - 1);
  };
  if (decodings_left > 0 && find_in_decoded(text, Escapes::url, findings, scan_decoded)) return;
  const auto host_rule = detector_.rule_for(Shape::host_name);
  if (host_rule) find_url_identities(text, *host_rule, hosts_, findings);
  if (host_rule) find_resolved_hosts(text, *host_rule, detector_.words_, findings);
  if (goal_ == Goal::values_to_learn) return;  // The other shapes are recognised wherever they are.
  if (const auto rule = detector_.rule_for(Shape::email)) find_emails(text, *rule, findings);
  if (host_rule && context.kind != TextContext::Kind::name) find_qualified_hosts(text, *host_rule, hosts_, findings);
  if (const auto rule = detector_.rule_for(Shape::ip_address); rule && !context.name.version)
    find_ip_addresses(text, *rule, findings);
}

// Programs pass settings around in base 64. That looks random, but decodes to text, which can be judged as such.
bool Scanner::is_encoded_text(std::string_view value) {
  std::string decoded;
  if (!absl::Base64Unescape(for_abseil(value), &decoded) || !contains(decoded, " ")) return false;
  if (!all_are(decoded, [](char c) { return is_space(c) || (c > ' ' && c <= '~'); })) return false;
  Findings inside;
  scan_syntax(decoded, true, inside, 0);
  const auto is_secret = [](const Finding& finding) { return !is_identity(finding.subject); };
  // Words alone may be a passphrase.
  const bool structured = any_is(decoded, is_digit) || contains(decoded, "\n");
  return structured && std::none_of(inside.begin(), inside.end(), is_secret);
}

void Scanner::scan_jvm_arguments(std::string_view text, Findings& findings) {
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = std::min(text.find(" -", at), text.size());
    const Span name{at, skip(text, at, is_name_char)};
    if (has_at(text, at, "-D") && char_at(text, name.end) == '=') {
      const NameVerdict verdict = names_.judge(name.of(text));
      ValueJudge(text.substr(0, end), true, detector_.words_, names_, findings)
          .take_whole(verdict, {name.end + 1, end});
    }
    at = end + 1;
  }
}

}  // namespace jfr::filters
