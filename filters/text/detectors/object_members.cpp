#include <utility>

#include "filters/text/detectors/value_extent.hpp"
#include "filters/text/detectors/value_judge.hpp"

namespace jfr::filters {
namespace {

bool is_padding(char c) { return is_blank(c) || is_quote(c) || c == '\\'; }

bool ends_in(std::string_view key, std::initializer_list<std::string_view> endings) {
  return std::ranges::any_of(endings, [&](std::string_view ending) {
    return key.size() >= ending.size() && has_word_at(key, key.size() - ending.size(), ending);
  });
}

// One pass with a stack of open objects, so that the members may be any distance apart.
class MemberReader {
 public:
  MemberReader(const Scan& scan, ReadingBudget& budget) : scan_(scan), text_(scan.text), budget_(budget), objects_(1) {}

  void read() {
    for (std::size_t at = 0; at < text_.size() && !budget_.is_spent(); ++at) {
      const char c = text_[at];
      if (c == '{' || (c == '<' && is_letter(char_at(text_, at + 1))))
        objects_.push_back({.owner = std::exchange(next_owner_, {})});
      else if ((c == '}' || (c == '>' && !is_one_of(char_at(text_, at - 1), "=-"))) && objects_.size() > 1)
        close();
      else if (c == ':' || c == '=')
        at = read_member(at);
    }
    // A text may be cut short at either end.
    while (objects_.size() > 1) close();
    if (text_.ends_with('}')) close();
  }

 private:
  struct Object {
    NameVerdict owner;  // The name of the member whose value this object is.
    NameVerdict named;  // The name that one of its own members gives.
    std::vector<std::size_t> values;
    std::vector<std::size_t> contents;
  };

  // Returns the last position that it read.
  std::size_t read_member(std::size_t sign) {
    const std::size_t key_end = skip_back(text_, sign, is_padding, 16);
    const std::string_view key = Span{skip_back(text_, key_end, is_name_char), key_end}.of(text_);
    const std::size_t at = skip(text_, sign + 1, is_space);
    if (key.empty() || at == text_.size()) return sign;
    if (text_[at] == '{') next_owner_ = scan_.names.judge(key);
    if (is_opener(text_[at])) return sign;
    const std::size_t quote = quote_size(text_, at);
    Object& object = objects_.back();
    if (ends_in(key, {"value", "values"})) object.values.push_back(at);
    if (ends_in(key, {"data", "plaintext"})) object.contents.push_back(at);
    if (ends_in(key, {"name", "key", "field", "path", "property", "param", "parameter", "header", "type"})) {
      const Span name{at + quote, skip(text_, at + quote, [](char c) { return is_name_char(c) || c == '/'; })};
      const bool is_whole = quote_size(text_, name.end) > 0 || is_one_of(char_at(text_, name.end), ",}");
      const NameVerdict verdict = is_whole ? scan_.names.judge(name.of(text_)) : NameVerdict{};
      if (verdict.certainty >= Certainty::named && verdict.certainty > object.named.certainty) object.named = verdict;
    }
    // Brackets in a string are no structure, unless it holds a document.
    if (quote == 0 || is_one_of(char_at(text_, at + quote), "{[<")) return sign;
    const std::size_t end = budget_.spend(quoted_value(text_, at)).end;
    return end == text_.size() ? sign : end;
  }

  void close() {
    const Object& object = objects_.back();
    take(object.named, object.values);
    take(object.owner, object.values);
    take(object.owner, object.contents);
    objects_.pop_back();
  }

  void take(const NameVerdict& name, const std::vector<std::size_t>& starts) const {
    if (name.certainty < Certainty::named) return;
    for (const std::size_t at : starts) {
      if (budget_.is_spent()) return;
      const bool quoted = quote_size(text_, at) > 0;
      const Span value =
          quoted ? quoted_value(text_, at) : spaced_value(text_, bare_value(text_, at, Lead::list), Lead::list);
      budget_.spend(value);
      // `"tokens":{"value":1200}` counts them.
      const bool amount = !quoted && name.confidence != Confidence::high && all_are(value.of(text_), is_digit);
      if (!amount) ValueJudge(scan_).take(name, value);
    }
  }

  const Scan& scan_;
  std::string_view text_;
  ReadingBudget& budget_;
  std::vector<Object> objects_;
  NameVerdict next_owner_;
};

}  // namespace

void find_in_members(const Scan& scan, ReadingBudget& budget) { MemberReader(scan, budget).read(); }

}  // namespace jfr::filters
