#pragma once

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <gtest/gtest.h>

#include <cstring>
#include <random>

#include "filters/redaction/rule_file.hpp"
#include "filters/text/text_redactor.hpp"
#include "jfr/filters/policy.hpp"

namespace jfr::filters {

// Random letters and digits that no scanner will take for a real key, since they are in no source file.
inline std::string drawn(std::size_t size, std::uint32_t seed = 1,
                         std::string_view alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789") {
  std::mt19937 random(seed);
  std::string text;
  while (text.size() < size) text += alphabet[random() % alphabet.size()];
  return text;
}

// A built-in policy, for texts alone.
class TextPolicy {
 public:
  explicit TextPolicy(std::string_view name, std::string_view more_rules = "")
      : rules_(read(name, more_rules)), text_(rules_, PseudonymKey::from_secret("0123456789abcdef"), {}) {}

  // With a name, the text is that variable's value.
  std::string redact(std::string_view text, std::string_view name = "") {
    TextContext context;
    if (!name.empty()) context = {TextContext::Kind::configuration, redactor_.judge_name(name)};
    const std::string result(redactor_.redact(text, context).value_or(text));
    EXPECT_EQ(redactor_.redact(result, context).value_or(result), result) << "a second run changes it";
    return result;
  }

  // In `marked`, «these» parts are secrets, ‹these› users and ⟨these⟩ hosts, and all else must stay.
  void expect(const std::string& marked, std::string_view name = "") {
    std::string expected = marked;
    for (const auto& [open, close, prefix] : {std::tuple("«", "»", ""), {"‹", "›", "user"}, {"⟨", "⟩", "host"}}) {
      for (std::size_t at = 0; (at = expected.find(open)) != std::string::npos;) {
        const Span value{at + std::strlen(open), expected.find(close, at)};
        expected.replace(at, value.end + std::strlen(close) - at,
                         *prefix == '\0' ? std::string(mask_text) : text_.key.pseudonym(prefix, value.of(expected)));
      }
    }
    const std::string text =
        absl::StrReplaceAll(marked, {{"«", ""}, {"»", ""}, {"‹", ""}, {"›", ""}, {"⟨", ""}, {"⟩", ""}});
    const std::string result = redact(text, name);
    EXPECT_TRUE(result == expected) << name << ' ' << marked << "\n    became " << result;
  }

  // One case on each line. `\n` is a line break, and RND is 24 random letters and digits.
  void expect_texts(std::string_view lines) {
    for (const std::string& line : cases(lines)) expect(line);
  }
  // The same, where each line is NAME=VALUE.
  void expect_variables(std::string_view lines) {
    for (const std::string& line : cases(lines))
      expect(line.substr(line.find('=') + 1), line.substr(0, line.find('=')));
  }

  const TextRules& rules() const { return text_; }

 private:
  static RuleSet read(std::string_view name, std::string_view more_rules) {
    RuleSet rules;
    read_rule_file(Policy::built_in_rules(name), std::string(name), rules);
    read_rule_file(more_rules, "more.toml", rules);
    return rules;
  }

  static std::vector<std::string> cases(std::string_view lines) {
    std::vector<std::string> all;
    for (std::size_t at = skip(lines, 0, is_space); at < lines.size(); at = skip(lines, line_end(lines, at), is_space))
      all.push_back(absl::StrReplaceAll(for_abseil(Span{at, line_end(lines, at)}.of(lines)),
                                        {{"\\n", "\n"}, {"RND", drawn(24, all.size())}}));
    return all;
  }

  RuleSet rules_;
  TextRules text_;
  KnownValues known_;
  TextRedactor redactor_{text_, known_};
};

}  // namespace jfr::filters
