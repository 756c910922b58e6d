#include <filesystem>

#include "apps/batch/file_list.hpp"
#include "apps/batch/input_flags.hpp"
#include "apps/options/reading_options.hpp"
#include "apps/shell/result_options.hpp"

namespace jfr::app {
namespace {

class RunQuery : public Command {
  void declare(Flags& flags) override {
    result_.declare(flags);
    reading_.declare(flags);
    declare_file_lists(flags, lists_);
  }

  int run(const Invocation& invocation) override {
    std::vector<std::string> names = invocation.words;
    std::error_code ignored;
    if (names.empty() ||
        (names.back().find(".jfr") != std::string::npos && std::filesystem::exists(names.back(), ignored))) {
      throw UsageError("the query is missing; it comes last, after the recordings");
    }
    query::Query query(names.back());
    names.pop_back();
    add_listed_names(names, lists_);

    const auto recordings = reading_.open(names, invocation);
    result_.print(query, *recordings);
    return is_complete(*recordings) ? exit_success : exit_error;
  }

  ResultOptions result_;
  ReadingOptions reading_;
  std::vector<std::string> lists_;
};

const bool registered = register_command<RunQuery>({
    .name = "query",
    .position = {Purpose::find, 3},
    .summary = "Answer a JfrPath query about recordings",
    .usage = {"[OPTION...] IN... QUERY"},
    .description =
        "A query starts from events/TYPE, metadata, chunks or cp. Fields follow after slashes, predicates in brackets, "
        "and operators after bars. Several recordings are taken as one.\n\n"
        "The operators are count, sum, stats, quantiles, sketch, groupBy, top, select, filter, decorateByTime, "
        "decorateByKey, len, uppercase, lowercase, trim, contains, replace, abs, round, floor and ceil. In 'jfr-tool "
        "shell', 'help OPERATOR' explains each.\n\n"
        "top sorts, and stats averages. A time without a unit is in nanoseconds, a load is a fraction (0.95 or 95%), "
        "and ~ must match the whole text; contains(FIELD, TEXT) searches it.",
    .examples = {"jfr-tool query app.jfr 'events/* | groupBy(eventType) | top(10)'",
                 "jfr-tool query app.jfr 'ExecutionSample | groupBy(stackTrace/frames/0/method) | top(10)'",
                 "jfr-tool query app.jfr 'GarbageCollection[duration>10ms] | select(name, duration)' --format csv"},
});

}  // namespace
}  // namespace jfr::app
