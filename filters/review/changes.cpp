#include "filters/review/changes.hpp"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <set>

namespace jfr::filters {
namespace {

// The nearest name before a replacement for which its rule is the one, or else the option whose value it is.
std::string_view name_before(std::string_view text, Span gap, RuleIndex rule, TextRedactor& texts) {
  constexpr int most_words = 4;
  std::string_view nearest;
  std::size_t end = gap.end;
  for (int words = 0; words < most_words && end > gap.begin; ++words) {
    end = skip_back(text, end, [](char c) { return !is_name_char(c); }, end - gap.begin);
    const Span word{skip_back(text, end, is_name_char, end - gap.begin), end};
    const NameVerdict verdict = texts.judge_name(word.of(text));
    if (verdict.certainty > Certainty::described && verdict.rule == rule) return word.of(text);
    if (words == 0 && word.of(text).starts_with('-') && gap.end - end <= 1) nearest = word.of(text);
    end = word.begin;
  }
  return nearest;
}

std::string key_of(std::string_view place, std::string_view name, std::string_view text) {
  return fmt::format("{} {} {}{}{}", place.size(), name.size(), place, name, text);
}

// Texts come in any order, and the result may not depend on it.
template <class Value>
void keep_least(Value& kept, Value offered) {
  if (kept.empty() || offered < kept) kept = std::move(offered);
}

}  // namespace

// The redactor gives its rules in order, but not their places, so those are found again in its result.
std::vector<Changes::Cause> Changes::causes_of(std::string_view original, const TextRedactor::Result& result,
                                               TextRedactor& texts) const {
  const std::string_view text = result.text;
  std::vector<Span> spans;
  policy_.text.reserved.find(text, spans);
  std::set<std::string> all;
  for (const RuleIndex rule : result.applied) all.insert(policy_.rules.rules[rule].id);
  if (spans.empty())
    return {
        {static_cast<std::size_t>(std::ranges::mismatch(text, original).in1 - text.begin()), absl::StrJoin(all, ",")}};

  const bool is_in_step = spans.size() == result.applied.size();
  std::vector<Cause> causes;
  std::size_t at = 0;  // In the original.
  for (std::size_t index = 0; index < spans.size(); ++index) {
    const Span gap{index == 0 ? 0 : spans[index - 1].end, spans[index].begin};
    const bool is_last = index + 1 == spans.size();
    const std::string_view next = Span{spans[index].end, is_last ? text.size() : spans[index + 1].begin}.of(text);
    const std::size_t begin = std::min(at + gap.size(), original.size());
    at = std::clamp(is_last ? original.size() - next.size() : original.find(next, begin + 1), begin, original.size());
    const RuleIndex rule = result.applied[is_in_step ? index : 0];
    causes.push_back({gap.end, is_in_step ? policy_.rules.rules[rule].id : absl::StrJoin(all, ","),
                      std::string(name_before(text, gap, rule, texts)), TextHash{}(Span{begin, at}.of(original))});
  }
  return causes;
}

void Changes::learn(const TextCensus& originals, TextRedactor& texts) {
  originals.for_each([&](const TextCensus::Entry& entry) { learn(entry, texts); });
}

void Changes::learn(const TextCensus::Entry& original, TextRedactor& texts) {
  if (original.is_code) return;
  const NameVerdict verdict = original.name.empty() ? NameVerdict{} : texts.judge_name(original.name);
  TextContext context = original.context.reading == Reading::code ? TextContext{} : original.context;
  if (!original.name.empty() && verdict.certainty >= context.name.certainty)
    context = TextContext::of(context.reading, verdict);
  const TextRedactor::Result& redacted = texts.redact(original.text, context);
  if (!redacted.changes()) return;
  const TextRedactor::Result result = redacted;
  const TextRedactor::Result& new_name = texts.redact(original.name, {Reading::name});
  const std::string name(new_name.changes() ? new_name.text : original.name);
  const std::string place = policy_.without_listed(policy_.places.name(original.place));
  std::vector<Cause> causes = causes_of(original.text, result, texts);
  for (Cause& cause : causes) {
    const bool is_named =
        context.name.certainty > Certainty::described && cause.rule == policy_.rules.rules[context.name.rule].id;
    if (cause.trigger.empty() && is_named) cause.trigger = name.empty() ? place.substr(place.rfind('/') + 1) : name;
    if (!cause.trigger.empty()) keep_least(triggers_[cause.value_hash], cause.trigger);
  }
  keep_least(causes_[key_of(place, name, result.text)], std::move(causes));
}

void Changes::explain(const TextCensus::Entry& copy, const std::string& place, const RedactionReport& report,
                      std::vector<Review::Row>& rows) const {
  if (const auto found = causes_.find(key_of(place, copy.name, copy.text)); found != causes_.end()) {
    for (const Cause& cause : found->second) {
      const auto elsewhere = triggers_.find(cause.value_hash);
      Review::Row& added = rows.emplace_back(Review::Row{place, std::string(copy.name), {}, copy.count});
      // One line of a thread dump, so that memory does not grow with the square of its size.
      constexpr std::size_t reach = 2000;
      const auto in_line = [](char c) { return c != '\n'; };
      const Span line{skip_back(copy.text, cause.position, in_line, reach),
                      skip(copy.text.substr(0, cause.position + reach), cause.position, in_line)};
      added.text = line.of(copy.text);
      added.focus = cause.position - line.begin;
      added.rule = cause.rule;
      added.is_copy = cause.trigger.empty() && elsewhere != triggers_.end();
      added.trigger = added.is_copy ? elsewhere->second : cause.trigger;
    }
    return;
  }
  // What a field rule or a seal replaced is known by its place.
  std::vector<Span> spans;
  policy_.text.reserved.find(copy.text, spans);
  if (spans.empty() && !policy_.text.reserved.in_fixed_text(copy.text, {0, copy.text.size()})) return;
  std::set<std::string> rules;
  for (const RedactionReport::Row& replaced : report.replaced)
    if (replaced.place == place) rules.insert(replaced.rule);
  if (policy_.seal.seals() && !contains(copy.text, mask_text)) rules = {"sealed"};
  if (rules.size() > 1 && copy.text == mask_text) rules.erase("sealed");
  Review::Row row{place, std::string(copy.name), std::string(copy.text), copy.count};
  row.rule = absl::StrJoin(rules, ",");
  row.focus = spans.empty() ? 0 : spans[0].begin;
  if (!rules.empty()) rows.push_back(std::move(row));
}

}  // namespace jfr::filters
