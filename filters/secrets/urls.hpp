#pragma once

#include <string>
#include <vector>

#include "filters/secrets/finding.hpp"

namespace jfr::filters {

// What follows a URL's `://`. A part that is absent is empty.
struct Authority {
  Span user;
  Span password;
  Span host;
};

// Passwords are often pasted in unescaped, so this allows `@`, `/` and `#` in them.
Authority read_authority(std::string_view text, std::size_t at);

// `scheme://user:password@host`, `scheme://token@host` and `user:password@host:port`.
void find_url_passwords(std::string_view text, RuleIndex rule, Findings& findings);

// A text with its `%XX` escapes decoded.
class PercentDecoded {
 public:
  explicit PercentDecoded(std::string_view encoded);

  bool differs() const { return !escapes_.empty(); }
  const std::string& text() const { return text_; }
  Span in_original(Span span) const;

 private:
  std::string text_;
  std::vector<std::size_t> escapes_;  // Where in `text_` the decoded bytes are.
};

// If `text` has escapes, calls `find(decoded)`, moves what that finds to its place in `text`, and returns true.
template <typename Find>
bool find_in_decoded(std::string_view text, Findings& findings, Find find) {
  if (text.find('%') == std::string_view::npos) return false;
  const PercentDecoded decoded(text);
  if (!decoded.differs()) return false;
  const std::size_t first = findings.size();
  find(decoded.text());
  for (std::size_t index = first; index < findings.size(); ++index)
    findings[index].span = decoded.in_original(findings[index].span);
  return true;
}

// As `java.net.URLEncoder` writes it.
std::string percent_encoded(std::string_view text);

}  // namespace jfr::filters
