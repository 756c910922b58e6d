#pragma once

#include <functional>
#include <string>

#include "filters/text/literal_set.hpp"
#include "filters/text/text_table.hpp"

namespace jfr::filters {

// What each pseudonym of a run stands for. Thread-safe.
class PseudonymLog {
 public:
  static constexpr std::size_t part_count = SharedTextTable<std::string_view>::part_count;

  // Where two values share a pseudonym, as a host's spellings do, the one that sorts first is kept.
  void add(std::string_view pseudonym, std::string_view original);
  // Values that were masked where they are named, and stayed elsewhere. The log's texts get masks in their place.
  void conceal(const std::vector<std::string>& values);

  // After the last add(). Empties one part, in an order that depends on its pseudonyms alone.
  void take_part(std::size_t index,
                 const std::function<void(std::string_view pseudonym, std::string_view original)>& visit);

 private:
  SharedTextTable<std::string_view> originals_;
  std::mutex mutex_;
  std::vector<std::string> concealed_;
  std::once_flag indexed_;
  LiteralSet concealed_set_;
};

}  // namespace jfr::filters
