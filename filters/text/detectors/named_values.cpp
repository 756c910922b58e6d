// Reads the name around a telling word and the value after it, in whichever syntax joins them: `k=v`, flags, headers,
// JSON, XML, YAML, SQL or a sentence. A value under a secret name goes unless its syntax shows that it is none.

#include "filters/text/detectors/authorities.hpp"
#include "filters/text/detectors/value_judge.hpp"
#include "filters/text/harmless_words.hpp"
#include "filters/text/value_shapes.hpp"

namespace jfr::filters {
namespace {

std::size_t assignment_size(std::string_view text, std::size_t at) {
  for (const std::string_view sign : {"=>", ":=", "->"})
    if (has_at(text, at, sign)) return 2;
  if (has_at(text, at, "::") || has_at(text, at, "== ") || has_at(text, at, "://")) return 0;
  return is_one_of(char_at(text, at), "=:") ? 1 : 0;
}

Span without_full_stop(std::string_view text, Span word) {
  return {word.begin, skip_back(text, word.end, [](char c) { return is_one_of(c, ".:!?,"); }, word.size())};
}

std::string_view word_before(std::string_view text, std::size_t at) {
  const std::size_t end = skip_back(text, at, [](char c) { return is_space(c) || c == '('; });
  return Span{skip_back(text, end, is_letter), end}.of(text);
}

bool is_sql_name(std::string_view name) {
  return is_letter(char_at(name, 0)) && all_are(name, [](char c) { return is_alnum(c) || c == '_'; }) &&
         is_identifier(name);
}

// `io.jsonwebtoken:jjwt-api:jar:0.11.2` around `at`.
bool is_in_maven_coordinate(std::string_view text, std::size_t at) {
  const auto in_coordinate = [](char c) { return is_name_char(c) || c == ':'; };
  const std::string_view word =
      Span{skip_back(text, at, in_coordinate), skip(text.substr(0, at + 256), at, in_coordinate)}.of(text);
  std::size_t parts = 0;
  bool has_version = false;
  const bool plain = all_runs(word, is_name_char, [&](std::string_view part) {
    const bool version = ++parts > 2 && is_digit(part[0]) && char_at(part, skip(part, 0, is_digit)) == '.';
    has_version |= version;
    return version || (!any_is(part, is_upper) && is_identifier(part));
  });
  return plain && has_version;
}

// `PERMISSION_DENIED`
bool is_status_constant(std::string_view word) {
  return contains(word, '_') && all_are(word, [](char c) { return is_upper(c) || c == '_'; }) && is_readable(word);
}

// `etl_user`, `WS_SYNC7`
bool reads_as_an_account(std::string_view word) {
  if (!all_are(word, is_name_char)) return false;
  if (any_is(word, is_lower)) return any_is(word, is_digit) || contains(word, '_');
  return is_letter(word[0]) && any_is(word, is_digit) && !is_error_code(word);
}

bool is_password(const NameVerdict& name) {
  return name.subject == Subject::secret && name.confidence == Confidence::high && name.certainty >= Certainty::named;
}

class PairReader {
 public:
  explicit PairReader(const Scan& scan)
      : scan_(scan), text_(scan.text), words_(scan.words), values_(scan), budget_(scan.text) {}

  void read(const LiteralSet& telling_words) {
    values_.take_whole(scan_.context.name, {0, text_.size()});
    if (scan_.context.reading == Reading::command_line) read_jvm_properties();
    std::vector<LiteralSet::Match> matches;
    telling_words.find(as_bytes(text_), matches);
    std::ranges::sort(matches, {}, &LiteralSet::Match::begin);
    const std::size_t earlier = scan_.findings.size();
    for (const LiteralSet::Match& match : matches)
      if (match.begin >= names_end_ && !budget_.is_spent()) read_name_at(match.begin);
    if (has_sure_name_) find_in_members(scan_, budget_);
    if (!budget_.is_spent()) return;
    scan_.findings.resize(earlier);
    const Subject subject = is_identity(strongest_.subject) ? Subject::user : Subject::secret;
    scan_.add({has_sure_name_ ? 0 : matches.front().begin, text_.size()}, strongest_.rule, subject, Spread::no);
  }

 private:
  struct Name {
    Span span;
    NameVerdict verdict;
    Lead lead;
    bool quoted;
  };

