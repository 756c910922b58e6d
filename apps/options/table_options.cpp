#include "apps/options/table_options.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "apps/batch/input_flags.hpp"
#include "apps/options/input_warnings.hpp"
#include "libjfr/io/compressed_output.hpp"
#include "libjfr/io/text_file.hpp"

namespace jfr::app {
namespace {

using datasets::Export;

constexpr std::size_t largest_schema_in_mib = 256;

Work work_for(const Batch::Item& item, Export& whole, bool is_alone, const Treatment& treatment,
              const std::function<void()>& report) {
  const datasets::Recording recording{item.input_name, item.input->size(), is_alone};
  return {treatment.passes(whole.pass(treatment, recording)), [=] {
            report();
            warn_of_undeclared_events(item, *recording.undeclared_events);
          }};
}

}  // namespace

void TableFlags::declare(Flags& flags) {
  flags.section("For jsonl, csv and parquet");
  flags.add_list("--fields", fields_, "Write only these fields of each event, or paths such as eventThread/javaName");
  flags.add_choice("--shape", {"plain", "jdk"}, shape_,
                   "Values for jq and DuckDB (default), or as 'jfr print --json' has them");
  flags.add_switch("--split-by-type", split_, "Write a file for each event type into the folder OUT");
  flags.add_switch("--skip-damaged", skips_damaged_, "Write one output of several recordings even if some fail");
  flags.add_switch("--print-schema", prints_schema_,
                   "Print the columns that csv or parquet would have, and write nothing");
  flags.add_text("--schema", "FILE", schema_file_,
                 "Use the columns that --print-schema printed, in one run or several");
}

void TableFlags::refuse(const std::string& format) const {
  if (split_ || !shape_.empty() || !fields_.empty() || skips_damaged_ || prints_schema_ || schema_file_) {
    throw UsageError(
        "--fields, --shape, --split-by-type, --skip-damaged and the schema's flags are for tables, not for " + format);
  }
}

std::shared_ptr<datasets::Schema> TableFlags::new_schema(const Request& request, bool several) const {
  using enum datasets::Format;
  const datasets::Format format = request.format == "parquet" ? parquet : request.format == "csv" ? csv : json_lines;
  if (format == parquet && shape_ == "jdk") throw UsageError("--shape jdk is for jsonl and csv, not for parquet");
  if (format == json_lines && (prints_schema_ || schema_file_))
    throw UsageError("--print-schema and --schema need --format csv or parquet");
  datasets::Options options{format, {shape_ == "jdk" ? JsonShape::jdk : JsonShape::plain, request.stack_depth}};
  options.names_recordings = several || format == parquet;
  for (const std::string& field : fields_) options.fields.push_back(datasets::parse_field(field));
  auto schema = std::make_shared<datasets::Schema>(std::move(options));
  if (!schema_file_) return schema;
  const std::string text = read_text(open_file_or_standard_input(*schema_file_), largest_schema_in_mib);
  try {
    schema->add_text(text);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", *schema_file_, error.what()));
  }
  return schema;
}

datasets::Destination TableFlags::destination(const Batch::Item& item, const Request& request,
                                              const OutputOptions& options) const {
  const bool is_parquet = request.format == "parquet";
  if (!split_ && !is_parquet) return {item.open_output, item.output_name == "-" && ::isatty(STDOUT_FILENO) != 0};
  if (item.output_name == "-")
    throw UsageError(
        fmt::format("{} needs a folder to write into, as OUT", is_parquet ? "--format parquet" : "--split-by-type"));
  datasets::Destination folder{.folder = item.output_name, .extension = "." + request.format, .options = options};
  if (compression_for(folder.folder) == Compression::none) return folder;
  if (is_parquet) throw UsageError("Parquet compresses its own pages, so it takes no --compress, .zst or .gz");
  folder.extension += folder.folder.extension();
  folder.folder.replace_extension();
  return folder;
}

Work TableFlags::plan(const Batch::Item& item, const Request& request) const {
  if (prints_schema_) throw UsageError("--print-schema writes nothing, so it takes no --output-dir");
  if (!shared_schema_ || needs_survey(request)) shared_schema_ = new_schema(request, false);
  const auto whole =
      Export::make(shared_schema_, destination(item, request, {item.input->permissions(), item.input->files()}));
  Treatment treatment;
  const std::function<void()> report = request.treat(treatment, item);
  if (needs_survey(request)) treatment.preparation.push_back(shared_schema_->survey(treatment));
  return work_for(item, *whole, true, treatment, [=] {
    report();
    warn_about(item, whole->warnings());
  });
}

// Each round treats a recording anew, since what a treatment has learned of thousands would not fit in memory.
void TableFlags::write_together(Runner& runner, const Batch::ItemMaker& item_for, const Request& request) const {
  const std::shared_ptr<datasets::Schema> schema = new_schema(request, runner.many());
  std::shared_ptr<Export> whole;
  bool is_stream = false;
  const auto begin = [&](std::size_t index, const std::shared_ptr<Input>& input) {
    Batch::Item item = item_for(index, input);
    is_stream = item.output_is_stream;
    // Before anything is read, so that a wrong output is found at once.
    if (!whole && !prints_schema_)
      whole = Export::make(schema, destination(item, request, {runner.found().permissions, runner.found().files}));
    return item;
  };
  const auto survey = [&](std::size_t index, const std::shared_ptr<Input>& input) -> Work {
    Treatment treatment;
    request.treat(treatment, begin(index, input));
    return {treatment.passes(schema->survey(treatment))};
  };
  if (needs_survey(request)) runner.run({.plan = survey, .last = prints_schema_});
  if (!goes_on(runner)) return;
  if (prints_schema_) return print(schema->text());

  const auto write = [&](std::size_t index, const std::shared_ptr<Input>& input) {
    const Batch::Item item = begin(index, input);
    whole->open();
    Treatment treatment;
    const std::function<void()> report = request.treat(treatment, item);
    return work_for(item, *whole, false, treatment, [this, input, report] {
      if (skips_damaged_) warn_of_notes(*input);
      report();
    });
  };
  // A recording can fail after some of its rows. Then all is written again, without it.
  for (std::size_t failures = runner.failures();; failures = runner.failures()) {
    runner.run({.plan = write, .last = !skips_damaged_, .shows_progress = !is_stream});
    if (whole) whole->check();
    if (runner.failures() == failures || is_stream) break;
    if (!goes_on(runner)) return;
    whole = nullptr;
  }
  if (!whole) return;
  whole->commit();
  for (const std::string& warning : whole->warnings()) warn(warning);
}

bool TableFlags::goes_on(const Runner& runner) const {
  if (runner.failures() == 0) return true;
  if (!skips_damaged_ && runner.failures() < runner.size())
    complain(
        "nothing is written; --skip-damaged leaves out the recordings that fail, and --salvage keeps their sound "
        "chunks");
  return skips_damaged_ && runner.failures() < runner.size();
}

}  // namespace jfr::app
