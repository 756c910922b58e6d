#include "filters/redaction/redactor.hpp"

#include "filters/redaction/learning_pass.hpp"
#include "filters/redaction/redaction.hpp"
#include "filters/redaction/rule_file.hpp"

namespace jfr::filters {

RedactionReport RedactionHandle::report() const { return redaction_ ? redaction_->report() : RedactionReport{}; }

Redactor::Redactor(const Policy& policy) : empty_(policy.empty()) {
  RuleSet rules;
  for (const Policy::RuleFile& file : policy.rule_files_) {
    const std::size_t first_pattern = rules.patterns.size();
    const std::size_t first_rule = rules.rules.size();
    read_rule_file(file.text, file.origin, rules);
    for (Rule& rule : std::span(rules.rules).subspan(first_rule)) rule.from_user = !file.built_in;
    for (std::size_t index = first_pattern; !file.built_in && index < rules.patterns.size(); ++index)
      Pattern(rules.patterns[index], rules.rules[rules.patterns[index].rule]).check();
  }
  for (const auto& [path, replacement] : policy.fields_) {
    const Action action{static_cast<Action::Kind>(replacement.kind), replacement.text};
    rules.fields.push_back(
        {.rule = add_rule(rules, {.id = "redact", .action = action}), .path = path, .origin = "--redact"});
  }
  const RuleIndex listed_rule = add_rule(rules, {.id = "secrets-from"});
  std::vector<LiteralSet::Literal> listed;
  listed.reserve(policy.values_.size());
  absl::flat_hash_set<std::string_view> seen(policy.values_.size());
  for (const std::string& value : policy.values_)
    if (seen.insert(value).second) listed.push_back({value, listed_rule});
  const PseudonymKey key = policy.key_ ? PseudonymKey::from_secret(*policy.key_) : PseudonymKey::random();
  policy_ = std::make_shared<CompiledPolicy>(std::move(rules), key, SecretSet(std::move(listed)));
}

std::shared_ptr<Redaction> Redactor::begin_recording() const { return std::make_shared<Redaction>(policy_); }

RedactionHandle Redactor::add_to(Treatment& treatment) const {
  if (empty_) return {};
  const std::shared_ptr<Redaction> redaction = begin_recording();
  treatment.preparation.push_back(learning_pass(redaction));
  treatment.editor = redaction;
  for (const auto& filter : redaction->drop_filters()) treatment.selections.push_back(filter);
  return RedactionHandle(redaction);
}

}  // namespace jfr::filters
