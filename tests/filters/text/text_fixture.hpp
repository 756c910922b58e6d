#pragma once

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <gtest/gtest.h>

#include <cstring>
#include <random>

#include "filters/text/pseudonyms.hpp"
#include "tests/support/redacting.hpp"

namespace jfr::filters {

using test::drawn;

// A built-in policy. Each text goes through a recording, with the sieve and without, and its copy through an audit.
class TextPolicy {
 public:
  explicit TextPolicy(std::string_view name, std::string_view more_rules = "")
      : redactors_(Policy(name).add_rules(std::string(more_rules)).set_key(std::string(test::fixed_key))) {}

  // With a name, the text is that variable's value. `earlier` are other variables of the recording, as NAME=VALUE.
  std::string redact(std::string_view text, std::string_view name = "",
                     const std::vector<std::string>& earlier = {}) const {
    test::ChunkBuilder chunk;
    chunk.event_type("jdk.InitialEnvironmentVariable", {"key String", "value String"})
        .event_type("jdk.JavaExceptionThrow", {"message String"})
        .event_type("app.Note", {"value String"});
    for (const std::string& pair : earlier)
      chunk.event("jdk.InitialEnvironmentVariable",
                  test::event_start().text(pair.substr(0, pair.find('='))).text(pair.substr(pair.find('=') + 1)));
    if (name.empty())
      chunk.event("app.Note", test::event_start().text(text));
    else if (name == thrown)
      chunk.event("jdk.JavaExceptionThrow", test::event_start().text(text));
    else
      chunk.event("jdk.InitialEnvironmentVariable", test::event_start().text(name).text(text));
    SCOPED_TRACE(text.substr(0, 200));
    return test::field_texts(redactors_.checked_scrub(chunk.build()), name == thrown ? "message" : "value").back();
  }

  // In `marked`, «these» parts are masked, ‹these› are users, ⟨these⟩ hosts and ⟦these⟧ suspects, ⟪prefix|these⟫ get
  // that prefix, and all else must stay.
  void expect(const std::string& marked, std::string_view name = "",
              const std::vector<std::string>& earlier = {}) const {
    std::string text = marked;
    std::string expected = marked;
    for (const auto& [open, close, prefix] :
         {std::tuple("«", "»", ""), {"‹", "›", "user"}, {"⟨", "⟩", "host"}, {"⟦", "⟧", "value"}, {"⟪", "⟫", "|"}}) {
      for (std::string* target : {&text, &expected}) {
        for (std::size_t at = 0; (at = target->find(open)) != npos;) {
          Span value{at + std::strlen(open), target->find(close, at)};
          const std::string own(*prefix == '|' ? Span{value.begin, target->find('|', at)}.of(*target) : prefix);
          if (*prefix == '|') value.begin += own.size() + 1;
          const std::string plain(value.of(*target));
          target->replace(at, value.end + std::strlen(close) - at,
                          target == &text ? plain
                          : own.empty()   ? std::string(mask_text)
                                          : pseudonym(own, plain));
        }
      }
    }
    const std::string result = redact(text, name, earlier);
    EXPECT_TRUE(result == expected) << name << ' ' << marked.substr(0, 400) << "\n    became " << result.substr(0, 400);
  }

  // One case on each line. `\n` is a line break, and RND is 24 random letters and digits.
  void expect_texts(std::string_view lines, std::string_view name = "") const {
    for (const std::string& line : cases(lines)) expect(line, name);
  }
  // The same, where each line is NAME=VALUE.
  void expect_variables(std::string_view lines) const {
    for (const std::string& line : cases(lines))
      expect(line.substr(line.find('=') + 1), line.substr(0, line.find('=')));
  }
  void expect_command_lines(std::string_view lines) const { expect_texts(lines, "sun.java.command"); }

  void expect_errors(std::string_view lines) const { expect_texts(lines, thrown); }

  static std::string pseudonym(std::string_view prefix, std::string_view value) {
    return PseudonymKey::from_secret(test::fixed_key).pseudonym(prefix, value);
  }

 private:
  static constexpr std::string_view thrown = "(thrown)";  // As a name, it makes the text an exception's message.

  static std::vector<std::string> cases(std::string_view lines) {
    std::vector<std::string> all;
    for (std::size_t at = skip(lines, 0, is_space); at < lines.size(); at = skip(lines, line_end(lines, at), is_space))
      all.push_back(absl::StrReplaceAll(for_abseil(Span{at, line_end(lines, at)}.of(lines)),
                                        {{"\\n", "\n"}, {"RND", drawn(24, all.size())}}));
    return all;
  }

  test::Redactors redactors_;
};

inline const TextPolicy& secrets() {
  static const TextPolicy policy("secrets");
  return policy;
}

inline const TextPolicy& strict() {
  static const TextPolicy policy("strict");
  return policy;
}

}  // namespace jfr::filters
