#pragma once

#include <vector>

#include "apps/batch/batch.hpp"
#include "apps/cli/flags.hpp"
#include "filters/selection/filter_list.hpp"
#include "filters/selection/time_window.hpp"
#include "libjfr/writing/treatment.hpp"

namespace jfr::app {

// The flags that choose events.
class SelectionOptions {
 public:
  void declare(Flags& flags);
  // Or only these, which declare() includes.
  void declare_window(Flags& flags);
  void add_to(Treatment& treatment, const Batch::Item& item) const;

 private:
  filters::TimeWindow window() const;

  std::vector<filters::FilterList> lists_;
  std::vector<jfrpath::EventCondition> conditions_;
  filters::TimeWindow window_;
  std::optional<std::int64_t> last_;
  std::optional<std::int64_t> before_;
  std::optional<std::int64_t> after_;
};

}  // namespace jfr::app
