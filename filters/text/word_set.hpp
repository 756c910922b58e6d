#pragma once

#include <absl/container/flat_hash_set.h>

#include <array>
#include <string>
#include <vector>

#include "filters/text/characters.hpp"
#include "filters/text/rules.hpp"

namespace jfr::filters {

// Short words, in any letter case.
class WordSet {
 public:
  explicit WordSet(const std::vector<std::string>& words) {
    words_.reserve(words.size());
    for (const std::string& word : words) words_.insert(lowered(word));
  }

  bool contains(std::string_view word) const {
    std::array<char, 64> lower;
    if (word.size() > lower.size()) return false;
    std::transform(word.begin(), word.end(), lower.begin(), to_lower);
    return words_.contains(absl::string_view(lower.data(), word.size()));
  }

 private:
  absl::flat_hash_set<std::string> words_;
};

// The lists of a vocabulary that describe values.
struct ValueWords {
  explicit ValueWords(const Vocabulary& vocabulary)
      : settings(vocabulary.settings),
        prose(vocabulary.prose),
        common(vocabulary.common),
        domains(vocabulary.domains),
        public_hosts(vocabulary.public_hosts) {}

  bool is_common(std::string_view word) const {
    return common.contains(word) || prose.contains(word) || settings.contains(word);
  }

  WordSet settings;
  WordSet prose;
  WordSet common;
  WordSet domains;
  WordSet public_hosts;
};

}  // namespace jfr::filters
