#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <string>

#include "filters/text/characters.hpp"
#include "filters/text/rules.hpp"

namespace jfr::filters {

// A vocabulary, for looking up short words in any letter case.
class Lexicon {
 public:
  explicit Lexicon(const Vocabulary& vocabulary) {
    lists_of_.reserve(2000);
    for (std::size_t index = 0; index < word_list_keys.size(); ++index)
      for (const std::string& word : vocabulary[static_cast<WordList>(index)]) lists_of_[lowered(word)] |= 1U << index;
  }

  // Whether one of these lists has the word.
  template <WordList... Lists>
  bool has(std::string_view word) const {
    return (lists_with(word) & (... | (1U << static_cast<unsigned>(Lists)))) != 0;
  }
  bool knows(std::string_view word) const { return lists_with(word) != 0; }

  // `localhost`, public sites, and words such as `port`, which say nothing about who made the recording.
  bool is_anonymous_host(std::string_view host) const {
    return has<WordList::public_hosts, WordList::prose, WordList::descriptive>(host.starts_with("www.") ? host.substr(4)
                                                                                                        : host);
  }
  bool is_prose(std::string_view word) const { return has<WordList::prose>(word); }
  bool is_common(std::string_view word) const {
    return has<WordList::common, WordList::prose, WordList::settings, WordList::choices>(word);
  }

 private:
  std::uint32_t lists_with(std::string_view word) const {
    std::array<char, 64> lower;
    if (word.size() > lower.size()) return 0;
    std::ranges::transform(word, lower.begin(), to_lower);
    const auto found = lists_of_.find(absl::string_view(lower.data(), word.size()));
    return found == lists_of_.end() ? 0 : found->second;
  }

  absl::flat_hash_map<std::string, std::uint32_t> lists_of_;
};

}  // namespace jfr::filters
