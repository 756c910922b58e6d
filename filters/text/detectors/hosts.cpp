#include <libpsl.h>

#include "filters/text/detector.hpp"
#include "filters/text/detectors/addresses.hpp"
#include "filters/text/detectors/authorities.hpp"
#include "filters/text/harmless_words.hpp"

namespace jfr::filters {
namespace {

std::string_view first_label(std::string_view name) { return name.substr(0, name.find('.')); }
std::string_view last_label(std::string_view name) { return name.substr(name.rfind('.') + 1); }
bool is_numbered(std::string_view label) {
  return any_is(label, [](char c) { return is_digit(c) || c == '-'; });
}

bool is_top_level_domain(std::string_view label) {
  const int flags = PSL_TYPE_ICANN | PSL_TYPE_NO_STAR_RULE;
  return label.size() > 1 && psl_is_public_suffix2(psl_builtin(), lowered(label).c_str(), flags) != 0;
}

class HostReader {
 public:
  HostReader(const Scan& scan, RuleIndex rule) : scan_(scan), text_(scan.text), words_(scan.words), rule_(rule) {}

  void read() {
    for (std::size_t at = 0; (at = skip(text_, at, [](char c) { return !is_one_of(c, ".:/@"); })) < text_.size();
         ++at) {
      if (text_[at] == '/')
        at = read_slash(at);
      else if (text_[at] == '@')
        read_login(at);
      else if (text_[at] == '.')
        at = read_dotted(at);
      else if (const Span port = port_at(text_, at); !port.empty())
        read_served(at, port);
    }
  }

 private:
  void take(Span host) const {
    host = core_of(text_, host);
    const std::string_view name = host.of(text_);
    if (any_is(name, is_host_letter)) scan_.add(host, rule_, Subject::host);
  }

  // A URL, or `db-1/10.0.0.7:5432`, as Java prints an address. Returns the last position that it read.
  std::size_t read_slash(std::size_t slash) {
    if (char_at(text_, slash + 1) == '/' && is_one_of(char_at(text_, slash - 1), ":@")) return read_url(slash);
    if (!is_one_of(char_at(text_, slash + 1), "<123456789") || !is_address_after_name(text_, slash + 1)) return slash;
    const Span host{skip_back(text_, slash, in_host_name), slash};
    const char before = char_at(text_, host.begin - 1);
    if (is_space(before) || is_quote(before) || is_one_of(before, "[(=,:")) take(host);
    return slash;
  }

  std::size_t read_url(std::size_t slashes) {
    const std::string_view scheme = Span{skip_back(text_, slashes - 1, is_alnum, 16), slashes - 1}.of(text_);
    // Class loaders have URLs whose host is something else.
    if (text_[slashes - 1] == ':' &&
        (scheme.empty() || is_among(scheme, {"jar", "classpath"}) || scheme.starts_with("bundle")))
      return slashes;
    const Authority authority = text_[slashes - 1] == ':'
                                    ? read_authority(text_, slashes + 2, words_)
                                    : Authority{.host = {slashes + 2, skip(text_, slashes + 2, in_host_name)}};
    if (!is_email(authority.user.of(text_), words_)) scan_.add(authority.user, rule_, Subject::user);
    // Replica sets list several hosts.
    for (Span host = authority.host;;) {
      take(host);
      const std::size_t end = std::max(port_at(text_, host.end).end, host.end);
      const Span next{end + 1, skip(text_, end + 1, in_host_name)};
      const bool is_listed =
          char_at(text_, end) == ',' && (!port_at(text_, next.end).empty() || char_at(text_, next.end) == '/');
      if (!is_listed) return authority.user.empty() ? end - 1 : slashes + 1;
      host = next;
    }
  }

  // `ann:password@db:5432`, which has no scheme. Without the port, the password must look like one.
  void read_login(std::size_t sign) const {
    const Span host{sign + 1, skip(text_.substr(0, sign + 256), sign + 1, in_host_name)};
    const std::size_t begin =
        skip_back(text_, sign, [](char c) { return !is_space(c) && !is_quote(c) && !is_one_of(c, "=@/"); });
    const Span user{begin, skip(text_, begin, [](char c) { return in_mailbox(c) || is_one_of(c, "%\\"); })};
    // scp's `ann@db:/srv`.
    if (user.end == sign && has_at(text_, host.end, ":/") && !has_at(text_, host.end, "://") && host.size() > 1) {
      scan_.add(user, rule_, Subject::user);
      return take(host);
    }
    if (char_at(text_, user.end) != ':' || is_among(user.of(text_), {"jdbc", "mailto", "sip"})) return;
    const bool both_are_gone =
        user.end + 2 == sign && text_[sign - 1] == stand_in && char_at(text_, sign + 1) == stand_in;
    if (!both_are_gone && port_at(text_, host.end).empty()) {
      const std::string_view password = Span{user.end + 1, sign}.of(text_);
      const bool is_password = password == std::string_view(&stand_in, 1) || looks_like_a_password(password, words_);
      if (!is_password || !is_letter(char_at(text_, host.begin)) || all_are(host.of(text_), is_hex)) return;
      take(host);
    }
    scan_.add(user, rule_, Subject::user);
  }

  // Sites have such first labels too, but packages do not end in `com`.
  bool starts_like_a_package(std::string_view name) const {
    return words_.has<WordList::packages>(first_label(name)) &&
           (first_label(name) == "java" || !name.ends_with(".com"));
  }

