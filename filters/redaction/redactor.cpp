#include "filters/redaction/redactor.hpp"

#include "filters/redaction/learning_pass.hpp"
#include "filters/redaction/redaction.hpp"
#include "filters/redaction/rule_file.hpp"

namespace jfr::filters {

RedactionReport RedactionHandle::report() const { return redaction_ ? redaction_->report() : RedactionReport{}; }

Redactor::Redactor(const Policy& policy, Path path, std::shared_ptr<PseudonymLog> log)
    : value_origins_(policy.value_origins_), key_(policy.key_.value_or("")), empty_(policy.empty()) {
  RuleSet rules;
  if (policy.name() == "none") read_rule_file(Policy::built_in_rules("none"), "none", rules);
  for (const Policy::RuleFile& file : policy.rule_files_) {
    const std::size_t first_rule = rules.rules.size();
    read_rule_file(file.text, file.origin, rules);
    for (Rule& rule : std::span(rules.rules).subspan(first_rule)) rule.from_user = !file.built_in;
  }
  for (const std::string& id : policy.removed_rules_) remove_rules(rules, id);
  if (!policy.kept_code_.empty() && !rules.seal.is_on)
    throw Error(
        "only the policy 'sealed' renames code unasked, so there is none to keep; choose that policy, or hide the code "
        "that is yours");
  rules.seal.code.insert(rules.seal.code.end(), policy.kept_code_.begin(), policy.kept_code_.end());
  rules.hidden_code = policy.hidden_code_;
  if (rules.seal.is_on || !rules.hidden_code.empty())
    rules.renaming_rule = add_rule(
        rules,
        {.id = rules.seal.is_on ? "sealed" : "hide-code", .subject = Subject::code, .action = {Action::Kind::rename}});
  for (const auto& [field, replacement] : policy.fields_) {
    const Action action{static_cast<Action::Kind>(replacement.kind), replacement.text};
    rules.fields.push_back(
        {.rule = add_rule(rules, {.id = "redact", .action = action}), .path = field, .origin = "--redact"});
  }
  KnownValues listed(policy.values_, add_rule(rules, {.id = "secrets-from"}));
  PseudonymKey key = policy.key_ ? PseudonymKey::from_secret(*policy.key_) : PseudonymKey::random();
  key.log_to(std::move(log));
  policy_ = std::make_shared<CompiledPolicy>(std::move(rules), std::move(key), std::move(listed), path == Path::sifted);
}

bool Redactor::seals() const { return policy_->seal.seals(); }

std::string Redactor::without_listed(std::string_view message) const { return policy_->without_listed(message); }

std::vector<std::string> Redactor::unmatched_lines() const {
  std::vector<std::string> lines;
  for (std::size_t index = 0; index < value_origins_.size(); ++index)
    if (!value_origins_[index].empty() && !policy_->text.listed.was_found(index))
      lines.push_back(value_origins_[index]);
  return lines;
}

std::shared_ptr<Redaction> Redactor::begin_recording() const { return std::make_shared<Redaction>(policy_); }

void Redactor::add_key_to(Notes& notes) const {
  const std::vector<Rule>& rules = policy_->rules.rules;
  const auto rule = static_cast<RuleIndex>(std::ranges::find(rules, "secrets-from", &Rule::id) - rules.begin());
  if (!key_.empty()) notes.candidates.add(key_, {.rule = rule, .masked = true, .place = policy_->places.of("the key")});
}

RedactionHandle Redactor::add_to(Treatment& treatment, const std::function<void(Notes)>& take_notes) const {
  if (empty_ && !take_notes) return {};
  const std::shared_ptr<Redaction> redaction = begin_recording();
  treatment.preparation.push_back(learning_pass(redaction, take_notes));
  treatment.editor = redaction;
  for (const auto& filter : redaction->drop_filters()) treatment.selections.push_back(filter);
  return RedactionHandle(redaction);
}

}  // namespace jfr::filters
