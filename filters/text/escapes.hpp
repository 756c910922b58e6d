#pragma once

#include <string>
#include <vector>

#include "filters/text/finding.hpp"

namespace jfr::filters {

enum class Escapes : std::uint8_t {
  url,  // `%3D`
  all,  // Also ASCII characters as XML and JSON escape them: `&lt;`, `&#61;`, `\u003d`.
};

struct Escape {
  std::size_t size = 0;  // 0 if there is none.
  char character = 0;
};

Escape escape_at(std::string_view text, std::size_t at, Escapes kinds);

// A text with its escapes decoded.
class Unescaped {
 public:
  Unescaped(std::string_view escaped, Escapes kinds);

  bool differs() const { return !escapes_.empty(); }
  const std::string& text() const { return text_; }
  Span in_original(Span span) const;

 private:
  struct Decoded {
    std::size_t position;  // In `text_`.
    std::size_t saved;     // Bytes, by this escape and all before it.
  };

  std::string text_;
  std::vector<Decoded> escapes_;
};

// If `text` has escapes, calls `find(decoded)`, moves what that finds to its place in `text`, and returns true.
template <typename Find>
bool find_in_decoded(std::string_view text, Escapes kinds, Findings& findings, Find find) {
  const Unescaped decoded(text, kinds);
  if (!decoded.differs()) return false;
  const std::size_t first = findings.size();
  find(decoded.text());
  for (std::size_t index = first; index < findings.size(); ++index) {
    findings[index].span = decoded.in_original(findings[index].span);
    ++findings[index].decodings;
  }
  return true;
}

// As `java.net.URLEncoder` writes it.
std::string percent_encoded(std::string_view text);

}  // namespace jfr::filters