  // Many top-level domains are also words or file extensions: `user.name`, `java.security`, `start.sh`. Those need
  // more to show that the name is a host's.
  bool is_qualified(std::string_view name, bool has_port) const {
    const std::string_view top = last_label(name);
    const bool one_case = !any_is(top, is_upper) || !any_is(name, is_lower);
    if (top.size() + 1 >= name.size() || name.size() > 253 || !one_case || any_is(top, is_digit) ||
        starts_like_a_package(name))
      return false;
    const bool is_file = words_.has<WordList::extensions>(top);
    if (words_.has<WordList::domains>(top)) return !is_file || !any_is(name, is_upper);
    if (has_port && !is_file && !any_is(name, is_upper) && top.size() > 1) return true;
    if (!is_top_level_domain(top)) return false;
    const std::string_view first = first_label(name);
    const bool starts_like_a_host = std::ranges::count(name, '.') > 1 &&
                                    words_.has<WordList::host_labels>(first.substr(0, skip(first, 0, is_letter)));
    if (starts_like_a_host)
      return top != "java" && (!is_file || top.size() <= 2) && !words_.has<WordList::descriptive>(top);
    const auto is_word = [&](std::string_view label) {
      return words_.is_common(label) || label == "pw" ||
             words_.has<WordList::descriptive, WordList::explaining, WordList::neutral>(label);
    };
    return !is_file && !is_word(top) && !is_word(first) && first.size() > 2 && !any_is(first, is_upper);
  }

  // `fs.azure.account.key.acme.dfs.core.windows.net` is a setting's name and then a host's.
  Span host_in_name(Span name) const {
    if (!is_among(last_label(name.of(text_)), {"com", "net", "org", "io"})) return {};
    std::size_t begin = name.end;
    for_each_run(
        name.of(text_), [](char c) { return c != '.'; },
        [&](Span label) {
          const std::string_view word = label.of(name.of(text_));
          const bool ends_setting =
              words_.has<WordList::descriptive>(word) || scan_.names.judge(word).certainty > Certainty::none;
          if (ends_setting && std::ranges::count(Span{name.begin + label.end, name.end}.of(text_), '.') > 2)
            begin = name.begin + label.end + 1;
        });
    return {begin, name.end};
  }

  std::size_t read_dotted(std::size_t dot) const {
    const auto in_name = [](char c) { return in_host_name(c) && c != '_'; };
    const Span run{skip_back(text_, dot, in_name), skip(text_, dot, in_name)};
    Span host = core_of(text_, run);
    const char next = char_at(text_, run.end);
    if (host.size() < 4 || host.size() > 512 || is_one_of(next, "($_") || has_at(text_, run.end, "/Contents"))
      return run.end - 1;
    // SMTP's `250-mail.example.com`.
    if (is_line_end(char_at(text_, host.begin - 1)) && skip(text_, host.begin, is_digit) == host.begin + 3 &&
        text_[host.begin + 3] == '-')
      host.begin += 4;
    // A thread's name goes on after the host: `db.example.com-pool-1`.
    const std::size_t top = host.end - last_label(host.of(text_)).size();
    if (const std::size_t dash = skip(text_, top, is_letter); dash < host.end && dash > top && text_[dash] == '-')
      host.end = dash;
    if (!is_host_letter(char_at(text_, top)) || !is_word_char(char_at(text_, top - 2))) return run.end - 1;
    if (next == '=' || scan_.context.reading == Reading::name) host = host_in_name(host);
    if (!host.empty() && is_qualified(host.of(text_), !port_at(text_, host.end).empty())) take(host);
    return run.end - 1;
  }

  // `zk1:2181`, but not `line:12`, `size:1024` or `Main.java:80`.
  void read_served(std::size_t colon, Span port) const {
    const Span host{skip_back(text_, colon, in_host_name), colon};
    const std::string_view name = host.of(text_);
    const bool number_goes_on = is_one_of(char_at(text_, port.end), ".-") && is_digit(char_at(text_, port.end + 1));
    if (!any_is(name, is_letter) || name[0] == '-' || contains(name, '.') || number_goes_on ||
        is_one_of(char_at(text_, host.begin - 1), "$\\"))
      return;
    const bool mixed_case = any_is(name.substr(1), is_upper) && any_is(name, is_lower);
    const bool is_date = is_digit(name[0]) && contains(name, 'T');
    const bool in_pairs = port.size() == 2 && name.size() <= 2;  // A fingerprint.
    if (mixed_case || is_date || in_pairs) return;
    if (words_.is_prose(name) || words_.has<WordList::descriptive, WordList::explaining, WordList::schemes>(name))
      return;
    const std::size_t lead_end = skip_back(text_, host.begin, [](char c) { return is_one_of(c, " =:"); }, 3);
    const std::string_view lead = Span{skip_back(text_, lead_end, is_letter), lead_end}.of(text_);
    const bool announced = char_at(text_, host.begin - 1) == '@' ||
                           is_among(lead, {"to", "from", "server", "servers", "connect", "address", "peer", "broker",
                                           "node", "endpoint", "proxy", "via"});
    const bool is_high = port.size() >= 4 && text_[port.begin] != '0';
    const bool is_known = words_.has<WordList::ports>(port.of(text_));
    const bool in_path = char_at(text_, host.begin - 1) == '/';
    if (!in_path &&
        (is_numbered(name) ? is_known || is_high : (is_known && (is_high || announced)) || (announced && is_high)))
      take(host);
  }

  const Scan& scan_;
  std::string_view text_;
  const Lexicon& words_;
  RuleIndex rule_;
};

}  // namespace

Detector host_names(RuleIndex rule) {
  const std::string letter = letters + std::string(beyond_ascii);
  return {{.words = {"/<unresolved>"},
           .patterns = {BytePattern::apart(':', '@'),
                        BytePattern::apart('@', ':'),
                        {{".", letter}},
                        {{":@", "/", "/"}},
                        {{":", digits, digits}},
                        {{digits, ".", digits}}}},
          [rule](const Scan& scan) { HostReader(scan, rule).read(); }};
}

}  // namespace jfr::filters
