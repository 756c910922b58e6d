// People and accounts that nothing announces. They are sought only where users' own words end up: in errors, arguments
// and configuration.

#include "filters/text/detector.hpp"
#include "filters/text/detectors/authorities.hpp"
#include "filters/text/mixed_words.hpp"
#include "filters/text/value_shapes.hpp"

namespace jfr::filters {
namespace {

// `Lee`, `O'Neill`, `McKay`, `Okafor-Bell`, `Émile`
bool is_capitalised(std::string_view word) {
  const auto is_part = [](std::string_view part) {
    if (part.size() > 4 && part.starts_with("Mc")) part.remove_prefix(2);
    return (is_upper(part[0]) || is_one_of(part[0], "\xc3\xc4\xc5")) && !any_is(part.substr(1), is_upper);
  };
  return word.size() > 2 && any_is(word, is_lower) && !any_is(word, is_digit) && all_runs(word, is_word_char, is_part);
}

// Errors also write `Bad Gateway` and `Starting Tomcat`, so a name is two words that no list has.
bool may_be_a_name(std::string_view word, bool is_first, const Lexicon& words) {
  if (!is_capitalised(word)) return false;
  const auto is_word = [&](std::string_view part) {
    constexpr std::array<std::string_view, 13> endings{"tion", "sion", "ment", "able", "ible", "ity", "ness",
                                                       "ical", "ize",  "izer", "ator", "ify",  "ive"};
    if (words.knows(part)) return true;
    if (part.ends_with('s')) part.remove_suffix(1);
    const auto ends_it = [&](std::string_view ending) { return part.ends_with(ending); };
    // Many surnames end as verbs do.
    const bool is_verb = is_first && (ends_it("ing") || (part.size() > 8 && ends_it("ed")));
    return words.knows(part) || (part.size() > 7 && (is_verb || std::ranges::any_of(endings, ends_it)));
  };
  return !all_runs(word, is_word_char, is_word);
}

// `C:\Program Files\Mozilla Firefox`
bool is_installed_program(std::string_view text, std::size_t name) {
  const std::string_view path = Span{skip_back(text, name, [](char c) { return !is_one_of(c, ";:="); }), name}.of(text);
  return is_slash(char_at(text, name - 1)) &&
         (contains(path, "Program Files") || contains(path, "/Applications/") || contains(path, "/Library/"));
}

// Software has few dates before 2010, but for the start of its clock.
bool may_be_a_birthday(std::string_view date) {
  if (date.size() == 8 && all_are(date, is_digit))
    return date.starts_with("19") && date.substr(4, 2) <= "12" && date.substr(6) <= "31" && date != "19700101";
  if (!is_date(date)) return false;
  const std::string_view year = skip(date, 0, is_digit) == 4 ? date.substr(0, 4) : date.substr(date.size() - 4);
  return year > "1900" && year < "2010" && date != "1970-01-01";
}

void find_names(const Scan& scan, Span line, RuleIndex rule) {
  const std::string_view text = line.of(scan.text);
  const auto take = [&](Span span) { scan.add({line.begin + span.begin, line.begin + span.end}, rule, Subject::user); };
  Span name;
  std::size_t name_words = 0;
  std::size_t reach = 0;  // Where a word must start to belong to that name.
  const auto finish = [&] {
    if (std::exchange(name_words, 0) > 1 && !is_installed_program(text, name.begin)) take(name);
  };
  const auto in_word = [](char c) { return is_word_char(c) || is_one_of(c, "-'$"); };
  for_each_run(text, in_word, [&](Span run) {
    Span word = core_of(text, run);
    if (word.size() > 2 && has_before(text, word.end, "'s")) word.end -= 2;
    const std::string_view content = word.empty() ? "" : word.of(text);
    if (word.begin != reach) finish();
    const bool in_code = char_at(text, run.end) == '(';
    if (!in_code && may_be_a_name(content, name_words == 0, scan.words)) {
      name = {name_words++ == 0 ? word.begin : name.begin, word.end};
    } else if (content.size() == 1 && is_upper(content[0])) {
      word.end += char_at(text, word.end) == '.' ? 1 : 0;
    } else if (!is_among(content, {"van", "von", "de", "der", "den", "da", "di", "del", "la", "le", "bin", "al"})) {
      finish();
    }
    reach = is_one_of(char_at(text, word.end), " _") ? word.end + 1 : npos;
  });
  finish();
}

void find_birthdays(const Scan& scan, Span line, RuleIndex rule) {
  const std::string_view text = scan.text.substr(0, line.end);
  for (std::size_t at = line.begin; (at = skip(text, at, std::not_fn(is_digit))) < line.end;) {
    Span date{at, skip(text, at, is_digit)};
    while (is_one_of(char_at(text, date.end), "-./") && is_digit(char_at(text, date.end + 1)))
      date.end = skip(text, date.end + 1, is_digit);
    const bool stands_alone = !is_letter(char_at(text, at - 1)) && !is_letter(char_at(text, date.end));
    if (stands_alone && may_be_a_birthday(date.of(text))) scan.add(date, rule, Subject::user);
    at = date.end;
  }
}

// `087 555 0192`, which only its leading zero tells from other numbers.
void find_national_phones(const Scan& scan, Span line, RuleIndex rule) {
  const std::string_view text = line.of(scan.text);
  for_each_run(
      text, [](char c) { return is_digit(c) || c == ' '; },
      [&](Span run) {
        const Span number = trimmed(text, run);
        const std::string_view digits = number.empty() ? "" : number.of(text);
        const bool stands_alone =
            !is_name_char(char_at(text, number.begin - 1)) && !is_alnum(char_at(text, number.end));
        const auto is_group = [](std::string_view group) { return group.size() > 1; };
        if (stands_alone && digits.size() <= 14 && is_dialled(digits) && digits[0] == '0' && digits[1] != '0' &&
            contains(digits, ' ') && all_runs(digits, is_digit, is_group))
          scan.add({line.begin + number.begin, line.begin + number.end}, rule, Subject::user);
      });
}

// `/id/ansa.lehto` in a URL. Elsewhere, settings, columns and files have such names.
void find_dotted_logins(const Scan& scan, Span line, RuleIndex rule) {
  const std::string_view text = line.of(scan.text);
  for_each_run(text, is_name_char, [&](Span run) {
    if (char_at(text, run.begin - 1) != '/' || !is_in_web_address(text, run.begin)) return;
    const std::string_view login = core_of(text, run).of(text);
    const std::string_view first = login.substr(0, skip(login, 0, is_lower));
    const std::string_view last = login.substr(std::min(first.size() + 1, login.size()));
    if (first.empty() || char_at(login, first.size()) != '.' || last.size() < 5 || !all_are(last, is_lower) ||
        (first.size() > 1 && scan.words.knows(first)) || scan.words.knows(last))
      return;
    const std::size_t begin = login.data() - scan.text.data();
    scan.add({begin, begin + login.size()}, rule, Subject::user);
  });
}

void find_people(const Scan& scan, Span line, RuleIndex rule) {
  find_names(scan, line, rule);
  find_birthdays(scan, line, rule);
  if (!scan.context.is_configuration()) find_dotted_logins(scan, line, rule);
  find_national_phones(scan, line, rule);
}

// Whether the next argument is one, or the one after a host.
bool leads_to_password(const Scan& scan, std::size_t at) {
  for (int words = 0; words < 2 && char_at(scan.text, at) == ' '; ++words) {
    const std::string_view next = Span{at + 1, word_end(scan.text, at + 1)}.of(scan.text);
    if (next.empty() || is_one_of(next[0], "-/") || contains(next, '=')) break;
    if (is_mixed_as_a_password(next, scan.words)) return true;
    at += 1 + next.size();
  }
  return false;
}

// Programs take users and hosts by their position too: `Send mqvm17 5672 svc_shop2`, `-uadm3`, and `ann` before a
// password.
void find_in_arguments(const Scan& scan, RuleIndex rule) {
  std::string_view previous;
  for_each_run(scan.text, std::not_fn(is_space), [&](Span word) {
    const std::string_view option = std::exchange(previous, word.of(scan.text));
    if (has_at(scan.text, word.begin, "-u")) word.begin += 2;
    const std::string_view name = word.of(scan.text);
    const std::size_t number = skip(name, 0, [](char c) { return is_lower(c) || is_one_of(c, "_-"); });
    const std::string_view stem = Span{skip_back(name, number, is_lower), number}.of(name);
    if (option.empty() || name.size() < 4 || !is_lower(name[0]) || (stem.size() == number && scan.words.knows(stem)))
      return;
    const bool is_numbered = name.size() >= 6 && stem.size() >= 3 && number < name.size() &&
                             name.size() - number <= 3 && all_are(name.substr(number), is_digit);
    const bool has_password = number == name.size() && !option.starts_with('-') && leads_to_password(scan, word.end);
    if (has_password || (is_numbered && (!option.starts_with('-') || !scan.names.judge(option).explains)))
      scan.add(word, rule, Subject::user);
  });
}

}  // namespace

Detector unnamed_people(RuleIndex rule) {
  Detector detector = in_errors([rule](const Scan& scan, Span line) { find_people(scan, line, rule); });
  detector.find = [rule, errors = std::move(detector.find)](const Scan& scan) {
    if (!scan.context.is_configuration() || scan.context.name.kept) return errors(scan);
    find_people(scan, {0, scan.text.size()}, rule);
    if (scan.context.reading == Reading::command_line) find_in_arguments(scan, rule);
  };
  return detector;
}

}  // namespace jfr::filters
