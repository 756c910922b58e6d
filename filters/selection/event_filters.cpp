#include "filters/selection/event_filters.hpp"

#include "filters/selection/thread_filter.hpp"
#include "filters/selection/type_filter.hpp"

namespace jfr::filters {

void add_filters(Treatment& treatment, std::span<const FilterList> lists, bool check_first) {
  std::vector<std::shared_ptr<TypeFilter>> exclusions;
  for (const FilterList& list : lists) {
    if (list.subject == FilterList::Subject::threads) {
      treatment.selections.push_back(std::make_shared<ThreadFilter>(list));
      continue;
    }
    const auto filter = std::make_shared<TypeFilter>(list);
    treatment.selections.push_back(filter);
    if (list.excludes) exclusions.push_back(filter);
  }
  if (check_first && !exclusions.empty()) treatment.preparation.push_back(TypeFilter::check_ahead(exclusions));
}

}  // namespace jfr::filters
