// Values that a machine made, which no name announces.

#include "filters/text/decoding.hpp"
#include "filters/text/detector.hpp"
#include "filters/text/harmless_words.hpp"
#include "filters/text/mixed_words.hpp"
#include "filters/text/value_shapes.hpp"

namespace jfr::filters {
namespace {

constexpr std::size_t shortest_token = 16;  // After its prefix.

bool is_joint(char c) { return c == '_' || c == '-'; }

// Returns how far it read.
std::size_t read_token(const Scan& scan, Span prefix, const TokenRule& rule) {
  const std::string_view text = scan.text;
  // `sk-` is in every `task-1`.
  const bool is_distinct =
      prefix.size() >= 4 && (!is_letter(text[prefix.end - 1]) || any_is(prefix.of(text), is_upper));
  if (!is_distinct && is_alnum(char_at(text, prefix.begin - 1))) return prefix.end;
  const std::size_t end =
      skip(text, prefix.end, [&](char c) { return is_alnum(c) || is_joint(c) || contains(rule.signs, c); });
  const Span token{prefix.begin, skip_back(text, end, [](char c) { return c == '.'; }, end - prefix.end)};
  const std::string_view body = Span{prefix.end, token.end}.of(text);
  // `MALAYSIA_ASIAPACIFICREGION` and `hf_token_cache_folder` are names.
  const bool is_name = is_readable(body) || (is_letter(text[prefix.end - 1]) &&
                                             is_alnum(char_at(text, prefix.begin - 1)) && naturalness(body) > 0.3);
  if (body.size() >= shortest_token && has_unbroken_stretch(token.of(text)) && !is_name) scan.add(token, rule.rule);
  return end;
}

class RandomReader {
 public:
  RandomReader(const Scan& scan, RuleIndex rule)
      : scan_(scan), text_(scan.text), rule_(rule), shortest_(scan.context.is_configuration() ? 16 : 20) {}

  void read() {
    if (scan_.context.name.kept) return;
    if (scan_.context.reading == Reading::configuration &&
        (is_generated_password() || is_chosen_password() || is_short_key()))
      return scan_.add({0, text_.size()}, rule_);
    if (text_.size() < shortest_) return;
    for (Span run = next_unbroken_run(text_); !run.empty(); run = next_unbroken_run(text_, run.end))
      if (run.size() >= shortest_ && !is_code(run)) read_run(run);
  }

 private:
  // It has any punctuation, but not that of lists, paths and pairs throughout.
  bool is_generated_password() const {
    const auto structure = std::ranges::count_if(text_, [](char c) { return is_one_of(c, "=:;,/\\.\""); });
    return text_.size() >= 12 && static_cast<std::size_t>(structure) * 8 < text_.size() && !any_is(text_, is_space) &&
           !contains(text_, stand_in) && !contains(text_, "://") && !text_.starts_with('-') &&
           any_is(text_, [](char c) { return is_one_of(c, "!#$%^&*~?@"); }) && !scan_.context.name.published &&
           is_random(text_);
  }

  // Its padding shows that it is base 64, where it is too short to show that it is random.
  bool is_short_key() const {
    const std::string_view body = text_.substr(0, text_.find('='));
    return text_.size() >= 12 && text_.size() <= 24 && text_.size() % 4 == 0 && text_.ends_with('=') &&
           body.size() + 2 >= text_.size() && all_are(body, is_base64) && naturalness(body) < 0 &&
           !scan_.context.name.published;
  }

  // A whole value of one word with both letter cases and a digit, as password rules ask of people.
  bool is_chosen_password() const {
    const auto is_structure = [](char c) {
      return is_slash(c) || is_quote(c) || is_one_of(c, "=,;{[<") || c == stand_in;
    };
    if (text_.size() < 8 || text_.size() > 40 || any_is(text_, is_structure) || text_[0] == '-') return false;
    const NameVerdict& name = scan_.context.name;
    if (all_are(text_, is_alnum) && (text_.size() > 20 || !is_mixed_as_a_password(text_, scan_.words))) return false;
    return any_is(text_, is_upper) && any_is(text_, is_lower) && any_is(text_, is_digit) && !name.version &&
           !name.published && !is_setting(text_) && looks_like_a_password(text_, scan_.words);
  }

  // Generated classes, methods in a stack trace, and C++'s mangled names.
  bool is_code(Span run) const {
    const char before = char_at(text_, run.begin - 1);
    const char after = char_at(text_, run.end);
    const bool in_class =
        before == '$' &&
        is_class_name(
            Span{skip_back(text_, run.begin, [](char c) { return is_alnum(c) || is_one_of(c, "._$"); }), run.begin}.of(
                text_));
    return in_class || (before == '.' && after == '(') || has_at(text_, run.begin, "_Z") ||
           has_at(text_, run.begin, "Java_");
  }

