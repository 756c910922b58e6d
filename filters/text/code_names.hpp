#pragma once

#include "filters/text/lexicon.hpp"
#include "filters/text/pseudonyms.hpp"

namespace jfr::filters {

// Globs for packages and classes. One without a star also takes all that is below it.
class CodeGlobs {
 public:
  explicit CodeGlobs(const std::vector<std::string>& globs);

  bool empty() const { return globs_.empty(); }
  // With dots or slashes. A package matches the globs of its classes.
  bool match(std::string_view name) const;

 private:
  std::vector<std::string> globs_;
};

// Throws for a glob of --hide-code that matches none of these names, a line for each, and is close to one of their
// packages. Returns a warning for each other one that matches none.
std::vector<std::string> check_hidden_code(const std::vector<std::string>& globs, std::string_view code);

constexpr bool in_code_part(char c) { return is_word_char(c) || c == '_'; }

// What the compiler or the JVM adds to a name, and so says nothing about its owner: `1`, `Lambda`, `0x7f00`, `Proxy12`.
bool is_generated_part(std::string_view part, const Lexicon& words);

// Appends a name with each of its other parts renamed. Punctuation stays, and with it packages and inner classes.
// `spares_renamed` lets a second run change nothing, which a seal may not count on.
void append_renamed(std::string& out, std::string_view name, const PseudonymKey& key, const Lexicon& words,
                    bool spares_renamed);

}  // namespace jfr::filters
