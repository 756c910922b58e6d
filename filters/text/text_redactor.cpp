#include "filters/text/text_redactor.hpp"

#include <tuple>

#include "filters/text/escapes.hpp"

namespace jfr::filters {
namespace {

// A replacement can change how its neighbours read, so a changed text is read again. One more round nearly always
// settles it.
constexpr int most_rounds = 8;

constexpr std::size_t longest_head = 100;

// So that a value has one pseudonym, however it is escaped.
std::string decoded(const Finding& finding, std::string_view text) {
  std::string value(finding.span.of(text));
  for (int layer = 0; layer < finding.decodings; ++layer) {
    if (const Unescaped inner(value, Escapes::all); inner.differs()) value = inner.text();
  }
  return value;
}

}  // namespace

// Millions of texts hold the same few hosts and addresses, and differ only after them.
const TextRedactor::Head* TextRedactor::redacted_head(Bytes stored) {
  static const Head nothing;
  const Outline outline = outline_of(stored);
  if (outline.separators_end == 0) return &nothing;
  const std::string_view head = Scanner::shape_head(as_text(stored), outline);
  if (!outline.ascii || head.size() > longest_head) return nullptr;
  const std::optional<Head>& known = heads_.get(head, [&]() -> std::optional<Head> {
    if (any_is(head, [](char c) { return is_one_of(c, "@%"); })) return {};
    return Head{head.size(), std::string(redact(head, {}, Scrutiny::known).value_or(head)), applied_};
  });
  return known ? &*known : nullptr;
}

std::optional<std::string_view> TextRedactor::redact(std::string_view text, const TextContext& context,
                                                     Scrutiny scrutiny) {
  applied_.clear();
  for (int round = 0; round < most_rounds; ++round) {
    find(text, context, scrutiny);
    if (findings_.empty()) break;
    resolve_overlaps();
    std::string& result = results_[round % 2];
    result.clear();
    std::size_t copied = 0;
    for (const Finding& finding : findings_) {
      result += Span{copied, finding.span.begin}.of(text);
      append_replacement(result, decoded(finding, text), finding.rule, finding.subject);
      applied_.push_back(finding.rule);
      copied = finding.span.end;
    }
    result += text.substr(copied);
    text = result;
    if (scrutiny != Scrutiny::known) continue;
    // A host's pseudonym gives its neighbours no new meaning, unless it completes an e-mail address.
    const auto is_host = [](const Finding& finding) { return finding.subject == Subject::host; };
    if (std::all_of(findings_.begin(), findings_.end(), is_host) && !contains(text, "@") && !contains(text, "%")) break;
    scrutiny = Scrutiny::full;
  }
  return applied_.empty() ? std::nullopt : std::optional(text);
}

void TextRedactor::mark(Bytes stored, Scrutiny scrutiny, Marks& marks) const {
  if (scrutiny == Scrutiny::full)
    rules_.detector.mark(stored, marks);
  else
    mark_escapes(stored, false, marks);
  rules_.listed.find_stored(stored, marks);
  known_.mark(stored, marks);
}

bool TextRedactor::is_marked(Bytes stored, Scrutiny scrutiny) {
  if (stored.size() > most_marked_bytes) return true;
  matches_.clear();
  mark(stored, scrutiny, matches_);
  return !matches_.empty();
}

std::optional<std::string_view> TextRedactor::replace(std::string_view value, RuleIndex rule) {
  const Action& action = rules_.detector.rules().rules[rule].action;
  rules_.reserved.find(value, reserved_);
  if (reserved_.size() == 1 && reserved_[0].size() == value.size()) return {};
  if (action.kind == Action::Kind::text && value == action.text) return {};
  results_[0].clear();
  append_replacement(results_[0], value, rule, rules_.detector.rules().rules[rule].subject);
  return results_[0];
}

bool TextRedactor::leaks(std::string_view text, bool is_code) {
  findings_.clear();
  rules_.listed.find(text, findings_, matches_);
  if (!is_code) known_.secrets().find(text, findings_, matches_);
  spare_reserved(text);
  return !findings_.empty();
}

void TextRedactor::find_values(std::string_view text, Scrutiny scrutiny) {
  findings_.clear();
  rules_.listed.find(text, findings_, matches_);
  if (scrutiny == Scrutiny::listed || known_.empty()) return;
  known_.secrets().find(text, findings_, matches_);
  known_.find_identities(text, findings_, matches_);
}

void TextRedactor::find(std::string_view text, const TextContext& context, Scrutiny scrutiny) {
  find_values(text, scrutiny);
  if (scrutiny == Scrutiny::known) scanner_.scan_shapes(text, context, findings_);
  if (scrutiny == Scrutiny::full) scanner_.scan(text, context, findings_);
  spare_reserved(text);
}

// Of a secret with masks or pseudonyms in it, the parts between them are left to replace.
void TextRedactor::spare_reserved(std::string_view text) {
  if (findings_.empty()) return;
  rules_.reserved.find(text, reserved_);
  others_.clear();
  for (const Finding& finding : findings_) {
    if (rules_.reserved.in_fixed_text(text, finding.span)) continue;
    auto next = first_ending_after(reserved_, finding.span.begin);
    if (next == reserved_.end() || next->begin >= finding.span.end) {
      others_.push_back(finding);
      continue;
    }
    if (finding.by_looks || is_identity(finding.subject)) continue;
    for (std::size_t at = finding.span.begin; at < finding.span.end; at = next++->end) {
      Finding part = finding;
      part.span = {at, next == reserved_.end() ? finding.span.end : std::min(next->begin, finding.span.end)};
      if (!part.span.empty() && any_is(part.span.of(text), [](char c) { return is_alnum(c) || is_non_ascii(c); }))
        others_.push_back(part);
      if (next == reserved_.end()) break;
    }
  }
  findings_.swap(others_);
}

// Secrets that overlap become one. A pseudonym gives way to a secret, and to one that starts earlier or is longer.
void TextRedactor::resolve_overlaps() {
  std::sort(findings_.begin(), findings_.end(), [](const Finding& a, const Finding& b) {
    return std::tie(a.span.begin, b.span.end, a.by_looks, b.rule, a.subject, b.decodings) <
           std::tie(b.span.begin, a.span.end, b.by_looks, a.rule, b.subject, a.decodings);
  });
  others_.clear();
  for (const Finding& finding : findings_) {
    if (others_.empty() || others_.back().span.end <= finding.span.begin) {
      others_.push_back(finding);
      continue;
    }
    Finding& last = others_.back();
    if (is_identity(finding.subject)) continue;
    if (is_identity(last.subject)) {
      last.rule = finding.rule;
      last.subject = finding.subject;
    }
    last.span.end = std::max(last.span.end, finding.span.end);
  }
  findings_.swap(others_);
}

void TextRedactor::append_replacement(std::string& out, std::string_view value, RuleIndex rule, Subject subject) {
  const Action& action = rules_.detector.rules().rules[rule].action;
  if (action.kind != Action::Kind::pseudonym) {
    out += action.kind == Action::Kind::mask ? mask_text : action.text;
    return;
  }
  const std::string_view prefix = !action.text.empty()       ? std::string_view(action.text)
                                  : subject == Subject::host ? "host"
                                                             : "user";
  pseudonym_key_.assign(prefix).append(" ").append(value);
  out += pseudonyms_.get(pseudonym_key_, [&] { return rules_.key.pseudonym(prefix, value); });
}

}  // namespace jfr::filters
