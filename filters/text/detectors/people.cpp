#include "filters/text/detector.hpp"
#include "filters/text/detectors/authorities.hpp"

namespace jfr::filters {
namespace {

// `Ann Lee <ann@example.com>` and `"Lee, Ann" <ann@example.com>`
Span name_before(const Scan& scan, std::size_t mailbox) {
  const std::string_view text = scan.text;
  if (!has_before(text, mailbox, " <")) return {};
  const std::size_t end = mailbox - 2;
  if (char_at(text, end - 1) == '"') {
    const std::size_t begin = skip_back(text, end - 1, [](char c) { return c != '"' && !is_line_end(c); }, 80);
    return char_at(text, begin - 1) == '"' && !contains(Span{begin, end}.of(text), '<') ? Span{begin, end - 1} : Span{};
  }
  Span name{end, end};
  for (std::size_t word_end = end, words = 0; words < 4; word_end = name.begin - 1, ++words) {
    const Span word{
        skip_back(text, word_end, [](char c) { return is_letter(c) || is_non_ascii(c) || is_one_of(c, "-.'"); }),
        word_end};
    const char first = char_at(text, word.begin);
    if (word.empty() || !(is_upper(first) || is_non_ascii(first)) || scan.words.is_common(word.of(text))) break;
    name.begin = word.begin;
    if (char_at(text, word.begin - 1) != ' ') break;
  }
  return any_is(name.of(text), is_lower) ? name : Span{};
}

void find_emails(const Scan& scan, RuleIndex rule) {
  const std::string_view text = scan.text;
  for (std::size_t sign = text.find('@'); sign != npos; sign = text.find('@', sign + 1)) {
    const Span domain = email_domain(text, sign, scan.words);
    // SSH's algorithms have such names: `aes128-gcm@openssh.com`.
    if (domain.empty() || is_among(domain.of(text), {"openssh.com", "libssh.org"})) continue;
    const auto in_user = [](char c) { return in_mailbox(c) || c == '\''; };
    const std::size_t end = skip_back(text, sign, [](char c) { return c == '@'; }, 1);  // A typo that errors quote.
    const std::size_t begin =
        skip(text, skip_back(text, end, in_user, SIZE_MAX), [](char c) { return is_one_of(c, ".-+'"); });
    if (begin >= end && char_at(text, end - 1) != stand_in) continue;
    scan.add({begin, end}, rule, Subject::user);
    scan.add(domain, rule, Subject::host);
    scan.add(name_before(scan, begin), rule, Subject::user, Spread::with_parts);
  }
}

// The user in `/home/NAME`, `/Users/NAME` and `C:\Users\NAME`, where `folder` is `home` or `Users`.
void read_home_folder(const Scan& scan, Span folder, RuleIndex rule) {
  const std::string_view text = scan.text;
  const std::size_t path = skip_back(text, folder.begin, is_slash);
  const std::size_t begin = skip(text, folder.end, is_slash);
  const bool is_relative = folder.of(text) == "home" && is_one_of(char_at(text, folder.begin - 1), "=\0") &&
                           is_slash(char_at(text, skip(text, begin, is_name_char)));
  if ((path == folder.begin && !is_relative) || begin == folder.end) return;
  const bool on_drive =
      char_at(text, path - 1) == ':' && is_letter(char_at(text, path - 2)) && !is_letter(char_at(text, path - 3));
  const bool windows_users = on_drive && to_lower(text[folder.begin]) == 'u';
  // A server's `/data/users/ann` too, but not its `/api/users/search`.
  const std::string_view next = Span{begin, skip(text, begin, is_lower)}.of(text);
  const bool is_account = folder.of(text) == "users" && next.size() > 2 && !scan.words.knows(next);
  if (folder.of(text) != "home" && folder.of(text) != "Users" && !windows_users && !is_account) return;
  // A web site's `/home/news` is a page.
  if (is_in_web_address(text, path)) return;

  const auto in_user = [](char c) { return is_name_char(c) || is_non_ascii(c) || is_one_of(c, "~$@"); };
  Span user{begin, skip(text, begin, in_user)};
  const std::size_t spaced = skip(text.substr(0, begin + 80), begin, [&](char c) { return in_user(c) || c == ' '; });
  if (on_drive && is_slash(char_at(text, spaced))) user.end = std::max(user.end, spaced);
  user.end = skip_back(text, user.end, [](char c) { return c == '.'; }, user.size());
  const std::string_view name = user.of(text);
  if (!is_among(name, {"shared", "public", "default"}) && !is_email(name, scan.words))
    scan.add(user, rule, Subject::user, Spread::with_parts);
}

// One of these shows that a text holds a certificate's or a directory's name. The others are common enough alone.
constexpr std::array<std::string_view, 6> sure_attributes{
    "cn=", "ou=", "dc=", "serialnumber=", "emailaddress=", ", c="};

bool is_attribute(std::string_view key) {
  const bool is_object_id = key.starts_with("OID.") || (is_digit(key[0]) && std::ranges::count(key, '.') >= 3);
  return is_object_id ||
         is_among(key, {"cn",           "ou",           "o",  "l",          "st",        "s",        "street", "dc",
                        "uid",          "sn",           "gn", "surname",    "givenname", "initials", "t",      "title",
                        "serialnumber", "emailaddress", "e",  "postalcode", "dnq",       "pseudonym"});
}

// Reads `CN=Ann Lee, O="Acme, Inc.", C=GB` or `/O=Acme/CN=db` from an attribute's `=` on, and returns where it ends.
std::size_t read_attribute(const Scan& scan, std::size_t sign, bool slashed, RuleIndex rule) {
  const std::string_view text = scan.text;
  const bool quoted = char_at(text, sign + 1) == '"';
  Span value{sign + (quoted ? 2 : 1), sign + (quoted ? 2 : 1)};
  for (int brackets = 0; value.end < text.size(); ++value.end) {
    const char c = text[value.end];
    brackets += c == '(' ? 1 : c == ')' ? -1 : 0;
    const bool before_option = has_at(text, value.end, " -") && is_letter(char_at(text, value.end + 2));
    if (c == '\\' && is_one_of(char_at(text, value.end + 1), ",+\"")) {
      ++value.end;
    } else if (c == '"' || is_line_end(c) ||
               (!quoted && (is_one_of(c, ",;=<>]}") || brackets < 0 ||
                            (c == '\'' && !is_word_char(char_at(text, value.end + 1))) || (slashed && c == '/') ||
                            before_option || has_at(text, value.end, ": ")))) {
      break;
    }
  }
  // `CN=db port=1`
  if (char_at(text, value.end) == '=') value.end = skip_back(text, value.end, is_name_char, value.size());
  const Span name = trimmed(text, value);
  const std::string_view content = name.of(text);
  const bool is_host = contains(content, '.') && all_are(content, [](char c) { return in_host_name(c) || c == '*'; });
  const bool anonymous =
      scan.words.is_anonymous_host(content) || scan.words.has<WordList::settings, WordList::domains>(content);
  if (!anonymous && !is_email(content, scan.words))
    scan.add(is_host ? core_of(text, name) : name, rule, is_host ? Subject::host : Subject::user);
  return std::max(value.end, sign + 1);
}

void find_certificate_names(const Scan& scan, RuleIndex rule) {
  const std::string_view text = scan.text;
  const auto key_before = [&](std::size_t sign) {
    return Span{skip_back(text, sign, [](char c) { return is_alnum(c) || c == '.'; }, 40), sign};
  };
  const auto is_sure = [&](std::size_t sign) {
    return std::ranges::any_of(sure_attributes, [&](std::string_view sure) {
      const std::size_t begin = sign + 1 - sure.size();
      return sign + 1 >= sure.size() && has_word_at(text, begin, sure) &&
             (sure[0] == ',' || key_before(sign).begin == begin);
    });
  };
  std::size_t sign = text.find('=');
  while (sign != npos && !is_sure(sign)) sign = text.find('=', sign + 1);
  if (sign == npos) return;
  for (sign = text.find('='); sign != npos; sign = text.find('=', sign)) {
    const Span key = key_before(sign);
    const char before = char_at(text, key.begin - 1);
    const bool is_part = !key.empty() && !is_one_of(before, "_-&?") && is_attribute(key.of(text));
    sign = is_part ? read_attribute(scan, sign, before == '/', rule) : sign + 1;
  }
}

}  // namespace

Detector emails(RuleIndex rule) {
  return {{.patterns = {BytePattern::apart('@', '.')}}, [rule](const Scan& scan) { find_emails(scan, rule); }};
}

Detector home_folders(RuleIndex rule) {
  return {{.words = {"home", "users"}},
          [rule, folders = LiteralSet({{"home"}, {"users"}}, LiteralSet::Case::ignored)](const Scan& scan) {
            follow_leads(folders, scan.text, [&](const LiteralSet::Match& match) {
              read_home_folder(scan, {match.begin, match.end}, rule);
              return match.end;
            });
          }};
}

Detector certificate_names(RuleIndex rule) {
  return {{.words = {sure_attributes.begin(), sure_attributes.end()}},
          [rule](const Scan& scan) { find_certificate_names(scan, rule); }};
}

}  // namespace jfr::filters
