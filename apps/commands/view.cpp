#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <filesystem>

#include "analysis/views/views.hpp"
#include "apps/batch/file_list.hpp"
#include "apps/batch/input_flags.hpp"
#include "apps/options/reading_options.hpp"
#include "apps/shell/view_options.hpp"

namespace jfr::app {
namespace {

std::string list_of_views() {
  std::string text;
  for (const auto& [group, heading] : {std::pair{"jvm", "The JVM"},
                                       {"environment", "Its environment"},
                                       {"application", "The application"},
                                       {"more", "Beyond the JDK's"}}) {
    std::vector<std::string> names;
    for (const views::View& view : views::all_views()) {
      if (view.group == group) names.push_back(view.name);
    }
    std::ranges::sort(names);
    text += fmt::format("\n\n{}: {}.", heading, absl::StrJoin(names, ", "));
  }
  return text;
}

class ShowView : public Command {
  void declare(Flags& flags) override {
    view_.declare(flags);
    reading_.declare(flags);
    declare_file_lists(flags, lists_);
  }

  int run(const Invocation& invocation) override {
    std::vector<std::string> names = invocation.words;
    std::error_code ignored;
    const bool starts_with_a_file =
        !names.empty() && views::find_view(names.front()) == nullptr && std::filesystem::exists(names.front(), ignored);
    if (names.empty() ||
        (starts_with_a_file && ((names.size() == 1 && lists_.empty()) || views::find_view(names.back()) != nullptr))) {
      throw UsageError("the view is missing; it comes before the recordings, and 'jfr-tool help view' lists them all");
    }
    const std::string name = names.front();
    names.erase(names.begin());
    add_listed_names(names, lists_);
    const auto recordings = reading_.open(names, invocation);
    view_.shows_query = invocation.verbose;
    view_.print(name, *recordings);
    return is_complete(*recordings) ? exit_success : exit_error;
  }

  ViewOptions view_;
  ReadingOptions reading_;
  std::vector<std::string> lists_;
};

const bool registered = register_command<ShowView>({
    .name = "view",
    .position = {Purpose::find, 1},
    .summary = "Show a named view of recordings, as 'jfr view' does",
    .usage = {"[OPTION...] VIEW IN..."},
    .description =
        "VIEW is one of the names below, or an event type. 'types' lists the event types, 'all-events' shows "
        "them all, and 'all-views' shows all of the JDK's views. Several recordings are taken as one. "
        "--verbose prints a view's query, which 'jfr-tool query' takes too.",
    .examples = {"jfr-tool view hot-methods app.jfr", "jfr-tool view gc --last 5m --format csv app.jfr",
                 "jfr-tool view --cell-height 5 JavaMonitorEnter app.jfr"},
    .first_words = views::view_names,
    .more_description = list_of_views,
});

}  // namespace
}  // namespace jfr::app
