#pragma once

#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "filters/selection/filter_list.hpp"
#include "libjfr/pipeline/pass.hpp"
#include "libjfr/reading/metadata_memo.hpp"
#include "libjfr/reading/selection.hpp"

namespace jfr::filters {

// Selects one recording's events by one list of event or category names. check() refuses an exclusion that matched
// nothing and looks like a typo or a guess; warnings() names every other item that matched nothing.
class TypeFilter : public Selection {
 public:
  explicit TypeFilter(FilterList list) : list_(std::move(list)), matched_(list_.items.size()) {}

  void restrict(const Chunk& chunk, EventSelector& selector) override;
  void check() const override;
  std::vector<std::string> warnings() const override;

  // A pass for outputs that cannot be taken back, which runs check() before anything is written. It stops as soon as
  // every item has matched, usually in the first chunk.
  static std::shared_ptr<Pass> check_ahead(std::vector<std::shared_ptr<TypeFilter>> filters);

 private:
  class CheckAhead;

  std::vector<const Type*> dropped_types(const Metadata& metadata);
  bool all_matched() const;
  std::string likely_meant(const std::string& item) const;
  std::string complaint(const std::string& item, const std::string& meant) const;

  FilterList list_;
  MetadataMemo<std::vector<const Type*>> dropped_;
  mutable std::mutex mutex_;
  bool saw_types_ = false;                       // Not if other recordings gave all of this one's chunks.
  std::vector<bool> matched_;                    // By item.
  std::set<std::string, std::less<>> declared_;  // Gathered only while some item has not matched.
};

}  // namespace jfr::filters