  // The JVM joins its options with spaces, so a property's value runs to the next option.
  void read_jvm_properties() {
    if (!text_.starts_with('-')) return;
    for (std::size_t at = 0; at < text_.size();) {
      const std::size_t end = std::min(text_.find(" -", at), text_.size());
      const Span name{at, skip(text_, at, is_name_char)};
      if (has_at(text_, at, "-D") && char_at(text_, name.end) == '=') {
        const NameVerdict verdict = scan_.names.judge(name.of(text_));
        if (verdict.certainty >= Certainty::named) values_.take_whole(verdict, {name.end + 1, end});
      }
      at = end + 1;
    }
  }

  void read_name_at(std::size_t position) {
    const auto in_name = [](char c) { return is_name_char(c) || is_non_ascii(c) || c == stand_in; };
    Span span{skip_back(text_, position, is_name_char), skip(text_, position, in_name)};
    names_end_ = std::max(span.end, position + 1);
    if (span.empty()) return;
    if (text_[span.end - 1] == '-' && char_at(text_, span.end) == '>') --span.end;
    if (span.empty() || !is_one_of(char_at(text_, span.end), "=: \t\"'\\>]}<,()`&-\r\n[") || text_[span.end - 1] == '.')
      return;

    const Name name = name_in(span);
    if (name.verdict.certainty == Certainty::none) return;
    has_sure_name_ |= name.verdict.certainty >= Certainty::named;
    if (strongest_.certainty == Certainty::none || is_identity(strongest_.subject)) strongest_ = name.verdict;
    if (read_element(name)) return;
    std::size_t after = name.span.end + (name.quoted ? quote_size(text_, name.span.end) : 0);
    if (char_at(text_, after) == '[' && is_digit(char_at(text_, after + 1))) after = skip(text_, after + 1, is_digit);
    if (char_at(text_, after) == ']') ++after;
    const std::size_t sign = skip(text_, after, is_blank);
    if (const std::size_t size = assignment_size(text_, sign))
      read_assignment(name, sign + size, size == 1 && text_[sign] == ':', sign > after);
    else if (read_value_attribute(name, after))
      return;
    else if (name.lead == Lead::flag || is_keyword_argument(name))
      read_flag(name, after);
    else
      read_sentence(name, after);
  }

  // `user_pw abc`, an option without a dash.
  bool is_keyword_argument(const Name& name) const {
    return scan_.context.reading == Reading::command_line && name.lead == Lead::prose && name.verdict.compound &&
           name.verdict.certainty >= Certainty::named && name.verdict.subject == Subject::secret &&
           contains(name.span.of(text_), '_') && char_at(text_, name.span.end) == ' ';
  }

  Name name_in(Span span) {
    NameVerdict verdict = scan_.names.judge(span.of(text_));
    // `API key`, `User name`: the word before, or the one after, may belong to the name.
    if (verdict.certainty <= Certainty::weak && !verdict.kept && !verdict.compound &&
        char_at(text_, span.begin - 1) == ' ')
      join({skip_back(text_, span.begin - 1, is_letter), span.end}, span, verdict);
    if (!verdict.kept && char_at(text_, span.end) == ' ' && is_letter(char_at(text_, span.end + 1))) {
      const Span next{span.end + 1, skip(text_.substr(0, span.end + 12), span.end + 1, is_letter)};
      if (is_among(next.of(text_), {"name", "id", "key", "value", "number", "phrase", "code"}) &&
          !is_name_char(char_at(text_, next.end)))
        join({span.begin, next.end}, span, verdict);
    }
    const bool quoted = quote_size(text_, span.end) > 0 &&
                        (is_quote(char_at(text_, span.begin - 1)) || has_before(text_, span.begin, "&quot;"));
    return {span, verdict, lead_before(text_, span.begin), quoted};
  }

  void join(Span two_words, Span& span, NameVerdict& verdict) const {
    NameVerdict joined = scan_.names.judge(two_words.of(text_));
    joined.compound = false;
    const bool grows_left = two_words.begin < span.begin;
    if (joined.certainty == Certainty::named) span = two_words;
    if (joined.certainty == Certainty::named || (grows_left && joined.certainty == Certainty::none)) verdict = joined;
  }

