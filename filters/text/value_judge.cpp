#include "filters/text/value_judge.hpp"

#include "filters/text/identities.hpp"
#include "filters/text/value_extent.hpp"
#include "filters/text/value_shapes.hpp"

namespace jfr::filters {
namespace {

// Shapes are judged by a value's beginning, so that a huge value costs no more than a long one.
constexpr std::size_t judged_size = 512;

bool is_scheme(std::string_view word) {
  static const WordSet schemes({"basic", "bearer", "digest", "negotiate", "ntlm", "token", "apikey", "api-key", "oauth",
                                "bot", "ssws", "splunk", "dpop", "hawk", "sharedkey", "aws", "aws4-hmac-sha256"});
  return schemes.contains(word);
}

bool is_cookie_attribute(std::string_view name) {
  static const WordSet attributes({"path", "domain", "expires", "max-age", "samesite", "version", "priority"});
  return attributes.contains(name);
}

bool is_slash(char c) { return c == '/' || c == '\\'; }

}  // namespace

NameVerdict NameCache::judge(std::string_view name) {
  constexpr std::size_t longest_name = 256;
  if (name.size() > longest_name) name.remove_prefix(name.size() - longest_name);
  return verdicts_.get(name, [&] { return judge_.judge(name); });
}

bool ValueJudge::is_secret(const NameVerdict& name, std::string_view value) const {
  if (name.certainty == Certainty::listed) return !value.empty();
  if (is_placeholder(value)) return false;
  value = value.substr(0, judged_size);
  const bool high = name.confidence == Confidence::high;
  if (words_.settings.contains(value)) return false;
  const auto is_unreadable = [&] { return !is_setting(value) && !is_readable(value) && !any_is(value, is_space); };
  switch (name.certainty) {
    case Certainty::named: return high || !is_location(value);
    case Certainty::qualified:
      if (!high) return is_unreadable();
      return !is_setting(value) || (value.size() >= 6 && all_are(value, is_digit));
    case Certainty::weak:
      if (configuration_ && name.compound) return value.size() >= 6 && is_unreadable();
      return value.size() >= 12 && is_opaque(value) && !is_uuid(value);
    case Certainty::described: return value.size() >= 12 && is_opaque(value) && !is_uuid(value) && !name.published;
    default: return false;
  }
}

std::size_t ValueJudge::after_scheme(std::size_t at) const {
  const std::size_t end = skip(text_.substr(0, at + 20), at, is_name_char);
  if (!is_blank(char_at(text_, end)) || !is_scheme(Span{at, end}.of(text_))) return at;
  return skip(text_, end, is_blank);
}

void ValueJudge::take_whole(const NameVerdict& name, Span value) {
  value = trimmed(text_, value);
  if (name.certainty == Certainty::none || value.empty()) return;
  if (value.size() > 2 && is_quote(text_[value.begin]) && text_[value.end - 1] == text_[value.begin])
    value = {value.begin + 1, value.end - 1};
  if (is_identity(name.subject))
    take_identity(name, value, name.by_glob ? Spread::even_if_short : Spread::unless_ordinary);
  else
    take(name, value);
}

bool ValueJudge::take(const NameVerdict& name, Span value) {
  if (value.empty()) return false;
  if (is_identity(name.subject)) {
    take_identity(name, value, Spread::unless_ordinary);
    return false;
  }
  NameVerdict verdict = name;
  if (name.subject == Subject::secret_list) {
    if (take_list(name, value.begin, value.end) > value.begin) return true;
    verdict.certainty = std::min(name.certainty, Certainty::qualified);
    verdict.confidence = Confidence::medium;
  }
  if (const std::size_t credentials = after_scheme(value.begin); credentials < value.end) value.begin = credentials;
  if (!is_secret(verdict, value.of(text_))) return false;
  findings_.push_back({.span = value, .rule = name.rule, .by_looks = verdict.certainty < Certainty::named});
  return true;
}

std::size_t ValueJudge::take_list(const NameVerdict& name, std::size_t at, std::size_t limit) {
  if (name.certainty < Certainty::named) return at;
  const std::string_view text = text_.substr(0, limit);
  for (std::size_t next = at;;) {
    const Span key{next, skip(text, next, is_name_char)};
    if (key.empty() || char_at(text, key.end) != '=' || char_at(text, key.end + 1) == '=') return at;
    const std::size_t begin = key.end + 1;
    const std::size_t quote = quote_size(text, begin);
    const auto in_value = [](char c) { return !is_space(c) && !is_quote(c) && !is_one_of(c, ";,\\]})"); };
    const std::size_t credentials = std::min(after_scheme(begin), text.size());
    const Span value = quote > 0 ? quoted_value(text, begin) : Span{credentials, skip(text, credentials, in_value)};
    const std::string_view content = value.of(text);
    const NameVerdict member = names_.judge(key.of(text));
    const bool telling = member.certainty >= Certainty::weak && !is_identity(member.subject);
    const bool plain = content.size() < 8 || is_setting(content) || (is_readable(content) && content.size() < 16);
    if ((telling || !plain) && !is_cookie_attribute(key.of(text)) && !member.kept && !is_placeholder(content))
      findings_.push_back({.span = value, .rule = name.rule, .by_looks = true});
    at = value.end + quote;
    if (!is_one_of(char_at(text, at), ";,")) return at;
    next = skip(text, at + 1, is_blank);
  }
}

void ValueJudge::take_identity(const NameVerdict& name, Span value, Spread spread) {
  const std::string_view content = value.of(text_);
  if (content.size() > judged_size || is_placeholder(content) || words_.settings.contains(content)) return;
  if (name.subject == Subject::host) return take_hosts(name, value, spread);
  if (name.subject == Subject::home) {
    value.end = skip_back(text_, value.end, is_slash, value.size());
    value.begin = skip_back(text_, value.end, [](char c) { return !is_slash(c); }, value.size());
    if (value.empty() || words_.is_common(value.of(text_))) return;
  } else if (is_location(content) || is_email(content) || is_one_of(content[0], "[{") || content.ends_with('%')) {
    return;  // An e-mail address gets the pseudonym that it has everywhere else.
  }
  findings_.push_back({value, name.rule, Subject::user, spread});
}

// `db1:5432,db2:5432`. Addresses and URLs are left to the detectors of those.
void ValueJudge::take_hosts(const NameVerdict& name, Span value, Spread spread) {
  const std::string_view text = text_.substr(0, value.end);
  if (contains(value.of(text), "://")) return;
  for (std::size_t at = value.begin; at < value.end;) {
    if (char_at(text, at) == '*') at += 2;
    Span host{at, skip(text, at, is_name_char)};
    const std::size_t end = char_at(text, host.end) == ':' ? skip(text, host.end + 1, is_digit) : host.end;
    if (end < value.end && !is_one_of(text[end], ",;|/")) return;
    host.end = skip_back(text, host.end, [](char c) { return c == '.'; }, host.size());
    if (!host.empty() && any_is(host.of(text), is_letter) && !is_anonymous_host(host.of(text), words_))
      findings_.push_back({host, name.rule, Subject::host, spread});
    if (char_at(text, end) == '/') return;
    at = skip(text, end + 1, is_blank);
  }
}

}  // namespace jfr::filters
