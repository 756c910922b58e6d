#include "filters/text/random_values.hpp"

#include "filters/text/value_shapes.hpp"

namespace jfr::filters {
namespace {

constexpr std::size_t shortest_key = 20;

bool in_base64(char c) { return is_alnum(c) || is_one_of(c, "+/_-"); }

// `commit=`, `"checksum": "`, `--build-id `, `sha256:`
bool follows_harmless_name(std::string_view text, std::size_t at, NameCache& names) {
  const std::size_t end = skip_back(text, at, [](char c) { return is_one_of(c, "=: \"'"); }, 4);
  const NameVerdict name = names.judge(Span{skip_back(text, end, is_name_char), end}.of(text));
  return name.kept || name.published;
}

void find_in_url_path(std::string_view text, Span path, RuleIndex rule, Findings& findings) {
  for (std::size_t at = path.begin; at < path.end;) {
    const Span part{at, skip(text.substr(0, path.end), at, [](char c) { return c != '/'; })};
    if (is_random(part.of(text))) findings.push_back({.span = part, .rule = rule, .by_looks = true});
    at = part.end + 1;
  }
}

}  // namespace

void find_random_values(std::string_view text, RuleIndex rule, NameCache& names, Findings& findings) {
  if (text.size() < shortest_key || text.starts_with("ssh-") || contains(text, "BEGIN CERTIFICATE-") ||
      contains(text, "BEGIN PUBLIC KEY-"))
    return;
  // A generated password has any punctuation, but not that of lists, paths and pairs throughout.
  const auto structure = std::count_if(text.begin(), text.end(), [](char c) { return is_one_of(c, "=:;,/\\.\""); });
  if (static_cast<std::size_t>(structure) * 8 < text.size() && !any_is(text, is_space) && !text.starts_with('-') &&
      any_is(text, [](char c) { return is_one_of(c, "!#$%^&*~?"); }) && !contains(text, mask_text) && is_random(text))
    return findings.push_back({.span = {0, text.size()}, .rule = rule, .by_looks = true});

  bool in_url = false;
  for (std::size_t at = 0; at < text.size();) {
    if (!in_base64(text[at])) {
      in_url = has_at(text, at, "://") ? !has_before(text, at, "file") : in_url && !is_space(text[at]);
      ++at;
      continue;
    }
    Span run{at, skip(text, at, in_base64)};
    at = run.end;
    if (run.size() < shortest_key) continue;
    const char before = char_at(text, run.begin - 1);
    if (in_url && before != '=') {
      find_in_url_path(text, run, rule, findings);
      continue;
    }
    const std::size_t padded = skip(text, run.end, [](char c) { return c == '='; });
    const bool is_name = padded > run.end && in_base64(char_at(text, padded));
    const bool in_file_name = before == '\\' || (contains(run.of(text), "/") && char_at(text, run.end) == '.');
    if (is_name || in_file_name || !is_random(run.of(text)) || follows_harmless_name(text, run.begin, names)) continue;
    findings.push_back({.span = {run.begin, padded}, .rule = rule, .by_looks = true});
  }
}

}  // namespace jfr::filters