  // `<password>abc</password>`, `<wsse:Password Type="text">abc<`, `<entry key="password">abc</entry>`
  bool read_element(const Name& name) {
    std::size_t start = name.span.begin;
    if (char_at(text_, start - 1) == ':') start = skip_back(text_, start - 1, is_name_char);
    const bool tag = char_at(text_, start - 1) == '<';
    const bool last_attribute = name.quoted && char_at(text_, name.span.end + 1) == '>';
    if (!tag && !last_attribute) return false;
    const std::size_t close = find(">", name.span.end);
    if (close == text_.size()) return false;
    if (text_[close - 1] == '/') return read_value_attribute(name, name.span.end);
    std::size_t begin = skip(text_, close + 1, is_space);
    if (has_at(text_, begin, "<value>")) begin += 7;
    const bool literal = has_at(text_, begin, "<![CDATA[");
    if (literal) begin += 9;
    // Without a closing tag this is a usage line's `<password>`, unless the text was cut short in the value.
    const std::size_t end = find(literal ? "]]>" : "</", begin);
    const bool has_children = char_at(text_, begin) == '<' && !literal;
    const bool cut_short = begin == close + 1 && is_word_char(char_at(text_, begin));
    const bool is_closed = end < text_.size() && !literal && find("<", begin) == end;
    if (!has_children && (literal || cut_short || is_closed))
      take(name.verdict, trimmed(text_, {begin, literal || is_closed ? end : std::min(end, line_end(text_, begin))}));
    return true;
  }

  // The name is itself a value, and `value` follows: `<name>password</name><value>`, or YAML's `name:` and `value:`.
  bool read_value_attribute(const Name& name, std::size_t at) {
    if (has_at(text_, at, "</")) at = skip(text_, at + 2, is_name_char) + 1;
    at = skip(text_, at, [](char c) { return is_space(c) || is_one_of(c, ",<\"'\\"); });
    if (!has_word_at(text_, at, "value")) return false;
    at += 5;
    if (char_at(text_, at) == '>') {
      take(name.verdict, trimmed(text_, {at + 1, find("</", at)}));
      return true;
    }
    at = skip(text_, at + quote_size(text_, at), is_blank);
    if (assignment_size(text_, at) != 1) return false;
    take(name.verdict, value_at(skip(text_, at + 1, is_blank), Lead::other));
    return true;
  }

  void read_assignment(const Name& name, std::size_t sign_end, bool colon, bool blank_before) {
    const NameVerdict& verdict = name.verdict;
    std::size_t at = name.quoted ? skip(text_, sign_end, is_space) : skip(text_, sign_end, is_blank);
    const bool blank_after = at > sign_end;
    // After `password= `, the next word may be another argument.
    if (blank_after && !colon && !blank_before && (char_at(text_, at) == '-' || starts_pair(text_, at))) return;
    if (blank_before && (has_at(text_, at, "N'") || has_at(text_, at, "E'"))) ++at;  // SQL's kinds of literal.
    const bool quoted = quote_size(text_, at) > 0;
    if (const Span block = colon ? block_value(text_, at) : Span{}; !block.empty()) return take(verdict, block);
    if (char_at(text_, at) == '[') return read_array(name, at);
    // Its members have names of their own.
    if (char_at(text_, at) == '{' && (name.quoted || starts_pair(text_, at + 1))) return;
    if (quoted) {
      const bool in_sentence = name.lead == Lead::prose && !verdict.compound && colon;
      return in_sentence ? read_doubtful(name, at, true) : take(verdict, value_at(at, name.lead));
    }
    const std::size_t list_end = verdict.subject == Subject::secret_list
                                     ? values_.take_list(verdict, at, text_.size())
                                     : values_.take_login_module(verdict, at, text_.size());
    if (!budget_.spend({at, list_end}).empty()) return;
    read_unquoted(name, at, colon, blank_before, blank_after);
  }

