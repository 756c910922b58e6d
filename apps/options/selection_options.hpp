#pragma once

#include <vector>

#include "apps/batch/batch.hpp"
#include "apps/cli/flags.hpp"
#include "filters/selection/filter_list.hpp"
#include "libjfr/writing/treatment.hpp"

namespace jfr::app {

// The flags that choose events.
class SelectionOptions {
 public:
  void declare(Flags& flags);
  void add_to(Treatment& treatment, const Batch::Item& item) const;

 private:
  std::vector<filters::FilterList> lists_;
};

}  // namespace jfr::app
