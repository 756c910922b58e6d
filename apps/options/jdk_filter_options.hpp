#pragma once

#include "apps/cli/flags.hpp"
#include "filters/selection/event_filters.hpp"

namespace jfr::app {

// --events and --categories, as the JDK's `jfr print` and `jfr metadata` spell their filters.
class JdkFilterOptions {
 public:
  void declare(Flags& flags) {
    using Subject = filters::FilterList::Subject;
    const auto add = [&](const char* name, Subject subject, const char* help) {
      const auto set = [=, this](const std::string& text) {
        lists_.emplace_back(filters::FilterList::parse(subject, false, text)).origin = name;
      };
      flags.add({.name = name, .value_name = "LIST", .help = help, .set = set, .repeatable = true});
    };
    add("--events", Subject::events, "Only these event types: simple or full names or globs, with commas between");
    add("--categories", Subject::categories, "Only these categories, such as GC or JVM");
  }

  void add_to(Treatment& treatment) const { filters::add_filters(treatment, lists_, false); }

 private:
  std::vector<filters::FilterList> lists_;
};

}  // namespace jfr::app