  void read_unquoted(const Name& name, std::size_t at, bool colon, bool blank_before, bool blank_after) {
    const NameVerdict& verdict = name.verdict;
    // keytool's `-storepass:env NAME` says where the password is.
    if (colon && name.lead == Lead::flag && (has_at(text_, at, "env ") || has_at(text_, at, "file "))) return;
    // `Invalid token: expired` is a sentence, and `auth:8080` an address.
    const bool sentence = name.lead == Lead::prose && !verdict.compound && colon;
    const bool address = colon && !name.quoted && !blank_after && (!verdict.compound || is_digit(char_at(text_, at)));
    const bool has_port = address && !port_at(text_, at - 1).empty() && !is_password(verdict) && !verdict.numbers;
    if (has_port || (colon && !blank_after && is_in_maven_coordinate(text_, at))) return;
    const bool has_scheme = values_.after_scheme(at) > at || (verdict.authorization && verdict.compound);
    if ((sentence || address) && verdict.certainty != Certainty::listed && !has_scheme)
      return read_doubtful(name, at, sentence || (!is_identity(verdict.subject) && !is_digit(char_at(text_, at))));
    const bool may_be_prose =
        (!name.quoted || text_[name.span.end] == '\'') && (colon || (blank_after && !blank_before));
    if (!may_be_prose || !is_sentence(at, is_password(verdict) ? 3 : 1)) read_bare(name, at);
  }

  // Whether `needed` of the next three words are those of error messages, or all of them if there are fewer.
  bool is_sentence(std::size_t at, int needed) const {
    int words = 0;
    int usual = 0;
    for (; words < 3 && !is_line_end(char_at(text_, at)); ++words) {
      const Span word{at, word_end(text_.substr(0, at + 64), at)};
      const std::string_view core = without_full_stop(text_, word).of(text_);
      const bool is_usual =
          words_.is_prose(core) || (words > 0 && (words_.is_common(core) || is_quantity(core) ||
                                                  is_one_of(text_[at], "[('\"") || text_[at] == stand_in));
      if (needed == 1) return is_usual;
      usual += is_usual ? 1 : 0;
      at = core.size() < word.size() || has_at(text_, word.end - 1, ";") ? text_.size()
                                                                         : skip(text_, word.end, is_blank);
    }
    // `password: access` alone is a setting.
    return usual >= std::min(needed, needed == 3 ? std::max(words, 2) : words);
  }

  // SQL's `:password`, `u.reset_token` and `crypt(`, and Java's `other.password` and `getPassword()`.
  bool is_expression(const Name& name, std::string_view value) const {
    const std::size_t dot = value.rfind('.');
    const std::size_t call = value.find('(');
    const std::string_view own = name.span.of(text_).substr(name.span.of(text_).rfind('.') + 1);
    if (dot != npos && is_sql_name(value.substr(0, dot)) && lowered(value.substr(dot + 1)) == lowered(own)) return true;
    if (call != npos && call > 2 && is_sql_name(value.substr(0, call)) &&
        (value.substr(call) == "()" || has_at(value, call, "(?")))
      return true;
    const bool in_sql =
        is_among(word_before(text_, name.span.begin), {"on", "where", "and", "or", "set", "when", "having"}) ||
        (name.lead == Lead::list &&
         is_among(Span{0, skip(text_, 0, is_letter)}.of(text_), {"update", "insert", "merge"}));
    if (!in_sql) return false;
    if (is_one_of(char_at(value, 0), ":@")) return is_sql_name(value.substr(1));
    if (call != npos) return is_sql_name(value.substr(0, call));
    return dot != npos && is_sql_name(value.substr(0, dot)) && is_sql_name(value.substr(dot + 1));
  }

  void read_bare(const Name& name, std::size_t at) {
    const NameVerdict& verdict = name.verdict;
    const std::size_t begin = values_.after_scheme(at);
    const Span first = value_at(begin, name.lead);
    if (first.empty()) return;
    const std::string_view word = first.of(text_);
    const bool small_number =
        name.quoted && all_are(word, is_digit) && word.size() < 4 && !is_password(verdict) && !verdict.numbers;
    if (is_expression(name, word) || small_number || (begin > at && is_sentence(begin, 1))) return;
    if (begin > at && starts_pair(text_, begin) && !word.ends_with('='))
      return take(verdict, {begin, line_end(text_, begin)});  // Digest's list of parameters.
    // A servlet's `;jsessionid=abc?item=5`.
    if (const std::size_t query = word.find('?'); query < word.size() && is_among(name.span.of(text_), {"jsessionid"}))
      return take(verdict, {begin, begin + query});
    take(verdict, {begin > at ? at : first.begin, first.end});
    if (verdict.certainty >= Certainty::named && begin == at && word.back() != stand_in &&
        is_blank(char_at(text_, first.end)))
      read_further_words(name, first);
  }

