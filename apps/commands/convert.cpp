#include <absl/strings/ascii.h>
#include <unistd.h>

#include <filesystem>

#include "analysis/datasets/csv_pass.hpp"
#include "apps/options/input_warnings.hpp"
#include "apps/options/policy_options.hpp"
#include "apps/options/profile_options.hpp"
#include "apps/options/selection_options.hpp"
#include "libjfr/export/json_lines.hpp"
#include "libjfr/io/compressed_output.hpp"
#include "libjfr/io/input.hpp"

namespace jfr::app {
namespace {

namespace fs = std::filesystem;

struct Format {
  std::string name;
  std::vector<std::string> extensions;  // The first is the one that we give.
};

const std::vector<Format>& formats() {
  static const std::vector<Format> all{{"jsonl", {".jsonl", ".ndjson"}},
                                       {"csv", {".csv"}},
                                       {"collapsed", {".collapsed", ".folded"}},
                                       {"pprof", {".pprof", ".pb"}},
                                       {"html", {".html", ".htm"}}};
  return all;
}

// Splits `a.csv.gz` into `a.csv` and `.gz`.
std::pair<fs::path, std::string> without_compression(const fs::path& path) {
  if (compression_for(path) == Compression::none) return {path, ""};
  return {fs::path(path).replace_extension(), path.extension()};
}

// Without that of a compression.
std::string extension_of(const fs::path& path) {
  return absl::AsciiStrToLower(without_compression(path).first.extension().string());
}

class Convert : public Command {
  void declare(Flags& flags) override {
    std::vector<std::string> names;
    for (const Format& format : formats()) names.push_back(format.name);
    flags.add_choice("--format", names, format_, "What to write (default: by OUT's extension, or else jsonl)");
    flags.add_count("--stack-depth", json_.stack_depth, "Write at most this many frames of each stack (default: all)");
    flags.section("For jsonl and csv");
    flags.add_choice("--shape", {"plain", "jdk"}, shape_,
                     "Values for jq and DuckDB (default), or as 'jfr print --json' has them");
    flags.add_list("--fields", json_.fields, "Write only these fields of each event");
    flags.add_switch("--split-by-type", split_, "Write a file for each event type into the folder OUT");
    profile_.declare(flags);
    selection_.declare(flags);
    policy_.declare(flags);
    batch_.declare(flags);
  }

  int run(const Invocation& invocation) override {
    json_.shape = shape_ == "jdk" ? JsonShape::jdk : JsonShape::plain;
    json_format_ = std::make_shared<JsonFormat>(json_);
    batch_.set_format(split_ ? "" : format_for({}).extensions.front(), format_ == "pprof");
    batch_.join_recordings();
    const int status = batch_.run(invocation, [&](const Batch::Item& item) { return plan(item); });
    profile_.finish();
    return status;
  }

  const Format& format_for(const fs::path& output) const {
    const std::string extension = extension_of(output);
    for (const Format& format : formats()) {
      const bool by_extension =
          !split_ && std::count(format.extensions.begin(), format.extensions.end(), extension) > 0;
      if (format_.empty() ? by_extension : format.name == format_) return format;
    }
    return formats().front();
  }

  void check_extension(const std::string& output, const Format& chosen) const {
    const std::string extension = extension_of(output);
    if (!format_.empty() || split_ || extension.empty() || std::ranges::count(chosen.extensions, extension) > 0) return;
    for (const char* foreign : {".svg", ".png", ".pdf", ".xml", ".xlsx", ".parquet"}) {
      if (extension != foreign) continue;
      throw UsageError(fmt::format("{}: no format has the extension {}; a flame graph is .html, and a table .csv",
                                   output, extension));
    }
    warn(fmt::format("{}: no format has the extension {}, so it gets JSON lines; --format chooses another", output,
                     extension));
  }