  // `commit=`, `"checksum": "`, `--build-id `, `sha256:`
  bool follows_harmless_name(std::size_t at) const {
    if (at == 0) return scan_.context.name.published;
    const std::size_t end = skip_back(text_, at, [](char c) { return is_one_of(c, "=: \"'"); }, 4);
    const std::string_view word = Span{skip_back(text_, end, is_name_char), end}.of(text_);
    const bool in_sentence = Span{end, at}.of(text_) == " " && !word.starts_with('-');
    const NameVerdict name = scan_.names.judge(word);
    return name.kept || (name.published && !in_sentence);
  }

  // Programs pass settings around in base 64. That looks random, but decodes to text, which is judged as such. Words
  // alone may be a passphrase.
  static bool is_encoded_document(std::string_view run) {
    const auto decoded = base64_text(run);
    return decoded && contains(*decoded, ' ') && (any_is(*decoded, is_digit) || contains(*decoded, '\n'));
  }

  void read_run(Span run) {
    const std::string_view content = run.of(text_);
    if (contains(content.substr(0, 21), "/var/folders/") || content.starts_with("/nix/store/") ||
        is_encoded_document(content))
      return;
    // Base 64 has slashes too, but no folders.
    const auto is_no_folder = [&](std::string_view part) {
      if (part.size() >= 3 && !any_is(part, is_upper) && scan_.words.is_common(part)) return false;
      return part.size() < 3 ||
             !all_are(part, [](char c) { return is_lower(c) || c == '-'; }) || naturalness(part) < 0.7;
    };
    const auto in_segment = [](char c) { return c != '/'; };
    if (contains(content, '/') && is_random(content) && all_runs(content, in_segment, is_no_folder)) return take(run);
    for_each_run(content, in_segment, [&](Span part) { read_segment({run.begin + part.begin, run.begin + part.end}); });
  }

  void read_segment(Span segment) {
    const std::string_view content = segment.of(text_);
    if (content.size() < shortest_ || !has_unbroken_stretch(content)) return;
    // `ssh-Xk29dLq0Pz` is a temporary file, and `cache_0123…cdef/` a folder.
    const std::size_t word_end = skip(content, 0, is_lower);
    if (word_end >= 3 && is_joint(char_at(content, word_end)) && content.size() - word_end <= 14) return;
    if (is_random(content) || (has_vendor_prefix(content) && char_at(text_, segment.end) != '/')) return take(segment);
    for_each_run(content, is_alnum, [&](Span part) {
      if (part.size() >= shortest_ && is_random(part.of(content)))
        take({segment.begin + part.begin, segment.begin + part.end});
    });
  }

  // `acme_live_` before a long run of any alphabet. But `commit-` or `worker-` before a hexadecimal number names an id.
  bool has_vendor_prefix(std::string_view segment) const {
    const std::size_t joint = segment.find_last_of("_-");
    if (joint == npos || joint < 2 || joint > 24 || !is_letter(segment[0])) return false;
    const std::string_view body = segment.substr(joint + 1);
    if (body.size() < 20 || !any_is(body, is_digit)) return false;
    if (!all_are(body, is_hex)) return naturalness(body) < 0.2;
    const auto is_unknown = [&](std::string_view word) {
      const NameVerdict name = scan_.names.judge(word);
      return name.certainty > Certainty::none ||
             !(name.published || name.explains || scan_.words.has<WordList::common>(word)) ||
             is_among(word, {"api", "test", "app", "user", "private"});
    };
    return body.size() >= 24 && all_runs(segment.substr(0, joint), is_letter, is_unknown);
  }

  void take(Span value) const {
    const std::size_t padded = skip(text_.substr(0, value.end + 2), value.end, [](char c) { return c == '='; });
    if (follows_harmless_name(value.begin) || is_algorithm(value.of(text_))) return;
    value.begin = skip(text_, value.begin, is_slash);
    // It is found wherever it is, unless only its place made it suspect.
    scan_.add({value.begin, is_base64(char_at(text_, padded)) ? value.end : padded}, rule_, Subject::secret,
              scan_.context.is_configuration() ? Spread::unless_ordinary : Spread::no);
  }

  const Scan& scan_;
  std::string_view text_;
  RuleIndex rule_;
  std::size_t shortest_;
};

}  // namespace

Detector known_tokens(const std::vector<TokenRule>& rules) {
  std::vector<LiteralSet::Literal> literals;
  for (std::uint32_t index = 0; index < rules.size(); ++index)
    for (const std::string& prefix : rules[index].prefixes) literals.push_back({prefix, index});
  return {unbroken_stretch_needs(), [&rules, prefixes = LiteralSet(literals)](const Scan& scan) {
            if (next_unbroken_run(scan.text).empty()) return;
            follow_leads(prefixes, scan.text, [&](const LiteralSet::Match& match) {
              return read_token(scan, {match.begin, match.end}, rules[match.tag]);
            });
          }};
}

Detector random_values(RuleIndex rule) {
  return {unbroken_stretch_needs(), [rule](const Scan& scan) { RandomReader(scan, rule).read(); }, true};
}

}  // namespace jfr::filters