  // A passphrase, a person's name, or the credential after a scheme that we do not know.
  void read_further_words(const Name& name, Span first) {
    const NameVerdict& verdict = name.verdict;
    const std::string_view word = first.of(text_);
    const Span second = value_at(skip(text_, first.end, is_blank), name.lead);
    if (second.empty() || words_.is_prose(without_full_stop(text_, second).of(text_))) return;
    if (is_identity(verdict.subject)) {
      const bool is_person =
          verdict.subject == Subject::user && (is_upper(word[0]) || is_digit(word[0])) && is_upper(text_[second.begin]);
      // A phone number's groups.
      const auto in_number = [](char c) { return is_digit(c) || is_one_of(c, " ()+-"); };
      if (verdict.subject == Subject::user && all_are(word, in_number) && is_digit(text_[second.begin]))
        return take(verdict, {first.begin, core_of(text_, {first.end, skip(text_, first.end, in_number)}).end});
      return is_person ? take(verdict, spaced_value(text_, first, name.lead)) : void();
    }
    if (!values_.is_secret(verdict, word) && !verdict.authorization) return;
    const bool is_argument =
        text_[second.begin] == '-' || (starts_pair(text_, second.begin) && !second.of(text_).ends_with('='));
    const bool harmless = is_argument || is_harmless(second.of(text_), words_);
    if (verdict.authorization && !harmless) scan_.add(second, verdict.rule);
    take_unquoted_passphrase(verdict, first);
    // The main class follows a JVM's own options.
    const Span phrase = name.lead == Lead::flag && is_password(verdict) ? spaced_argument(text_, first) : Span{};
    const std::string_view rest = phrase.empty() ? "" : Span{second.begin, phrase.end}.of(text_);
    if (!has_at(text_, name.span.begin, "-D") || (contains(rest, ' ') && !any_is(rest, is_upper)))
      take(verdict, phrase);
    if (!harmless ||
        (!is_opaque(word) && (name.lead != Lead::line || is_password(verdict) || all_are(word, is_letter))))
      take(verdict, spaced_value(text_, first, name.lead));
  }

  void take_unquoted_passphrase(const NameVerdict& name, Span first_word) {
    if (is_password(name) && scan_.context.reading == Reading::command_line && !first_word.empty())
      take(name, unknown_words(text_, first_word, words_));
  }

  // `--password abc`, and the same in a printed list: `[--password, abc]`.
  void read_flag(const Name& name, std::size_t at) {
    if (char_at(text_, at) == ',') ++at;
    const std::size_t begin = skip(text_, at, is_blank);
    if ((begin == at && !name.quoted) || has_at(text_, name.span.begin, "-D") ||
        is_alnum(char_at(text_, name.span.begin - 1)))
      return;
    const Span value = value_at(values_.after_scheme(begin), Lead::flag);
    const bool is_syntax = is_one_of(char_at(text_, value.begin), "-|<>&") && is_harmless(value.of(text_), words_);
    if (is_syntax || (is_sentence(begin, 1) && !scan_.context.is_configuration())) return;
    take(name.verdict, value);
    take_unquoted_passphrase(name.verdict, value);
    // One plain word after it is more likely a subcommand or a file than the end of a passphrase.
    const Span phrase = is_password(name.verdict) && !value.empty() && text_[value.begin] != stand_in
                            ? spaced_argument(text_, value)
                            : Span{};
    if (!phrase.empty() && !all_are(trimmed(text_, {value.end, phrase.end}).of(text_), is_lower))
      take(name.verdict, phrase);
  }

  // `with password 'abc'`, `setPassword("abc")`, `the token is abc123XYZ`, `User name [ann]`
  void read_sentence(const Name& name, std::size_t at) {
    const bool call = is_one_of(char_at(text_, at), "(,");
    std::size_t begin = skip(text_, at + (call ? 1 : 0), is_blank);
    if (begin == at || name.verdict.certainty < Certainty::named) return;
    if (call && quote_size(text_, begin) == 0) return;
    // `-Dgrant=client_credentials -Xmx2g` has no name before the second option.
    if (char_at(text_, name.span.begin - 1) == '=' && char_at(text_, begin) == '-') return;
    // A folder's name, such as `/Applications/1Password 7.app`.
    if (is_digit(text_[name.span.begin]) || is_slash(char_at(text_, name.span.begin - 1))) return;
    for (const std::string_view verb : {"is ", "was ", "to ", "is: "})
      if (has_at(text_, begin, verb)) begin += verb.size();
    // `user.password  [in template "a.ftl"]`
    const Span first_word{begin + 1, skip(text_, begin + 1, is_lower)};
    if (char_at(text_, begin) == '[' && char_at(text_, first_word.end) == ' ' && words_.is_prose(first_word.of(text_)))
      return;
    if (char_at(text_, begin) == '[' && (is_password(name.verdict) || is_identity(name.verdict.subject)))
      return take(name.verdict, {begin + 1, find("]", begin)});
    read_doubtful(name, begin, quote_size(text_, begin) > 0 && !name.quoted);
  }

