#include "filters/text/known_values.hpp"

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>

#include "filters/jfrpath/unicode.hpp"
#include "filters/text/escapes.hpp"
#include "filters/text/value_shapes.hpp"

namespace jfr::filters {
namespace {

constexpr std::size_t shortest_secret = 8;
constexpr std::size_t shortest_own_name = 3;
constexpr std::size_t shortest_secret_number = 12;

bool is_whole_word(std::string_view text, const LiteralSet::Match& match) {
  return !is_alnum(char_at(text, match.begin - 1)) && !is_alnum(char_at(text, match.end));
}

Ordinary ordinariness(std::string_view value, Spread spread, const ValueWords& words) {
  if (jfrpath::character_count(value) < (spread == Spread::even_if_short ? shortest_own_name : shortest_secret))
    return Ordinary::too_short;
  if (value.size() < shortest_secret_number && all_are(value, is_digit)) return Ordinary::short_number;
  return words.is_common(value) ? Ordinary::common_word : Ordinary::no;
}

// The same secret as other code may hold it: decoded, without a sentence's full stop, or line by line.
std::vector<std::string> other_forms(std::string_view secret) {
  std::vector<std::string> forms;
  if (std::string pair; secret.size() < 512 && absl::Base64Unescape(for_abseil(secret), &pair) && contains(pair, ":") &&
                        all_are(pair, [](char c) { return c >= ' ' && c <= '~'; }))
    forms.push_back(pair.substr(pair.find(':') + 1));  // HTTP's basic credentials.
  if (all_are(secret, is_alnum)) return forms;
  if (const Unescaped decoded(secret, Escapes::all); decoded.differs()) forms.push_back(decoded.text());
  if (contains(secret, "+")) {
    const std::string spaced = absl::StrReplaceAll(for_abseil(secret), {{"+", " "}});
    const Unescaped decoded(spaced, Escapes::url);
    forms.push_back(decoded.differs() ? decoded.text() : spaced);
  }
  const std::string unescaped = absl::StrReplaceAll(
      for_abseil(secret), {{"\\\\", "\\"}, {"\\\"", "\""}, {"\\/", "/"}, {"\\n", "\n"}, {"''", "'"}, {"&amp;", "&"}});
  if (unescaped != secret) forms.push_back(unescaped);
  if (is_one_of(secret.back(), ".,;:")) forms.emplace_back(secret.substr(0, secret.size() - 1));
  if (!contains(unescaped, "\n")) return forms;
  for (std::size_t at = 0; at < unescaped.size(); at = line_end(unescaped, at) + 1) {
    const std::string_view line = trimmed(unescaped, {at, line_end(unescaped, at)}).of(unescaped);
    if (line.size() >= 16 && is_opaque(line)) forms.emplace_back(line);
  }
  return forms;
}

struct Value {
  std::string_view text;
  Candidates::Origin origin;
  Ordinary ordinary;
};

// `postgres` is in `org/postgresql`. What a machine made is no word, even if it has found its way into a class name.
void mark_words_of_code(std::vector<Value>& values, std::string_view code) {
  std::deque<std::string> spellings;
  std::vector<LiteralSet::Literal> words;
  for (std::uint32_t index = 0; index < values.size(); ++index) {
    const std::string_view text = values[index].text;
    const auto in_code = [](char c) { return is_name_char(c) || is_one_of(c, "/$") || is_non_ascii(c); };
    if (values[index].ordinary != Ordinary::no || text.size() > 256 || !all_are(text, in_code)) continue;
    if (!is_identity(values[index].origin.subject) && text.size() >= 12 && is_opaque(text)) continue;
    words.push_back({text, index});
    if (contains(text, "."))
      words.push_back({spellings.emplace_back(absl::StrReplaceAll(for_abseil(text), {{".", "/"}})), index});
  }
  std::vector<LiteralSet::Match> matches;
  LiteralSet(words, LiteralSet::Case::ignored).find(code, matches);
  for (const LiteralSet::Match& match : matches) {
    Value& value = values[match.tag];
    if (!is_identity(value.origin.subject) || is_whole_word(code, match)) value.ordinary = Ordinary::word_of_code;
  }
}

}  // namespace

void Candidates::add(std::string_view value, Origin origin) {
  if (const auto known = index_.find({value, origin.subject}); known != index_.end()) {
    known->second->origin.spread = std::max(known->second->origin.spread, origin.spread);
    return;
  }
  Entry& entry = entries_.emplace_back(Entry{std::string(value), origin});
  index_.try_emplace({entry.value, origin.subject}, &entry);
  memory_ += value.size() + 2 * sizeof(Entry);
}

void Candidates::add(const Candidates& later) {
  for (const Entry& entry : later.entries_) add(entry.value, entry.origin);
}

std::vector<LiteralSet::Literal> Candidates::literals() const {
  std::vector<LiteralSet::Literal> all;
  all.reserve(entries_.size());
  for (const Entry& entry : entries_) all.push_back({entry.value, entry.origin.rule});
  return all;
}

KnownValues::KnownValues(const Candidates& candidates, std::string_view code, const ValueWords& words) {
  std::vector<Value> values;
  values.reserve(candidates.entries_.size());
  for (const auto& [text, origin] : candidates.entries_)
    values.push_back({text, origin, ordinariness(text, origin.spread, words)});
  std::deque<std::string> forms;
  for (const auto& [text, origin] : candidates.entries_) {
    const auto add = [&, origin = origin](std::string form) {
      if (ordinariness(form, origin.spread, words) == Ordinary::no)
        values.push_back({forms.emplace_back(std::move(form)), origin, Ordinary::no});
    };
    if (origin.subject == Subject::secret)
      for (std::string& form : other_forms(text)) add(std::move(form));
    // The machine `web-3.example.com` also goes by `web-3`.
    if (origin.subject == Subject::host && origin.spread == Spread::even_if_short && contains(text, "."))
      add(text.substr(0, text.find('.')));
  }
  mark_words_of_code(values, code);

  std::vector<LiteralSet::Literal> secrets;
  std::vector<LiteralSet::Literal> identities;
  for (std::size_t index = 0; index < values.size(); ++index) {
    const auto& [text, origin, ordinary] = values[index];
    if (ordinary != Ordinary::no) {
      if (index < candidates.entries_.size()) ++exemptions_[{origin.rule, origin.place, ordinary}];
    } else if (is_identity(origin.subject)) {
      identities.push_back({text, static_cast<std::uint32_t>(identity_entries_.size())});
      ascii_identities_ &= !any_is(text, [](char c) { return is_non_ascii(c) || c == '\0'; });
      identity_entries_.push_back({std::string(text), origin});
    } else {
      secrets.push_back({text, origin.rule});
    }
  }
  secrets_ = SecretSet(std::move(secrets));
  identities_ = LiteralSet(identities, LiteralSet::Case::ignored);
}

void KnownValues::mark(Bytes stored, Marks& marks) const {
  secrets_.find_stored(stored, marks);
  identities_.find(stored, marks);
  if (!ascii_identities_) marks.push_back({0, stored.size(), 0});
}

void KnownValues::find_identities(std::string_view text, Findings& findings,
                                  std::vector<LiteralSet::Match>& matches) const {
  if (identities_.empty()) return;
  const auto find = [&](std::string_view searched) {
    matches.clear();
    identities_.find(searched, matches);
    for (const LiteralSet::Match& match : matches) {
      const auto& [name, origin] = identity_entries_[match.tag];
      const Span span{match.begin, match.end};
      // The user `mark` is not the collector's phase `Mark`.
      const bool other_case = origin.subject == Subject::user && name.size() < 6 && span.of(searched) != name;
      if (is_whole_word(searched, match) && !other_case) findings.push_back({span, origin.rule, origin.subject});
    }
  };
  find(text);
  find_in_decoded(text, Escapes::url, findings, find);
}

}  // namespace jfr::filters
