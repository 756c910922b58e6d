#include "filters/text/known_values.hpp"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <utf8proc.h>

#include "filters/text/decoding.hpp"
#include "filters/text/harmless_words.hpp"
#include "filters/text/value_shapes.hpp"
#include "libjfr/encoding/utf8.hpp"

namespace jfr::filters {
namespace {

constexpr std::size_t shortest_secret = 4;
constexpr std::size_t shortest_inside_words = 6;
constexpr std::size_t longest_word = 7;
constexpr std::ptrdiff_t most_words_of_a_name = 8;

// Scripts without spaces have a name next to any letter, so only Latin letters continue a word.
bool is_whole_word(std::string_view text, Span span) {
  const auto is_latin_lead = [](char c) { return is_one_of(c, "\xc3\xc4\xc5"); };
  const bool joined_left = is_alnum(char_at(text, span.begin - 1)) || is_latin_lead(char_at(text, span.begin - 2));
  const bool joined_right = is_alnum(char_at(text, span.end)) || is_latin_lead(char_at(text, span.end));
  return !joined_left && !joined_right;
}

bool is_in_dotted_name(std::string_view text, Span span) {
  const auto joins = [&](std::size_t sign, std::size_t other) {
    return is_one_of(char_at(text, sign), ".$") && is_letter(char_at(text, other));
  };
  return joins(span.begin - 1, span.begin - 2) || joins(span.end, span.end + 1);
}

Ordinary ordinariness(std::string_view value, Subject subject, const Lexicon& words) {
  const auto digit_count = static_cast<std::size_t>(std::ranges::count_if(value, is_digit));
  const bool is_address =
      subject == Subject::host && std::ranges::count_if(value, [](char c) { return is_one_of(c, ".:"); }) > 1;
  if (digit_count < (is_identity(subject) ? 9 : 12) && is_quantity(value) && !is_address) return Ordinary::short_number;
  if (all_runs(value, [](char c) { return c != ' '; }, [&](auto word) { return words.is_common(word); }))
    return Ordinary::common_word;
  if (is_identity(subject)) return any_is(value, is_word_char) ? Ordinary::no : Ordinary::too_short;
  const bool could_be_a_word = value.size() <= longest_word && all_are(value, is_letter) && naturalness(value) > -0.5;
  return value.size() < shortest_secret || could_be_a_word ? Ordinary::too_short : Ordinary::no;
}

std::string mapped(std::string_view text, utf8proc_option_t options, utf8proc_custom_func change = nullptr) {
  utf8proc_uint8_t* result = nullptr;
  const auto size = utf8proc_map_custom(as_bytes(text).data(), static_cast<utf8proc_ssize_t>(text.size()), &result,
                                        options, change, nullptr);
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(result, &std::free);
  return std::string(size < 0 ? text : as_text({result, static_cast<std::size_t>(size)}));
}

// What a text holds of a value when some other code has handled it: a part, or the value without a sentence's full
// stop.
std::vector<std::string> parts_of_secret(std::string_view secret, const Lexicon& words) {
  std::vector<std::string> parts;
  if (const auto pair = base64_text(secret);
      pair && all_are(secret, [](char c) { return is_base64(c) || c == '='; }) && contains(*pair, ':'))
    parts.push_back(pair->substr(pair->find(':') + 1));  // HTTP's basic credentials.
  if (all_are(secret, is_alnum)) return parts;
  parts.emplace_back(core_of(secret, {0, secret.size()}).of(secret));
  if (is_one_of(secret.back(), ".,;:")) parts.emplace_back(secret.substr(0, secret.size() - 1));
  if (contains(secret, "''")) parts.push_back(absl::StrReplaceAll(for_abseil(secret), {{"''", "'"}}));
  const bool is_phrase =
      secret.size() <= 64 && all_are(secret, [](char c) { return is_word_char(c) || is_one_of(c, " -"); });
  for_each_run(
      secret, [](char c) { return !is_space(c) && !is_quote(c) && !is_one_of(c, ",;:=()[]{}<>"); },
      [&](Span part) {
        // A quote that was never closed can take a stack trace along.
        if (has_before(secret, part.begin, "\tat ")) return;
        const std::string_view word = part.of(secret);
        if (looks_like_a_password(word, words) || (is_phrase && (is_password_like(word) || contains(word, '-'))) ||
            (word.size() >= 16 && is_opaque(word)))
          parts.emplace_back(word);
      });
  return parts;
}

// `Ann Lehto` and `ann.lehto` log in as `alehto` too.
std::vector<std::string> logins_of(std::string_view person) {
  const std::string_view first = person.substr(0, skip(person, 0, is_letter));
  const std::string_view last = person.substr(std::min(first.size() + 1, person.size()));
  if (first.empty() || !is_one_of(char_at(person, first.size()), " ._") || last.size() < 5 || !all_are(last, is_letter))
    return {};
  std::vector<std::string> logins;
  for (const std::string_view start : {first, first.substr(0, 1)})
    for (const char* joint : {"", ".", "_"}) logins.push_back(lowered(start) + joint + lowered(last));
  return logins;
}

// The machine `web-3.example.com` also goes by `web-3`, and `Ann Lee` by `Lee`.
std::vector<std::string> parts_of_name(std::string_view name, const Candidates::Origin& origin) {
  std::vector<std::string> parts = origin.subject == Subject::user ? logins_of(name) : std::vector<std::string>();
  if (origin.subject == Subject::host) {
    const std::string_view first = name.substr(0, name.find('.'));
    const bool numbered = any_is(first, is_digit) && any_is(first, is_letter) && first.size() > 2;
    if (origin.spread == Spread::with_parts || numbered) parts.emplace_back(first);
    // Its owner's domain. A short one may be a registry's, as `co.uk` is.
    const std::size_t top = name.rfind('.');
    const std::size_t domain = top == npos || top == 0 ? npos : name.rfind('.', top - 1);
    if (domain != npos && top - domain > 5 && is_letter(name.back())) parts.emplace_back(name.substr(domain + 1));
  } else if (origin.spread == Spread::with_parts && std::ranges::count(name, ' ') < most_words_of_a_name &&
             !contains(name, '\n')) {
    for_each_run(
        name, [](char c) { return !is_one_of(c, " ,\\"); },
        [&](Span word) {
          if (word.size() > 2 && (!is_lower(name[word.begin]) || !contains(name, ' ')))
            parts.emplace_back(word.of(name));
        });
  }
  return parts;
}

// `Ann Lee`
bool looks_like_a_person(std::string_view text, const Lexicon& words) {
  return text.size() >= 7 && contains(text, ' ') &&
         all_runs(
             text, [](char c) { return c != ' '; },
             [&](std::string_view word) {
               return !is_lower(word[0]) &&
                      all_are(word, [](char c) { return is_letter(c) || is_non_ascii(c) || is_one_of(c, "-'"); }) &&
                      !words.is_common(word);
             });
}

struct Learned {
  std::string text;
  Candidates::Origin origin;
  Ordinary ordinary = Ordinary::no;
  bool is_part = false;
};

// `postgres` is in `org/postgresql`. What a machine made is no word, even if it has found its way into a class name.
void mark_words_of_code(std::deque<Learned>& values, std::string_view code) {
  std::deque<std::string> spellings;
  std::vector<LiteralSet::Literal> words;
  for (std::uint32_t index = 0; index < values.size(); ++index) {
    const std::string_view text = values[index].text;
    const auto in_code = [](char c) { return is_name_char(c) || is_one_of(c, "/$") || is_non_ascii(c); };
    if (values[index].ordinary != Ordinary::no || text.size() > 256 || !all_are(text, in_code)) continue;
    if (!is_identity(values[index].origin.subject) && text.size() >= 12 && is_opaque(text)) continue;
    words.push_back({text, index});
    if (contains(text, '.'))
      words.push_back({spellings.emplace_back(absl::StrReplaceAll(for_abseil(text), {{".", "/"}})), index});
  }
  std::vector<LiteralSet::Match> matches;
  LiteralSet(words, LiteralSet::Case::ignored).find(code, matches);
  for (const LiteralSet::Match& match : matches) {
    Learned& value = values[match.tag];
    const bool as_word = is_identity(value.origin.subject) || value.text.size() <= longest_word;
    if (!as_word || is_whole_word(code, {match.begin, match.end})) value.ordinary = Ordinary::word_of_code;
  }
}

std::deque<Learned> with_parts(const Candidates& candidates, const Lexicon& words) {
  std::deque<Learned> values;
  for (const auto& [text, origin] : candidates.entries()) {
    if (origin.spread != Spread::like_password || looks_like_a_password(text, words) ||
        looks_like_a_person(text, words))
      values.push_back({text, origin, ordinariness(text, origin.subject, words)});
    // A quoted URL's secrets are found as such, and its other parts are wanted elsewhere.
    if (origin.spread == Spread::like_password && is_location(text) && !any_is(text, is_space)) continue;
    for (std::string& part : is_identity(origin.subject) ? parts_of_name(text, origin) : parts_of_secret(text, words)) {
      const bool is_data =
          origin.spread == Spread::like_password && (!looks_like_a_password(part, words) || is_error_code(part));
      const bool is_public = origin.subject == Subject::host && words.is_anonymous_host(part);
      if (part != text && !is_data && !is_public && ordinariness(part, origin.subject, words) == Ordinary::no)
        values.push_back({std::move(part), origin, Ordinary::no, true});
    }
  }
  return values;
}

}  // namespace

void Candidates::add(std::string_view value, Origin origin) {
  if (const auto known = index_.find({value, origin.subject}); known != index_.end()) {
    Origin& first = known->second->origin;
    const Spread spread = std::max(first.spread, origin.spread);
    if (origin.masked && !first.masked) first = origin;
    first.spread = spread;
    return;
  }
  Entry& entry = entries_.emplace_back(Entry{std::string(value), origin});
  index_.try_emplace({entry.value, origin.subject}, &entry);
  memory_ += value.size() + 2 * sizeof(Entry);
}

void Candidates::add(const Candidates& later) {
  for (const Entry& entry : later.entries_) add(entry.value, entry.origin);
}

KnownValues::KnownValues(const Candidates& candidates, std::string_view code, const Lexicon& words, bool masked_only) {
  std::deque<Learned> learned = with_parts(candidates, words);
  std::erase_if(learned, [&](const Learned& value) { return masked_only && !value.origin.masked; });
  mark_words_of_code(learned, code);
  for (Learned& value : learned) {
    const Candidates::Origin& origin = value.origin;
    const bool identity = is_identity(origin.subject);
    if (origin.subject == Subject::code) {
      add({.text = std::move(value.text), .rule = origin.rule, .subject = origin.subject, .whole_word = true});
    } else if (value.ordinary == Ordinary::no || (identity && value.ordinary == Ordinary::word_of_code)) {
      const bool is_short = value.text.size() < shortest_inside_words;
      // The user `mark` is not the collector's phase `Mark`, but SQL puts a whole password in capitals.
      const bool any_case =
          identity ? origin.subject == Subject::host || !is_short : !is_short && !all_are(value.text, is_letter);
      add({std::move(value.text), origin.rule, origin.subject, any_case, identity || is_short,
           value.ordinary != Ordinary::no});
    } else if (!value.is_part) {
      ++exemptions_[{origin.rule, origin.place, value.ordinary}];
      if (origin.masked) masked_only_where_named_.push_back(std::move(value.text));
    }
  }
  index();
}

KnownValues::KnownValues(const std::vector<std::vector<std::string>>& listed, RuleIndex rule)
    : found_(std::make_unique<std::atomic<bool>[]>(listed.size())) {
  DecodedText decoded;
  for (std::uint32_t origin = 0; origin < listed.size(); ++origin) {
    for (const std::string& text : listed[origin]) {
      add({.text = text, .rule = rule, .origin = origin});
      decoded.unescape(text);
      if (decoded.differs() && decoded.text().size() > longest_word)
        add({.text = std::string(decoded.text()), .rule = rule, .origin = origin});
    }
  }
  index();
}

// With the few forms that decoding a text cannot undo, because it cannot tell them from plain text.
void KnownValues::add(Value value) {
  const std::string_view text = value.text;
  std::vector<std::string> forms;
  if (any_is(text, [](char c) { return is_one_of(c, " +'\""); })) {
    forms = {absl::StrReplaceAll(value.text, {{" ", "+"}}), absl::StrReplaceAll(value.text, {{"+", " "}}),
             absl::StrReplaceAll(value.text, {{"'", "''"}}), absl::StrReplaceAll(value.text, {{"\"", "\"\""}})};
  }
  if (!is_ascii(as_bytes(text))) {
    forms.insert(forms.end(), {mapped(text, UTF8PROC_COMPOSE), mapped(text, UTF8PROC_DECOMPOSE)});
    if (value.any_case) {
      forms.push_back(
          mapped(text, UTF8PROC_COMPOSE, [](utf8proc_int32_t code, void*) { return utf8proc_tolower(code); }));
      forms.push_back(
          mapped(text, UTF8PROC_COMPOSE, [](utf8proc_int32_t code, void*) { return utf8proc_toupper(code); }));
    }
  }
  std::erase(forms, value.text);
  std::ranges::sort(forms);
  forms.erase(std::unique(forms.begin(), forms.end()), forms.end());
  for (std::string& form : forms) values_.emplace_back(value).text = std::move(form);

  for (std::size_t offset = 0; offset < 3 && !is_identity(value.subject) && text.size() >= shortest_inside_words;
       ++offset) {
    // The characters at both ends also hold bits of the neighbours.
    std::string encoded = absl::Base64Escape(std::string(offset, ' ') + value.text);
    encoded = Span{(offset * 8 + 5) / 6, (offset + text.size()) * 8 / 6}.of(std::string(encoded));
    const std::string for_urls = absl::StrReplaceAll(encoded, {{"+", "-"}, {"/", "_"}});
    if (for_urls != encoded)
      values_.push_back({.text = for_urls, .rule = value.rule, .in_base64 = true, .origin = value.origin});
    values_.push_back({.text = std::move(encoded), .rule = value.rule, .in_base64 = true, .origin = value.origin});
  }
  values_.push_back(std::move(value));
}

void KnownValues::index() {
  std::vector<LiteralSet::Literal> literals;
  literals.reserve(values_.size());
  absl::flat_hash_set<std::tuple<std::string_view, RuleIndex, Subject, std::uint32_t>> seen;
  for (std::uint32_t index = 0; index < values_.size(); ++index) {
    const Value& value = values_[index];
    if (seen.emplace(value.text, value.rule, value.subject, value.origin).second)
      literals.push_back({value.text, index});
  }
  texts_ = LiteralSet(literals, LiteralSet::Case::ignored);
}

Needs KnownValues::needs() const {
  Needs needs;
  needs.words.reserve(values_.size());
  for (const Value& value : values_) needs.words.push_back(value.text);
  return needs;
}

void KnownValues::find(std::string_view text, Findings& findings, std::vector<LiteralSet::Match>& matches,
                       bool counts) const {
  if (empty()) return;
  matches.clear();
  texts_.find(as_bytes(text), matches);
  Span last_run;
  for (const LiteralSet::Match& match : matches) {
    const Value& value = values_[match.tag];
    Span span{match.begin, match.end};
    if ((!value.any_case && span.of(text) != value.text) || (value.whole_word && !is_whole_word(text, span))) continue;
    if (value.spares_code && is_in_dotted_name(text, span)) continue;
    if (value.in_base64 && (span.begin < last_run.begin || span.end > last_run.end))
      last_run = base64_around(text, span);
    findings.push_back({value.in_base64 ? last_run : span, value.rule, value.subject, Spread::no});
    if (found_ && counts) found_[value.origin].store(true, std::memory_order_relaxed);
  }
}

}  // namespace jfr::filters