  // Takes a value that may just as well be the next word of a sentence. `announced` says that a colon or quotes set it
  // apart.
  void read_doubtful(const Name& name, std::size_t at, bool announced) {
    const NameVerdict& verdict = name.verdict;
    const bool quoted = quote_size(text_, at) > 0;
    const Span whole = value_at(at, name.lead);
    const Span value = quoted ? whole : without_full_stop(text_, whole);
    if (value.empty() || text_[value.begin] == stand_in) return;
    const std::string_view word = value.of(text_);
    if (!quoted && (is_expression(name, word) || is_status_constant(word))) return;
    if (is_identity(verdict.subject)) {
      const bool unusual = reads_as_an_account(word);
      if ((announced || unusual) && (quoted || (!words_.is_common(word) && (unusual || !is_sentence(at, 2)))))
        take(verdict, value);
    } else if (!is_password(verdict)) {
      const bool unusual =
          verdict.certainty >= Certainty::named && any_is(word, is_digit) && looks_like_a_password(word, words_);
      if (unusual || (is_opaque(word) && word.size() >= 10) || (verdict.numbers && is_digit(word[0])))
        take(verdict, value);
    } else if (quoted ? announced : !is_setting(word) && is_password_like(word) && !words_.is_common(word)) {
      take(verdict, {whole.begin, whole.end - (!quoted && text_[whole.end - 1] == '.' ? 1 : 0)});
    } else if (announced && !is_sentence(at, 2) && !is_class_name(word) && !is_location(word) &&
               !is_host_and_port(word)) {
      take(verdict, spaced_value(text_, whole, Lead::line));
    }
  }

  static bool is_host_and_port(std::string_view word) {
    const std::size_t colon = word.rfind(':');
    return colon != npos && contains(word.substr(0, colon), '.') && all_are(word.substr(colon + 1), is_digit);
  }

  // `"tokens": ["a", "b"]`, `Authorization=[Bearer abc]`
  void read_array(const Name& name, std::size_t at) {
    std::size_t element = skip(text_, at + 1, is_space);
    if (quote_size(text_, element) == 0) {
      if (char_at(text_, element) == '{') return;
      const std::size_t close = find("]", at);
      const bool is_list = close < text_.size() && !is_word_char(char_at(text_, close + 1));
      if (is_list && words_.has<WordList::settings>(Span{at, close + 1}.of(text_))) return;
      return take(name.verdict, is_list ? Span{element, close} : value_at(at, name.lead));
    }
    while (const std::size_t quote = quote_size(text_, element)) {
      const Span value = value_at(element, Lead::list);
      take(name.verdict, value);
      element = skip(text_, value.end + quote, [](char c) { return is_space(c) || c == ','; });
      if (char_at(text_, value.end + quote) != ',') break;
    }
  }

  // The text's end if it is not there.
  std::size_t find(std::string_view part, std::size_t at) {
    return budget_.spend({at, std::min(text_.find(part, at), text_.size())}).end;
  }

  Span value_at(std::size_t at, Lead lead) {
    if (at >= text_.size()) return {text_.size(), text_.size()};
    return budget_.spend(quote_size(text_, at) > 0 ? quoted_value(text_, at) : bare_value(text_, at, lead));
  }

  void take(const NameVerdict& verdict, Span value) { values_.take(verdict, budget_.spend(value)); }

  const Scan& scan_;
  std::string_view text_;
  const Lexicon& words_;
  ValueJudge values_;
  ReadingBudget budget_;
  std::size_t names_end_ = 0;
  bool has_sure_name_ = false;
  NameVerdict strongest_;  // The first secret name, or else the last name.
};

}  // namespace

Detector named_values(const NameJudge& judge) {
  return {{.words = judge.telling_words()},
          [&judge](const Scan& scan) { PairReader(scan).read(judge.telling_set()); },
          true};
}

}  // namespace jfr::filters
