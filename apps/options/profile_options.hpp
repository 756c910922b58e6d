#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "apps/batch/batch.hpp"
#include "apps/cli/flags.hpp"
#include "libjfr/writing/treatment.hpp"

namespace jfr::profiles {
struct ProfileRequest;
}

namespace jfr::app {

// --profile and --weight.
class ProfileChoice {
 public:
  void declare(Flags& flags);
  bool is_made() const { return profile_ || weight_; }
  // The one that is asked for, if any, and then the other kinds. Throws UsageError.
  std::vector<profiles::ProfileRequest> requests() const;

 private:
  std::optional<std::string> profile_;
  std::optional<std::string> weight_;
};

// The flags of the formats that add up stacks (collapsed, pprof and html), and the work that they ask for.
class ProfileFlags {
 public:
  void declare(Flags& flags);

  static bool is_profile_format(std::string_view format);
  // For any other format. Throws UsageError if one of the flags was given.
  void refuse() const;

  // Recordings that are `joined` add up to one graph, which finish() writes.
  Batch::Work plan(const Batch::Item& item, const Treatment& treatment, std::string_view format,
                   std::size_t stack_depth, bool joined);
  void finish();

 private:
  class Graph;

  ProfileChoice choice_;
  bool by_thread_ = false;
  bool reverse_ = false;
  bool lines_ = false;
  std::shared_ptr<Graph> joined_;
};

}  // namespace jfr::app
