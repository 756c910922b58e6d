#pragma once

#include <atomic>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "filters/selection/filter_list.hpp"
#include "libjfr/reading/selection.hpp"

namespace jfr::filters {

// Selects one recording's events by one list of thread names. An event without a named thread matches no item.
class ThreadFilter : public Selection {
 public:
  explicit ThreadFilter(FilterList list) : list_(std::move(list)), matched_(list_.items.size()) {}

  void restrict(const Chunk& chunk, EventSelector& selector) override;
  // Looks for the names of threads whose events were removed.
  void inspect_output(const Chunk& chunk, Bytes records) override;
  std::vector<std::string> warnings() const override;

 private:
  bool lists(std::string_view name);
  void note_remaining(std::string_view name, const char* place);

  FilterList list_;
  std::vector<std::atomic<bool>> matched_;  // By item.
  std::mutex mutex_;
  std::set<std::string, std::less<>> remaining_names_;
  std::set<std::string> remaining_places_;
};

}  // namespace jfr::filters
