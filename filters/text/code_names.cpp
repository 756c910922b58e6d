#include "filters/text/code_names.hpp"

#include <fmt/core.h>

#include <set>

#include "filters/selection/names.hpp"
#include "filters/selection/suggestions.hpp"
#include "filters/text/detector.hpp"
#include "jfr/error.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr::filters {
namespace {

constexpr std::size_t longest_glob = 256;

std::string dotted(std::string_view name) {
  std::string result(name);
  std::ranges::replace(result, '/', '.');
  return result;
}

bool in_qualified_name(char c) { return in_code_part(c) || is_one_of(c, "./$") || c == stand_in; }

// `com.acme.Order.pay(Order.java:12)`, `Lcom/acme/Order;`, `com.acme.Order::pay`, `lib/com/acme/Order.class`
void read_copy(const Scan& scan, Span run, const CodeGlobs& hidden, RuleIndex rule) {
  const std::string_view text = scan.text;
  Span name = run;
  while (!hidden.match(name.of(text).substr(0, longest_glob))) {
    const std::size_t next = skip(text, name.begin, in_code_part) + 1;
    const bool in_descriptor =
        is_upper(text[name.begin]) && char_at(text, run.end) == ';' && name.begin < run.begin + 16;
    name.begin = in_descriptor ? name.begin + 1 : next;
    if (name.empty()) return;
  }
  if (!any_is(name.of(text), [](char c) { return c == '.' || c == '/'; })) return;
  if (has_at(text, name.end, "::") || has_at(text, name.end, "#"))
    name.end = skip(text, name.end + 2, in_qualified_name);
  for (const std::string_view ending : {".class", ".java", ".jar"})
    if (name.of(text).ends_with(ending)) name.end -= ending.size();
  scan.add(core_of(text, name), rule, Subject::code, Spread::no);
  if (char_at(text, name.end) != '(') return;
  const std::size_t close =
      skip(text.substr(0, name.end + 512), name.end + 1, [](char c) { return !is_one_of(c, "):") && !is_space(c); });
  const Span file{skip_back(text, close, is_name_char), close};
  if (const std::size_t dot = file.of(text).rfind('.');
      dot != npos && scan.words.has<WordList::extensions>(file.of(text).substr(dot + 1)))
    scan.add({file.begin, file.begin + dot}, rule, Subject::code, Spread::no);
}

bool in_line(char c) { return c != '\n'; }

// The package that `glob` misspells, or names without its first parts.
std::string likely_package(std::string glob, std::string_view code) {
  glob = dotted(glob.substr(0, skip_back(glob, glob.size(), [](char c) { return is_one_of(c, "*./"); })));
  std::set<std::string> packages;
  for_each_run(code, in_line, [&](Span line) {
    const std::string_view name = line.of(code);
    if (!is_lower(name[0])) return;
    for (std::size_t end = name.find('/'); end < longest_glob; end = name.find('/', end + 1))
      packages.insert(dotted(name.substr(0, end)));
  });
  const std::size_t tolerated = glob.size() >= 8 ? 1 : 0;
  const auto meant = std::ranges::find_if(packages, [&](const std::string& package) {
    return edit_distance(glob, package, tolerated + 1) <= tolerated || package.ends_with('.' + glob);
  });
  return meant == packages.end() ? "" : *meant;
}

}  // namespace

std::vector<std::string> check_hidden_code(const std::vector<std::string>& globs, std::string_view code) {
  std::vector<std::string> warnings;
  // In a copy whose code is hidden, no glob matches any more.
  if (globs.empty() || !all_runs(code, in_code_part, [](std::string_view part) { return !is_renamed(part); }))
    return warnings;
  for (const std::string& glob : globs) {
    const CodeGlobs one({glob});
    const auto is_other = [&](std::string_view name) {
      return !any_is(name, [](char c) { return is_one_of(c, "./") || is_upper(c); }) || !one.match(name);
    };
    if (!all_runs(code, in_line, is_other)) continue;
    const std::string complaint = fmt::format("--hide-code '{}' matches no class in the recording", glob);
    if (const std::string meant = likely_package(glob, code); !meant.empty())
      throw Error(fmt::format("{}; did you mean '{}'? Nothing was written", complaint, visible(meant)));
    warnings.push_back(complaint);
  }
  return warnings;
}

CodeGlobs::CodeGlobs(const std::vector<std::string>& globs) {
  for (const std::string& glob : globs) {
    globs_.push_back(dotted(glob));
    if (glob.ends_with('*')) continue;
    for (const char* below : {".*", "$*"}) globs_.push_back(dotted(glob) + below);
  }
}

bool CodeGlobs::match(std::string_view name) const {
  const std::string whole = dotted(name) + '.';
  return std::ranges::any_of(globs_, [&](std::string_view glob) {
    if (glob[0] != whole[0] && !is_one_of(glob[0], "*?")) return false;
    return glob_matches(glob, whole) || glob_matches(glob, std::string_view(whole).substr(0, name.size()));
  });
}

bool is_generated_part(std::string_view part, const Lexicon& words) {
  if (part.starts_with("0x")) return part.size() <= 18 && all_are(part.substr(2), is_hex);
  const std::size_t number = skip_back(part, part.size(), is_digit, 5);
  return number == 0 || words.has<WordList::code_parts>(part.substr(0, number));
}

void append_renamed(std::string& out, std::string_view name, const PseudonymKey& key, const Lexicon& words,
                    bool spares_renamed) {
  std::size_t copied = 0;
  for_each_run(name, in_code_part, [&](Span run) {
    const std::string_view part = run.of(name);
    if (is_generated_part(part, words) || (spares_renamed && is_renamed(part))) return;
    key.append_name(out += Span{copied, run.begin}.of(name), part);
    copied = run.end;
  });
  out += name.substr(copied);
}

Detector hidden_code(const RuleSet& rules) {
  Needs needs;
  for (const std::string& glob : rules.hidden_code) {
    std::string_view longest;
    for_each_run(glob, in_code_part,
                 [&](Span part) { longest = part.size() > longest.size() ? part.of(glob) : longest; });
    needs.words.emplace_back(longest);
  }
  return {needs, [hidden = CodeGlobs(rules.hidden_code), rule = rules.renaming_rule](const Scan& scan) {
            for_each_run(scan.text, in_qualified_name, [&](Span run) {
              if (any_is(run.of(scan.text), [](char c) { return c == '.' || c == '/'; }))
                read_copy(scan, run, hidden, rule);
            });
          }};
}

}  // namespace jfr::filters
