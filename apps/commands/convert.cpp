#include <absl/strings/ascii.h>

#include <filesystem>

#include "apps/options/input_warnings.hpp"
#include "apps/options/policy_options.hpp"
#include "apps/options/profile_options.hpp"
#include "apps/options/selection_options.hpp"
#include "apps/options/table_options.hpp"
#include "libjfr/io/compressed_output.hpp"

namespace jfr::app {
namespace {

namespace fs = std::filesystem;

struct Format {
  std::string name;
  std::vector<std::string> extensions;  // The first is the one that we give.
};

const std::vector<Format>& formats() {
  static const std::vector<Format> all{{"jsonl", {".jsonl", ".ndjson"}}, {"csv", {".csv"}},
                                       {"parquet", {".parquet"}},        {"collapsed", {".collapsed", ".folded"}},
                                       {"pprof", {".pprof", ".pb"}},     {"html", {".html", ".htm"}}};
  return all;
}

// Without that of a compression.
std::string extension_of(fs::path path) {
  if (compression_for(path) != Compression::none) path.replace_extension();
  return absl::AsciiStrToLower(path.extension().string());
}

class Convert : public Command {
  void declare(Flags& flags) override {
    std::vector<std::string> names;
    for (const Format& format : formats()) names.push_back(format.name);
    flags.add_choice("--format", names, format_, "What to write (default: by OUT's extension, or else jsonl)");
    flags.add_count("--stack-depth", stack_depth_, "Write at most this many frames of each stack (default: all)");
    tables_.declare(flags);
    profile_.declare(flags);
    selection_.declare(flags);
    policy_.declare(flags);
    batch_.declare(flags);
  }

  int run(const Invocation& invocation) override {
    const bool fills_folder = tables_.splits() || format_ == "parquet";
    batch_.set_format(fills_folder ? "" : format_for({}).extensions.front(), format_ == "pprof");
    batch_.join_recordings();
    if (tables_.prints_schema()) batch_.discard_outputs();
    const int status =
        batch_.run(invocation, std::bind_front(&Convert::plan, this), std::bind_front(&Convert::write_together, this));
    profile_.finish();
    return status;
  }

  const Format& format_for(const fs::path& output) const {
    const std::string extension = extension_of(output);
    for (const Format& format : formats()) {
      const bool by_extension =
          !tables_.splits() && std::count(format.extensions.begin(), format.extensions.end(), extension) > 0;
      if (format_.empty() ? by_extension : format.name == format_) return format;
    }
    return formats().front();
  }

  void check_extension(const std::string& output, const Format& chosen) const {
    const std::string extension = extension_of(output);
    if (!format_.empty() || tables_.splits() || extension.empty() ||
        std::ranges::count(chosen.extensions, extension) > 0)
      return;
    for (const char* foreign : {".svg", ".png", ".pdf", ".xml", ".xlsx"}) {
      if (extension != foreign) continue;
      throw UsageError(fmt::format("{}: no format has the extension {}; a flame graph is .html, and a table .csv",
                                   output, extension));
    }
    warn(fmt::format("{}: no format has the extension {}, so it gets JSON lines; --format chooses another", output,
                     extension));
  }

  // Throws UsageError for a flag of another format.
  const Format& checked_format(const std::string& output) const {
    const Format& format = format_for(output);
    ProfileFlags::is_profile_format(format.name) ? tables_.refuse(format.name) : profile_.refuse();
    check_extension(output, format);
    return format;
  }

  std::function<void()> treat(Treatment& treatment, const Batch::Item& item) {
    selection_.add_to(treatment, item);
    const auto report_redaction = policy_.add_to(treatment, item);
    return [=] {
      report_redaction();
      warn_about(item, treatment.warnings());
    };
  }

  TableFlags::Request request_for(const Format& format) {
    return {format.name, stack_depth_, std::bind_front(&Convert::treat, this)};
  }

  bool write_together(Runner& runner, const std::string& output, const Batch::ItemMaker& item_for) {
    if (ProfileFlags::is_profile_format(format_for(output).name) || (!runner.many() && !tables_.prints_schema()))
      return false;
    tables_.write_together(runner, item_for, request_for(checked_format(output)));
    return true;
  }

  Batch::Work plan(const Batch::Item& item) {
    const Format& format = checked_format(item.output_name);
    if (!ProfileFlags::is_profile_format(format.name)) return tables_.plan(item, request_for(format));
    Treatment treatment;
    const std::function<void()> report = treat(treatment, item);
    Batch::Work work = profile_.plan(item, treatment, format.name, stack_depth_, batch_.as_one());
    work.report = [report, report_profile = std::move(work.report)] {
      report();
      if (report_profile) report_profile();
    };
    return work;
  }

  std::string format_;
  std::size_t stack_depth_ = SIZE_MAX;
  TableFlags tables_;
  ProfileFlags profile_;
  SelectionOptions selection_;
  PolicyOptions policy_{false};
  Batch batch_{Batch::Writes::text};
};

const bool registered = register_command<Convert>({
    .name = "convert",
    .position = {Purpose::load, 1},
    .summary = "Write recordings as JSON lines, CSV, Parquet, stacks, pprof or a flame graph",
    .usage = {"[OPTION...] IN [OUT]", "[OPTION...] IN... --output OUT", "[OPTION...] IN... --output-dir DIR"},
    .description =
        R"(The output goes to OUT, or to standard output. In jsonl each event is one line, {"type":…,"values":{…}}, in )"
        "file order. A csv table holds one event type, with nested fields flattened. parquet is a folder with a table "
        "for each type, and those of stacks and recordings. "
        "In one output of several recordings, each row says which it is from.\n\n"
        "collapsed, pprof and html add up the stacks of all the recordings: by samples for --profile cpu and wall, by "
        "nanoseconds of waiting for lock, and by bytes for alloc, live and nativemem. html is a flame graph in one "
        "file.\n\n"
        "Nothing is redacted unless --policy or a rule says so.",
    .examples = {"jfr-tool convert --include-events jdk.CPULoad app.jfr | jq .values.machineTotal",
                 "jfr-tool convert --stack-depth 5 app.jfr events.jsonl.zst",
                 "jfr-tool convert --include-events GarbageCollection app.jfr gc.csv",
                 "jfr-tool convert --format csv --split-by-type app.jfr tables",
                 "jfr-tool convert --format parquet recordings --output events",
                 "jfr-tool convert --profile alloc app.jfr flame.html"},
});

}  // namespace
}  // namespace jfr::app