  Batch::Work plan(const Batch::Item& item) {
    const Format& format = format_for(item.output_name);
    const bool is_profile = ProfileFlags::is_profile_format(format.name);
    if (is_profile && (split_ || !shape_.empty() || !json_.fields.empty())) {
      throw UsageError("--fields, --shape and --split-by-type are for jsonl and csv, not for " + format.name);
    }
    if (!is_profile) profile_.refuse();
    if (!is_profile && batch_.as_one() && item.one_of_many) throw UsageError("more than one need --output-dir");
    if (split_ && item.output_name == "-") throw UsageError("--split-by-type needs a folder to write into, as OUT");
    check_extension(item.output_name, format);

    Treatment treatment;
    selection_.add_to(treatment, item);
    const auto report_redaction = policy_.add_to(treatment, item);
    Batch::Work work = is_profile ? profile_.plan(item, treatment, format.name, json_.stack_depth, batch_.as_one())
                                  : plan_tables(item, treatment, format);
    work.report = [=, report_format = std::move(work.report)] {
      report_redaction();
      warn_about(item, treatment.warnings());
      report_format();
    };
    return work;
  }

  Batch::Work plan_tables(const Batch::Item& item, Treatment treatment, const Format& format) const {
    TableDestination destination = item.open_output;
    const auto has_output = std::make_shared<bool>(!split_);
    if (split_) {
      destination = TableOpener([item, has_output, extension = format.extensions.front()](const std::string& stem) {
        *has_output = true;
        const auto [folder, compression] = without_compression(item.output_name);
        return open_output(
            folder / (stem + extension + compression),
            {.permissions = item.input->permissions(), .inputs = item.input->files(), .create_folders = true});
      });
    }
    std::shared_ptr<TablePass> pass;
    if (format.name == "csv") {
      const auto survey = std::make_shared<CsvSurvey>(treatment, json_, !split_);
      const bool for_terminal = item.output_name == "-" && ::isatty(STDOUT_FILENO) != 0;
      pass = std::make_shared<CsvPass>(treatment, destination, json_format_, survey, for_terminal);
      treatment.preparation.push_back(survey);
    } else {
      pass = std::make_shared<JsonLinesPass>(treatment, destination, json_format_);
    }
    return {treatment.passes(pass), [=] {
              for (const std::string& field : pass->missing_fields()) {
                warn_about(item, {fmt::format("--fields '{}' is no field of any selected event type", field)});
              }
              if (!*has_output) warn_about(item, {"no event is selected, so no file is written"});
              warn_of_undeclared_events(item, pass->undeclared_events());
            }};
  }

  std::string format_;
  std::string shape_;
  ProfileFlags profile_;
  bool split_ = false;
  JsonOptions json_;
  std::shared_ptr<JsonFormat> json_format_;
  SelectionOptions selection_;
  PolicyOptions policy_{false};
  Batch batch_{Batch::Writes::text};
};

const bool registered = register_command<Convert>({
    .name = "convert",
    .position = 210,
    .summary = "Write a recording as JSON lines, CSV, collapsed stacks, pprof or a flame graph",
    .usage = {"[OPTION...] IN [OUT]", "[OPTION...] IN... --output-dir DIR"},
    .description =
        R"(The output goes to OUT, or to standard output. In jsonl each event is one line, {"type":…,"values":{…}}, in )"
        "file order. A csv table holds one event type, with nested fields flattened.\n\n"
        "collapsed, pprof and html add up the stacks of all the recordings: by samples for --profile cpu and wall, by "
        "nanoseconds of waiting for lock, and by bytes for alloc, live and nativemem. html is a flame graph in one "
        "file.\n\n"
        "Nothing is redacted unless --policy or a rule says so.",
    .examples = {"jfr-tool convert --include-events jdk.CPULoad app.jfr | jq .values.machineTotal",
                 "jfr-tool convert --stack-depth 5 app.jfr events.jsonl.zst",
                 "jfr-tool convert --include-events GarbageCollection app.jfr gc.csv",
                 "jfr-tool convert --format csv --split-by-type app.jfr tables",
                 "jfr-tool convert --profile alloc app.jfr flame.html"},
});

}  // namespace
}  // namespace jfr::app
