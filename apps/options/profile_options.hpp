#pragma once

#include <string>
#include <string_view>

#include "apps/batch/batch.hpp"
#include "apps/cli/flags.hpp"
#include "libjfr/writing/treatment.hpp"

namespace jfr::app {

// The flags of the formats that add up stacks (collapsed, pprof and html), and the work that they ask for.
class ProfileFlags {
 public:
  void declare(Flags& flags);

  static bool is_profile_format(std::string_view format);
  // For any other format. Throws UsageError if one of the flags was given.
  void refuse() const;

  Batch::Work plan(const Batch::Item& item, const Treatment& treatment, std::string_view format,
                   std::size_t stack_depth) const;

 private:
  std::string profile_;
};

}  // namespace jfr::app
