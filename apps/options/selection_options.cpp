#include "apps/options/selection_options.hpp"

#include "filters/selection/event_filters.hpp"

namespace jfr::app {

void SelectionOptions::declare(Flags& flags) {
  using Subject = filters::FilterList::Subject;
  const auto add = [&](const char* name, Subject subject, bool excludes, const char* help) {
    const auto set = [=, this](const std::string& text) {
      lists_.push_back(filters::FilterList::parse(subject, excludes, text));
    };
    flags.add({.name = name, .value_name = "LIST", .help = help, .set = set, .repeatable = true});
  };
  flags.section("Filters (a LIST is names or globs with commas between; an event must pass every filter)");
  add("--include-events", Subject::events, false, "Keep only these event types, by simple or full name");
  add("--exclude-events", Subject::events, true, "Remove these event types");
  add("--include-categories", Subject::categories, false, "Keep only these categories, such as GC or JVM");
  add("--exclude-categories", Subject::categories, true, "Remove these categories");
  add("--include-threads", Subject::threads, false, "Keep only the events of these threads");
  add("--exclude-threads", Subject::threads, true, "Remove the events of these threads");
}

void SelectionOptions::add_to(Treatment& treatment, const Batch::Item& item) const {
  filters::add_filters(treatment, lists_, item.output_is_stream);
}

}  // namespace jfr::app
