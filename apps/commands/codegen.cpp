#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "apps/batch/input_flags.hpp"
#include "apps/cli/messages.hpp"
#include "apps/options/input_warnings.hpp"
#include "apps/options/selection_options.hpp"
#include "libjfr/codegen/header.hpp"
#include "libjfr/codegen/merged_types.hpp"
#include "libjfr/codegen/spelling.hpp"

namespace jfr::app {
namespace {

class Codegen : public Command {
  void declare(Flags& flags) override {
    flags.add_text("--namespace", "NAME", namespace_, "Put the structs in this namespace (default: jfr_types)");
    flags.add_text("--output", "FILE", output_, "Write here instead of to standard output").short_name = "-o";
    flags.add_switch("--force", force_, "Replace an existing header");
    Flags filters;
    selection_.declare(filters);
    flags.section("Filters (a LIST is names or globs with commas between; a type must pass every filter)");
    for (const Flag& flag : filters.all()) {
      if (flag.name.ends_with("-events") || flag.name.ends_with("-categories")) flags.add(flag);
    }
    declare_input_flags(flags, input_options_);
  }

  int run(const Invocation& invocation) override {
    const std::string namespace_name = namespace_.value_or("jfr_types");
    const std::string output_name = output_.value_or("-");
    if (invocation.words.empty()) throw UsageError("no recording is given");
    if (!codegen::is_namespace_name(namespace_name)) {
      throw UsageError(fmt::format("'{}' cannot name a namespace; use one such as shop::events", namespace_name));
    }
    if (!force_ && output_name != "-" && std::filesystem::is_regular_file(output_name)) {
      throw Error(fmt::format("{} exists and is kept; use --force to replace it", output_name));
    }

    for (const std::string& path : invocation.words) {
      for (const auto& member : open_recordings(path, input_options_).members) read(member.input, invocation);
    }
    const auto& entries = merged_.entries();
    const auto count = std::count_if(entries.begin(), entries.end(), [](const auto& e) { return e.second.selected; });
    if (count == 0) throw Error("no event type is left to generate a struct for");

    const auto output = open_output(output_name, output_options_);
    output->write(as_bytes(codegen::header_text(merged_, namespace_name)));
    output->commit();
    if (output_name != "-") report(fmt::format("Wrote {} with {} event type(s)", output_name, count));
    return exit_success;
  }

  void read(const std::shared_ptr<Input>& input, const Invocation& invocation) {
    Treatment treatment;
    selection_.add_to(treatment, {.input_name = input->name(), .input = input});
    run_job({input, treatment.passes(std::make_shared<codegen::MergeTypesPass>(treatment, merged_))},
            invocation.pipeline);
    warn_of_notes(*input);
    warn_about(input->name(), treatment.warnings());
    protect_input(*input, output_options_);
  }

  std::optional<std::string> namespace_;
  std::optional<std::string> output_;
  bool force_ = false;
  SelectionOptions selection_;
  InputOptions input_options_;
  OutputOptions output_options_;
  codegen::MergedTypes merged_;
};

const bool registered = register_command<Codegen>({
    .name = "codegen",
    .position = {Purpose::program, 2},
    .summary = "Write a C++ header with a struct for each of a recording's event types",
    .usage = {"[OPTION...] IN..."},
    .description = "The structs are for libjfr's typed handlers. jdk.ExecutionSample becomes JdkExecutionSample.\n\n"
                   "The types of all chunks and recordings are merged by name, and a field that only some have "
                   "becomes a std::optional. So give a recording from each JDK that the program must read.",
    .examples = {"jfr-tool codegen app.jfr --namespace shop --output shop_events.hpp",
                 "jfr-tool codegen jdk17.jfr jdk25.jfr --include-categories GC"},
});

}  // namespace
}  // namespace jfr::app
