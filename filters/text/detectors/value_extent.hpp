#pragma once

#include "filters/text/lexicon.hpp"

// Where a value ends, in text whose syntax nobody declared.
namespace jfr::filters {

// Values are read to their ends, however far. In `user=user=user=…` each holds all the others, which would take
// quadratic time, so a detector stops once it has read a text many times over, and takes the rest of it.
class ReadingBudget {
 public:
  explicit ReadingBudget(std::string_view text) : limit_(16 * text.size() + 4096) {}

  Span spend(Span read) {
    spent_ += read.empty() ? 0 : read.size();
    return read;
  }
  bool is_spent() const { return spent_ > limit_; }

 private:
  std::size_t limit_;
  std::size_t spent_ = 0;
};

// What comes before a name, which tells what will end its value.
enum class Lead : std::uint8_t {
  flag,       // `--name`
  query,      // `?name`, `&name`
  semicolon,  // `;name`, as in connection strings.
  list,       // `[name`, `, name`, as in toString().
  line,       // The name starts its line.
  prose,      // A word and a space.
  other,
};

constexpr bool is_closer(char c) { return is_one_of(c, ")]}"); }
constexpr bool is_opener(char c) { return is_one_of(c, "([{"); }

// `name=` or `"name":`
bool starts_pair(std::string_view text, std::size_t at);

Lead lead_before(std::string_view text, std::size_t name);

// The length of the quote at `at`, which may be escaped (`\"`, `&quot;`), or 0.
std::size_t quote_size(std::string_view text, std::size_t at);

// What is inside the quotes that open at `at`. Unclosed quotes end with the text.
Span quoted_value(std::string_view text, std::size_t at);

// The value at `at` up to the first space or delimiter.
Span bare_value(std::string_view text, std::size_t at, Lead lead);

// `first_word` and the words after it, up to the next pair, option or comment, if the syntax lets a value have spaces.
Span spaced_value(std::string_view text, Span first_word, Lead lead);

// A JVM joins its arguments with spaces, and their quotes are lost. This is `first_word` and all up to the next option,
// if that reads like a passphrase rather than like further arguments; else empty.
Span spaced_argument(std::string_view text, Span first_word);

// The same, where the words that follow are mostly ones that no program has.
Span unknown_words(std::string_view text, Span first_word, const Lexicon& words);

// The indented lines below YAML's `|` or `>` at `at`; empty if that is not what is there.
Span block_value(std::string_view text, std::size_t at);

// One argument of a command line, without its quotes. `next` is set to where it ends.
Span shell_word(std::string_view text, std::size_t at, std::size_t& next);

}  // namespace jfr::filters
