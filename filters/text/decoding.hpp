#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "filters/text/characters.hpp"
#include "filters/text/sieve.hpp"
#include "libjfr/encoding/buffer.hpp"

namespace jfr::filters {

// A text in which parts have been exchanged for shorter ones, with a map back to the original.
class DecodedText {
 public:
  // With `stand_in` for each of these spans, which are in order and apart.
  void stand_in_for(std::string_view original, const std::vector<Span>& spans);
  // With one layer of escapes decoded, of any mix: `%3D`, `&lt;`, `&#252;`, `\u00fc`, `\x41`, `\"` and `\n`.
  void unescape(std::string_view original);
  void assign(std::string_view original) { stand_in_for(original, {}); }

  bool differs() const { return !changes_.empty(); }
  // It has `read_padding`.
  std::string_view text() const { return text_.text(); }
  Span in_original(Span span) const;
  // Whether a position of the original is within an escape that cannot be anything else, as `\t` in a path can.
  bool splits_escape(std::size_t position) const;
  std::size_t first_change() const { return changes_.front().original.begin; }

 private:
  struct Change {
    Span original;
    Span decoded;
  };

  void begin(std::string_view original);
  void exchange(std::string_view original, Span part, std::string_view replacement);
  void finish(std::string_view original);

  Buffer text_;
  std::vector<Change> changes_;
};

// What must occur in a text for unescape() to change it.
Needs escape_needs();

// Calls `visit(span, decoded)` for each run of base 64 that decodes to text. It may be wrapped over lines. The
// text must have `read_padding`.
void for_each_base64_text(std::string_view text, const std::function<void(Span, std::string_view)>& visit);
std::optional<std::string> base64_text(std::string_view run);
// All of the base 64 around a span.
Span base64_around(std::string_view text, Span span);

// Whatever a machine made, in base 64 or another alphabet, has a stretch this long without a slash or a dot.
inline constexpr unsigned unbroken_size = 12;
bool has_unbroken_stretch(std::string_view run);
// The next run of base 64's alphabet with such a stretch, from `at` on; empty if there is none.
Span next_unbroken_run(std::string_view padded, std::size_t at = 0);
Needs unbroken_stretch_needs();

}  // namespace jfr::filters
