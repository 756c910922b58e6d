#include "filters/text/identities.hpp"

#include "filters/text/urls.hpp"

namespace jfr::filters {
namespace {

constexpr std::size_t npos = std::string_view::npos;

bool in_mailbox(char c) { return is_name_char(c) || c == '+' || is_non_ascii(c); }
bool in_host(char c) { return is_alnum(c) || c == '.' || c == '-'; }
bool is_slash(char c) { return c == '/' || c == '\\'; }

Span without_trailing_marks(std::string_view text, Span name) {
  return {name.begin, skip_back(text, name.end, [](char c) { return !is_alnum(c); }, name.size())};
}

std::string_view last_label(std::string_view name) { return name.substr(name.rfind('.') + 1); }

bool is_file_extension(std::string_view label) {
  static const WordSet extensions({"jar",  "java",  "class", "so",   "js",  "json", "xml", "png", "jpg",
                                   "jpeg", "gif",   "svg",   "webp", "txt", "log",  "pdf", "jfr", "service",
                                   "kt",   "scala", "cpp",   "hpp",  "py",  "html", "csv", "tmp", "eml"});
  return extensions.contains(label);
}

// The domain after the `@` at `sign`. It is empty in `Object@1a2b`, `java.base@17.0.1` and `logo@2x.png`.
Span email_domain(std::string_view text, std::size_t sign) {
  Span domain = without_trailing_marks(text, {sign + 1, skip(text, sign + 1, in_host)});
  if (domain.empty() || !is_alnum(text[domain.begin])) return {};
  if (is_file_extension(last_label(domain.of(text)))) {
    const std::size_t extension = last_label(domain.of(text)).size() + 1;
    domain.end -= std::min(extension, domain.size());
  }
  const std::string_view name = domain.of(text);
  const std::size_t dot = name.rfind('.');
  if (dot == npos) return {};
  // What a thread's name appends is no part of it: `ann@example.com-worker-1`.
  const std::string_view top = Span{dot + 1, skip(name, dot + 1, is_letter)}.of(name);
  domain.end = domain.begin + dot + 1 + top.size();
  const bool one_case = all_are(top, is_lower) || all_are(top, is_upper) || any_is(name.substr(0, dot), is_upper);
  const bool lettered = any_is(name.substr(0, dot), is_letter) || !contains(name.substr(0, dot), ".");
  return top.size() >= 2 && one_case && lettered && !is_digit(char_at(text, domain.end)) ? domain : Span{};
}

bool has_port(std::string_view text, std::size_t at) {
  const std::size_t end = skip(text, at + 1, is_digit);
  return char_at(text, at) == ':' && end >= at + 3 && end <= at + 6 && !is_letter(char_at(text, end));
}

// For the `:` or `@` at `end`. Class loaders have URLs whose host is something else.
bool is_network_scheme(std::string_view text, std::size_t end) {
  if (text[end] == '@') return true;
  const std::string_view scheme = Span{skip_back(text, end, is_alnum, 16), end}.of(text);
  return !scheme.empty() && scheme != "jar" && scheme != "classpath" && !scheme.starts_with("bundle");
}

bool starts_like_a_package(std::string_view name) {
  static const WordSet roots({"java",    "javax",   "jakarta", "jdk",     "sun",  "com",     "org",
                              "net",     "io",      "scala",   "kotlin",  "akka", "reactor", "spring",
                              "android", "okhttp3", "groovy",  "clojure", "dev",  "de"});
  const std::string_view root = name.substr(0, name.find('.'));
  // Sites have such first labels too, but packages do not end in `com`.
  return roots.contains(root) && (root == "java" || !name.ends_with(".com")) && root != "dev";
}

}  // namespace

bool is_email(std::string_view text) {
  const std::size_t sign = skip(text, 0, in_mailbox);
  return sign > 0 && char_at(text, sign) == '@' && email_domain(text, sign).end == text.size();
}

bool is_anonymous_host(std::string_view host, const ValueWords& words) {
  return words.public_hosts.contains(host.starts_with("www.") ? host.substr(4) : host);
}

HostJudge::Kind HostJudge::judge(std::string_view name) {
  if (name == last_name_) return last_kind_;
  last_name_ = name;
  if (is_anonymous_host(name, words_)) return last_kind_ = Kind::anonymous;
  const std::string_view top = last_label(name);
  const bool dotted = top.size() + 1 < name.size() && name.size() <= 253;
  const bool one_case = all_are(top, is_lower) || !any_is(name, is_lower);
  const bool qualified = dotted && one_case && words_.domains.contains(top) && !starts_like_a_package(name);
  return last_kind_ = qualified ? Kind::qualified : Kind::other;
}

void find_emails(std::string_view text, RuleIndex rule, Findings& findings) {
  for (std::size_t sign = text.find('@'); sign != npos; sign = text.find('@', sign + 1)) {
    const Span domain = email_domain(text, sign);
    Span user{skip_back(text, sign, in_mailbox), sign};
    user.begin = skip(text, user.begin, [](char c) { return is_one_of(c, ".-+"); });
    if (domain.empty() || user.empty()) continue;
    findings.push_back({user, rule, Subject::user, Spread::no});
    findings.push_back({domain, rule, Subject::host, Spread::no});
  }
}

void find_url_identities(std::string_view text, RuleIndex rule, HostJudge& hosts, Findings& findings) {
  for (std::size_t at = text.find("//"); at != npos; at = text.find("//", at + 2)) {
    if (!is_one_of(char_at(text, at - 1), ":@") || !is_network_scheme(text, at - 1)) continue;
    const Authority authority = read_authority(text, at + 2);
    if (!authority.user.empty() && !is_email(authority.user.of(text)))
      findings.push_back({authority.user, rule, Subject::user});
    // Replica sets list several hosts.
    for (Span host = authority.host; !host.empty();) {
      const std::size_t end = char_at(text, host.end) == ':' ? skip(text, host.end + 1, is_digit) : host.end;
      const Span name = without_trailing_marks(text, host);
      const std::string_view label = name.of(text);
      const HostJudge::Kind kind = hosts.judge(label);
      if (label.size() > 1 && any_is(label, is_letter) && kind != HostJudge::Kind::anonymous)
        findings.push_back(
            {name, rule, Subject::host, kind == HostJudge::Kind::qualified ? Spread::no : Spread::unless_ordinary});
      host = char_at(text, end) == ',' ? Span{end + 1, skip(text, end + 1, is_name_char)} : Span{};
      if (!has_port(text, host.end)) break;
    }
  }
}

void find_qualified_hosts(std::string_view text, RuleIndex rule, HostJudge& hosts, Findings& findings) {
  for (std::size_t dot = text.find('.'); dot != npos; dot = text.find('.', dot)) {
    const Span run{skip_back(text, dot, in_host), skip(text, dot, in_host)};
    dot = run.end;
    Span host = without_trailing_marks(text, run);
    host.begin = skip(text, host.begin, [](char c) { return !is_alnum(c); });
    if (host.empty() || is_one_of(char_at(text, run.end), "(=$_") || has_before(text, run.begin, "://")) continue;
    // A thread's name goes on after the host: `db.example.com-pool-1`.
    const std::size_t top = host.end - last_label(host.of(text)).size();
    if (const std::size_t dash = skip(text, top, is_letter); dash < host.end && text[dash] == '-') host.end = dash;
    const std::string_view name = host.of(text);
    const std::string_view label = last_label(name);
    if (!any_is(label, is_letter)) continue;
    const bool served = has_port(text, host.end) && label.size() < name.size() && !any_is(name, is_upper) &&
                        all_are(label, is_lower) && label.size() > 1 && !is_file_extension(label) &&
                        !starts_like_a_package(name);
    const HostJudge::Kind kind = hosts.judge(name);
    if (kind == HostJudge::Kind::qualified || (served && kind == HostJudge::Kind::other))
      findings.push_back({host, rule, Subject::host, Spread::no});
  }
}

void find_home_folder(std::string_view text, Span folder, RuleIndex rule, Findings& findings) {
  const std::size_t path = skip_back(text, folder.begin, is_slash);
  const std::size_t begin = skip(text, folder.end, is_slash);
  if (path == folder.begin || begin == folder.end) return;
  const bool on_drive =
      char_at(text, path - 1) == ':' && is_letter(char_at(text, path - 2)) && !is_letter(char_at(text, path - 3));
  const bool windows_users = on_drive && to_lower(text[folder.begin]) == 'u';
  if (folder.of(text) != "home" && folder.of(text) != "Users" && !windows_users) return;
  // A web site's `/home/news` is a page.
  const std::string_view before = Span{skip_back(text, path, [](char c) { return !is_space(c); }), path}.of(text);
  if (contains(before, "http://") || contains(before, "https://")) return;

  const auto in_user = [](char c) { return is_name_char(c) || is_non_ascii(c) || is_one_of(c, "~$@"); };
  Span user{begin, skip(text, begin, in_user)};
  const std::size_t spaced = skip(text.substr(0, begin + 40), begin, [&](char c) { return in_user(c) || c == ' '; });
  if (on_drive && is_slash(char_at(text, spaced))) user.end = spaced;
  user.end = skip_back(text, user.end, [](char c) { return c == '.'; }, user.size());
  static const WordSet shared({"shared", "public", "default"});
  if (user.empty() || shared.contains(user.of(text)) || is_email(user.of(text))) return;
  const bool at_root = !is_name_char(char_at(text, path - 1));
  findings.push_back({user, rule, Subject::user, at_root ? Spread::even_if_short : Spread::unless_ordinary});
}

}  // namespace jfr::filters
