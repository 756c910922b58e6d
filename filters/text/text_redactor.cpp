#include "filters/text/text_redactor.hpp"

#include <bit>
#include <tuple>

#include "filters/text/code_names.hpp"

namespace jfr::filters {
namespace {

// A replacement can change how its neighbours read, so a changed text is read again. One more round nearly always
// settles it. Past these limits, the text is masked.
constexpr int most_rounds = 8;
constexpr int most_layers = 8;

constexpr bool has(DetectorSet wanted, std::size_t index) { return (wanted & detector_bit(index)) != 0; }

// Of the findings from `first` on, drops each guess that overlaps one of the others.
void drop_yielding(Findings& findings, std::ptrdiff_t first) {
  if (std::none_of(findings.begin() + first, findings.end(), std::mem_fn(&Finding::yields))) return;
  const auto guesses = std::stable_partition(findings.begin() + first, findings.end(), std::not_fn(&Finding::yields));
  std::vector<Span> sure;
  std::transform(findings.begin() + first, guesses, std::back_inserter(sure), std::mem_fn(&Finding::span));
  std::ranges::sort(sure, {}, &Span::begin);
  for (std::size_t index = 1; index < sure.size(); ++index)
    sure[index].end = std::max(sure[index].end, sure[index - 1].end);
  const auto overlaps = [&](const Finding& guess) {
    const auto next = first_ending_after(sure, guess.span.begin);
    return next != sure.end() && next->begin < guess.span.end;
  };
  findings.erase(std::remove_if(guesses, findings.end(), overlaps), findings.end());
}

}  // namespace

const TextRedactor::Result& TextRedactor::redact(std::string_view text, const TextContext& context, Replace replace) {
  return results_.get(text, context.identity() << 1 | static_cast<unsigned>(replace),
                      [&](Result& result) { rewrite(text, context, replace, result); });
}

void TextRedactor::rewrite(std::string_view text, const TextContext& context, Replace replace, Result& result) {
  result.applied.clear();
  for (int round = 0;; ++round) {
    find(text, context);
    spare_reserved(text, replace);
    if (findings_.empty()) return;
    join_overlaps(text);
    for (const Finding& finding : findings_) result.applied.push_back(finding.rule);
    if (round == most_rounds) return void(result.text = mask_text);
    rewritten_.clear();
    std::size_t copied = 0;
    for (const Finding& finding : findings_) {
      append_replacement(rewritten_ += Span{copied, finding.span.begin}.of(text), finding.value, finding.rule,
                         finding.subject);
      copied = finding.span.end;
    }
    rewritten_ += text.substr(copied);
    result.text.swap(rewritten_);
    text = result.text;
  }
}

bool TextRedactor::learn(std::string_view text, const TextContext& context, std::uint32_t place,
                         Candidates& candidates) {
  Lesson& lesson = lessons_.get(text, context.identity(), [&](Lesson& fresh) {
    find(text, context);
    fresh.round = 0;
    fresh.settled = findings_.empty() && deepest_layer_ == 0;
    fresh.values.clear();
    for (const Finding& finding : findings_) {
      if (finding.spread == Spread::no || !rules_.rules.rules[finding.rule].everywhere) continue;
      if (contains(finding.value, stand_in) || rules_.reserved.in_fixed_text(text, finding.span)) continue;
      const Subject subject = is_identity(finding.subject) ? finding.subject : Subject::secret;
      fresh.values.push_back({std::string(finding.value), {finding.rule, subject, finding.spread, masks(finding)}});
    }
  });
  if (std::exchange(lesson.round, round_) == round_) return lesson.settled;
  for (auto& [value, origin] : lesson.values) {
    origin.place = place;
    candidates.add(value, origin);
  }
  return lesson.settled;
}

DecodedText& TextRedactor::new_layer() {
  if (layers_used_ == layers_.size()) layers_.emplace_back();
  return layers_[layers_used_++];
}

// The steps for one text. Findings may overlap each other, and masks and pseudonyms.
void TextRedactor::find(std::string_view text, const TextContext& context) {
  findings_.clear();
  layers_used_ = 0;
  deepest_layer_ = 0;
  rules_.reserved.find(text, reserved_);
  DecodedText& layer = new_layer();
  layer.stand_in_for(text, reserved_);
  find_in_layer(layer, context, 0);
  if (layer.differs())
    for (Finding& finding : findings_) finding.span = layer.in_original(finding.span);
}

// Each layer of escapes is read by itself, because only the outer one shows where `a%26b&c` ends, and `C:\Users\tom`
// may have no escape at all.
void TextRedactor::find_in_layer(const DecodedText& layer, const TextContext& context, int depth) {
  const std::string_view text = layer.text();
  deepest_layer_ = std::max(deepest_layer_, depth);
  const DetectorSet wanted = sieve_ != nullptr ? sieve_->sift(as_bytes(text), sieve_scratch_) : ~DetectorSet{0};
  const auto first = std::ssize(findings_);
  if (context.reading != Reading::code) run_detectors(text, context, wanted);
  drop_yielding(findings_, first);

  DecodedText* decoded = has(wanted, TextRules::escapes) ? &new_layer() : nullptr;
  if (decoded != nullptr) decoded->unescape(text);
  const bool has_escapes = decoded != nullptr && decoded->differs();
  // The `40` of `ann%40mail.example` is no part of a host's name, which the next layer finds.
  const auto is_misread = [&](const Finding& finding) {
    return !masks(finding) && (decoded->splits_escape(finding.span.begin) ||
                               (is_identity(finding.subject) && decoded->splits_escape(finding.span.end)));
  };
  if (has_escapes)
    findings_.erase(std::remove_if(findings_.begin() + first, findings_.end(), is_misread), findings_.end());

  rules_.listed.find(text, findings_, matches_);
  if (context.reading != Reading::code) learned_.find(text, findings_, matches_);
  for (Finding& finding : std::span(findings_).subspan(first)) finding.value = finding.span.of(text);

  if (has_escapes)
    find_behind_escapes(text, *decoded, context, depth + 1);
  else if (has(wanted, TextRules::base64) && context.reading != Reading::code)
    find_in_base64(text, depth + 1);
}

void TextRedactor::run_detectors(std::string_view text, const TextContext& context, DetectorSet wanted) {
  const Scan scan{text, context, rules_.words, names_, findings_};
  const bool has_context = !context.is_plain();
  const std::size_t count = rules_.detectors.size() - (sieve_ == nullptr ? rules_.rules.patterns.size() : 0);
  if (!has_context && count + TextRules::first_detector <= 64) {
    for (DetectorSet rest = wanted >> TextRules::first_detector & (detector_bit(count) - 1); rest != 0;
         rest &= rest - 1)
      rules_.detectors[std::countr_zero(rest)].find(scan);
  } else {
    for (std::size_t index = 0; index < count; ++index)
      if (has(wanted, TextRules::first_detector + index) || (has_context && rules_.detectors[index].heeds_context))
        rules_.detectors[index].find(scan);
  }
  if (sieve_ == nullptr) rules_.patterns.find_all(scan);
}

void TextRedactor::find_behind_escapes(std::string_view text, const DecodedText& decoded, const TextContext& context,
                                       int depth) {
  if (depth > most_layers) {
    const Span rest{
        skip_back(text, decoded.first_change(), [](char c) { return !is_space(c); }, SIZE_MAX), text.size()};
    return findings_.push_back({rest, limit_rule, Subject::secret, Spread::no, rest.of(text)});
  }
  const std::size_t first = findings_.size();
  // A command line's word with an escape in it is not plainly harmless anyway.
  find_in_layer(decoded,
                {context.reading == Reading::command_line ? Reading::configuration : context.reading, context.name},
                depth);
  for (Finding& finding : std::span(findings_).subspan(first)) {
    finding.span = decoded.in_original(finding.span);
    ++finding.layers;
  }
}

// What is found inside takes the whole run with it.
void TextRedactor::find_in_base64(std::string_view text, int depth) {
  for_each_base64_text(text, [&](Span run, std::string_view decoded) {
    if (depth > most_layers) return findings_.push_back({run, limit_rule, Subject::secret, Spread::no, run.of(text)});
    const std::size_t first = findings_.size();
    DecodedText& layer = new_layer();
    layer.assign(decoded);
    find_in_layer(layer, {}, depth);
    for (Finding& finding : std::span(findings_).subspan(first)) finding.span = run;
  });
}

// Of a value with masks or pseudonyms in it, the parts between them are left to replace.
void TextRedactor::spare_reserved(std::string_view text, Replace replace) {
  others_.clear();
  for (const Finding& finding : findings_) {
    if ((replace == Replace::masks_only && !masks(finding)) || rules_.reserved.in_fixed_text(text, finding.span))
      continue;
    // Renaming leaves numbers and the like, so it may have nothing left to do.
    const auto is_left = [&](std::string_view part) { return is_generated_part(part, rules_.words); };
    const bool renames = rules_.rules.rules[finding.rule].action.kind == Action::Kind::rename;
    auto next = first_ending_after(reserved_, finding.span.begin);
    if (next == reserved_.end() || next->begin >= finding.span.end) {
      if (!renames || !all_runs(finding.value, in_code_part, is_left)) others_.push_back(finding);
      continue;
    }
    for (std::size_t at = finding.span.begin; at < finding.span.end; at = next++->end) {
      Finding part = finding;
      part.span = {at, next == reserved_.end() ? finding.span.end : std::min(next->begin, finding.span.end)};
      part.value = part.span.empty() ? "" : part.span.of(text);
      if (renames ? !all_runs(part.value, in_code_part, is_left) : any_is(part.value, is_word_char))
        others_.push_back(part);
      if (next == reserved_.end()) break;
    }
  }
  findings_.swap(others_);
}

// Findings that overlap become one, which is masked if any of them would be. Of two with the same bounds, a name's
// pseudonym says more than a suspect's, and a decoded value has the one that it has everywhere else.
void TextRedactor::join_overlaps(std::string_view text) {
  const auto rank = [&](const Finding& finding) {
    const bool misread = finding.layers > 0 && any_is(finding.value, [](char c) { return is_one_of(c, "\t\n\r"); });
    return std::tuple(!masks(finding), !is_identity(finding.subject), misread, -finding.layers,
                      finding.subject != Subject::host, finding.rule);
  };
  std::ranges::sort(findings_, [&](const Finding& a, const Finding& b) {
    if (a.span.begin != b.span.begin || a.span.end != b.span.end)
      return std::tie(a.span.begin, b.span.end) < std::tie(b.span.begin, a.span.end);
    return std::pair(rank(a), a.value) < std::pair(rank(b), b.value);
  });
  others_.clear();
  for (const Finding& finding : findings_) {
    if (others_.empty() || others_.back().span.end <= finding.span.begin) {
      others_.push_back(finding);
      continue;
    }
    Finding& last = others_.back();
    if (masks(finding) && !masks(last)) last.rule = finding.rule;
    if (finding.span.end <= last.span.end) continue;
    last.span.end = finding.span.end;
    last.value = last.span.of(text);
  }
  findings_.swap(others_);
}

void TextRedactor::append_replacement(std::string& out, std::string_view value, RuleIndex rule, Subject subject) {
  const Action& action = rules_.rules.rules[rule].action;
  if (action.kind == Action::Kind::rename) return append_renamed(out, value, rules_.key, rules_.words, true);
  if (action.kind != Action::Kind::pseudonym)
    return void(out += action.kind == Action::Kind::mask ? mask_text : action.text);
  const bool is_host = subject == Subject::host;
  out += pseudonyms_.get(value, 2 * rule + (is_host ? 1 : 0), [&](std::string& pseudonym) {
    pseudonym = rules_.key.pseudonym(!action.text.empty() ? std::string_view(action.text)
                                     : is_host            ? "host"
                                                          : "user",
                                     value);
  });
}

std::optional<std::string_view> TextRedactor::replace(std::string_view value, RuleIndex rule) {
  const Rule& chosen = rules_.rules.rules[rule];
  rules_.reserved.find(value, reserved_);
  if (reserved_.size() == 1 && reserved_[0].size() == value.size()) return {};
  if (chosen.action.kind == Action::Kind::text && value == chosen.action.text) return {};
  rewritten_.clear();
  append_replacement(rewritten_, value, rule, chosen.subject);
  return rewritten_;
}

NameVerdict TextRedactor::judge_name(std::string_view name) {
  rules_.reserved.find(name, reserved_);
  if (reserved_.empty()) return names_.judge(name);
  DecodedText plain;
  plain.stand_in_for(name, reserved_);
  return names_.judge(plain.text());
}

}  // namespace jfr::filters
