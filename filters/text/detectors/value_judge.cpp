#include "filters/text/detectors/value_judge.hpp"

#include "filters/text/detectors/authorities.hpp"
#include "filters/text/detectors/value_extent.hpp"
#include "filters/text/harmless_words.hpp"
#include "filters/text/value_shapes.hpp"

namespace jfr::filters {
namespace {

// `PWD=/srv/x7` is a folder, and `API_TOKEN=/run/secrets/api` says where the token is. `DB_PWD=/Plum91` is neither.
bool points_elsewhere(const NameVerdict& name, std::string_view value, const Lexicon& words) {
  if (!is_location(value)) return false;
  if (!name.compound && all_are(value.substr(0, 4), [](char c) { return !is_digit(c); }) &&
      !any_is(value, [](char c) { return is_one_of(c, "!#$&*"); }))
    return std::ranges::count_if(value, is_slash) > 1 || is_harmless(value, words);
  return std::ranges::count_if(value, is_slash) > 1 && is_harmless(value, words);
}

bool is_unusual(std::string_view value, const Lexicon& words) {
  if (is_setting(value)) return false;
  if (!any_is(value, is_space) && !is_readable(value) && !contains(value, '(')) return true;
  return !all_runs(
      value, [](char c) { return !is_space(c); },
      [&](std::string_view word) { return word.size() < 6 || is_harmless(word, words); });
}

// `ann:old elm gate`
bool is_user_and_password(std::string_view value) {
  const std::size_t colon = skip(value, 0, is_name_char);
  const std::string_view rest = value.substr(std::min(colon + 1, value.size()));
  return colon > 1 && char_at(value, colon) == ':' && rest.size() >= 6 && !is_one_of(rest[0], " /") &&
         !contains(rest, ':') && !is_setting(rest) && !is_setting(value);
}

}  // namespace

bool ValueJudge::is_secret(const NameVerdict& name, std::string_view value) const {
  if (name.certainty == Certainty::listed) return !value.empty();
  if (is_placeholder(value) || words_.has<WordList::settings>(value)) return false;
  const bool high = name.confidence == Confidence::high;
  if (high && name.certainty == Certainty::named) return true;
  if (words_.has<WordList::choices>(value)) return false;
  const bool generated = value.size() >= 12 && is_opaque(value) && !is_uuid(value);
  switch (name.certainty) {
    case Certainty::named: return !points_elsewhere(name, value, words_);
    case Certainty::qualified:
      if (!high) return is_unusual(value, words_);
      return !is_setting(value) || (value.size() >= 6 && all_are(value, is_digit));
    case Certainty::weak:
      if (scan_.context.is_configuration() && is_user_and_password(value)) return true;
      if (scan_.context.is_configuration() && name.compound) return value.size() >= 6 && is_unusual(value, words_);
      if (scan_.context.is_configuration() && looks_like_a_password(value, words_) && any_is(value, is_digit))
        return true;
      return generated || (name.compound && any_is(value, is_digit) && any_is(value, is_lower) &&
                           any_is(value, is_upper) && looks_like_a_password(value, words_));
    case Certainty::described: return generated && !name.published;
    default: return false;
  }
}

std::size_t ValueJudge::after_scheme(std::size_t at) const {
  const std::size_t end = skip(text_.substr(0, at + 32), at, is_name_char);
  if (!is_blank(char_at(text_, end)) || !words_.has<WordList::schemes>(Span{at, end}.of(text_))) return at;
  return skip(text_, end, is_blank);
}

void ValueJudge::take_whole(const NameVerdict& name, Span value) const {
  value = trimmed(text_, value);
  if (name.certainty == Certainty::none || value.empty()) return;
  if (value.size() > 2 && is_quote(text_[value.begin]) && text_[value.end - 1] == text_[value.begin])
    value = {value.begin + 1, value.end - 1};
  if (is_identity(name.subject))
    take_identity(name, value, name.by_glob ? Spread::with_parts : Spread::unless_ordinary);
  else
    take(name, value);
}

void ValueJudge::take(const NameVerdict& name, Span value) const {
  if (value.empty()) return;
  if (is_identity(name.subject)) return take_identity(name, value, Spread::unless_ordinary);
  NameVerdict verdict = name;
  const std::size_t list_end = name.subject == Subject::secret_list ? take_list(name, value.begin, value.end)
                                                                    : take_login_module(name, value.begin, value.end);
  if (list_end > value.begin || name.subject == Subject::secret_list) {
    // What does not read as a list is judged as a value.
    value = trimmed(text_,
                    {skip(text_.substr(0, value.end), list_end, [](char c) { return is_one_of(c, ";,"); }), value.end});
    verdict.certainty = std::min(name.certainty, Certainty::qualified);
    verdict.confidence = Confidence::medium;
  }
  // A password may well start with such a word.
  const bool has_scheme = name.confidence != Confidence::high || name.authorization;
  if (const std::size_t credentials = after_scheme(value.begin); has_scheme && credentials < value.end)
    value.begin = credentials;
  if (!value.empty() && is_secret(verdict, value.of(text_))) scan_.add(value, name.rule);
}

std::size_t ValueJudge::take_list(const NameVerdict& name, std::size_t at, std::size_t limit) const {
  if (name.certainty < Certainty::named) return at;
  const std::string_view text = text_.substr(0, limit);
  for (std::size_t next = at;;) {
    const Span key{next, skip(text, next, [](char c) { return is_name_char(c) || is_one_of(c, "$[]%"); })};
    if (next > at && !key.empty() && char_at(text, key.end) == ';') {  // `Secure;`
      next = skip(text, key.end + 1, is_blank);
      if (is_harmless(key.of(text), words_)) continue;
      return at;
    }
    if (key.empty() || char_at(text, key.end) != '=' || char_at(text, key.end + 1) == '=') return at;
    const std::size_t begin = key.end + 1;
    const std::size_t quote = quote_size(text, begin);
    const auto in_value = [](char c) { return !is_space(c) && !is_quote(c) && !is_one_of(c, ";,\\]})"); };
    Span value = quote > 0 ? quoted_value(text, begin) : Span{begin, skip(text, begin, in_value)};
    const NameVerdict member = scan_.names.judge(key.of(text));
    if (quote == 0 && after_scheme(begin) < text.size() && after_scheme(begin) > begin)
      value = {after_scheme(begin), skip(text, after_scheme(begin), in_value)};
    const std::string_view content = value.of(text);
    const bool telling = member.certainty >= Certainty::weak && !is_identity(member.subject);
    const bool plain = content.size() < 6 || is_setting(content) ||
                       (content.size() < 16 && is_readable(content) && is_harmless(content, words_));
    const bool attribute =
        is_among(key.of(text), {"path", "domain", "expires", "max-age", "samesite", "version", "priority"});
    if ((telling || !plain) && !attribute && !member.kept && !is_placeholder(content)) scan_.add(value, name.rule);
    at = std::min(value.end + quote, text.size());
    if (!is_one_of(char_at(text, at), ";,")) return at;
    next = skip(text, at + 1, is_blank);
  }
}

// The module, its flag and the options' names tell the recipient how the login was set up. A broker's passwords are
// under names such as `user_admin`, so every value goes but a switch, a location and the user.
std::size_t ValueJudge::take_login_module(const NameVerdict& name, std::size_t at, std::size_t limit) const {
  const std::string_view text = text_.substr(0, limit);
  const Span module{at, skip(text, at, [](char c) { return is_name_char(c) || c == '$'; })};
  const Span flag{skip(text, module.end, is_space), skip(text, skip(text, module.end, is_space), is_letter)};
  if (name.certainty < Certainty::named || module.empty() || flag.empty() || !module.of(text).ends_with("Module") ||
      !is_among(flag.of(text), {"required", "requisite", "sufficient", "optional"}))
    return at;
  for (std::size_t end = flag.end;;) {
    const std::size_t next = skip(text, end, [](char c) { return is_space(c) || c == '\\'; });
    const Span key{next, skip(text, next, [](char c) { return is_name_char(c) || c == stand_in; })};
    const std::size_t sign = skip(text, key.end, is_blank);
    if (key.empty() || char_at(text, sign) != '=') return end;
    const std::size_t begin = skip(text, sign + 1, is_blank);
    const std::size_t quote = quote_size(text, begin);
    const Span value = quote > 0 ? quoted_value(text, begin) : bare_value(text, begin, Lead::semicolon);
    const std::string_view content = value.of(text);
    const bool stays = is_among(key.of(text), {"username", "principal", "servicename"}) || is_placeholder(content) ||
                       words_.has<WordList::settings>(content) || points_elsewhere({.compound = true}, content, words_);
    if (!stays) scan_.add(value, name.rule);
    end = std::min(value.end + quote, text.size());
  }
}

void ValueJudge::take_identity(const NameVerdict& name, Span value, Spread spread) const {
  const std::string_view content = value.of(text_);
  if (is_placeholder(content) || words_.has<WordList::settings, WordList::choices>(content)) return;
  if (name.subject == Subject::host) return take_hosts(name, value, spread);
  if (name.subject == Subject::home) {
    value.end = skip_back(text_, value.end, is_slash, value.size());
    value.begin = skip_back(text_, value.end, [](char c) { return !is_slash(c); }, value.size());
    if (value.size() < 3 || words_.is_common(value.of(text_))) return;
  } else if (is_location(content) || is_email(content, words_) || is_one_of(content[0], "[{") ||
             content.ends_with('%')) {
    return;  // An e-mail address gets the pseudonym that it has everywhere else.
  }
  const bool is_list = all_are(value.of(text_), [](char c) { return is_name_char(c) || c == ',' || c == stand_in; });
  for_each_run(
      value.of(text_), [&](char c) { return c != ',' || !is_list; },
      [&](Span user) {
        scan_.add({value.begin + user.begin, value.begin + user.end}, name.rule, Subject::user, Spread::with_parts);
      });
}

// `db1:5432,db2:5432`. Addresses and URLs are left to the detectors of those.
void ValueJudge::take_hosts(const NameVerdict& name, Span value, Spread spread) const {
  const std::string_view text = text_.substr(0, value.end);
  if (contains(value.of(text), "://")) return;
  for (std::size_t at = value.begin; at < value.end;) {
    at = skip(text, at, [](char c) { return is_one_of(c, "*.[\\"); });
    Span host{at, skip(text, at, [](char c) { return in_host_name(c) || c == stand_in; })};
    const std::size_t end = char_at(text, host.end) == ':'
                                ? skip(text, host.end + 1, [](char c) { return is_digit(c) || c == ':'; })
                                : host.end;
    if (end < value.end && !is_one_of(text[end], ",;|/]\\")) return;
    host.end = skip_back(text, host.end, [](char c) { return c == '.'; }, host.size());
    if (!host.empty() && any_is(host.of(text), is_host_letter)) scan_.add(host, name.rule, Subject::host, spread);
    if (char_at(text, end) == '/') return;
    at = skip(text, end + 1, is_blank);
  }
}

}  // namespace jfr::filters
