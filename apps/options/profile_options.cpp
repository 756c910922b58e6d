#include "apps/options/profile_options.hpp"

#include "analysis/profiles/profile_pass.hpp"
#include "apps/options/input_warnings.hpp"
#include "libjfr/io/compressed_output.hpp"

namespace jfr::app {
namespace {

const std::vector<std::string> kinds{"cpu", "wall", "alloc", "lock"};  // By ProfileKind.

}  // namespace

void ProfileFlags::declare(Flags& flags) {
  flags.section("For collapsed, pprof and html");
  flags.add_choice("--profile", kinds, profile_, "What the stacks are weighted by (default: cpu)");
}

bool ProfileFlags::is_profile_format(std::string_view format) {
  return format == "collapsed" || format == "pprof" || format == "html";
}

void ProfileFlags::refuse() const {
  if (!profile_.empty()) throw UsageError("--profile needs --format collapsed, pprof or html");
}

Batch::Work ProfileFlags::plan(const Batch::Item& item, const Treatment& treatment, std::string_view format,
                               std::size_t stack_depth) const {
  using enum ProfileOptions::Format;
  const std::string kind = profile_.empty() ? kinds.front() : profile_;
  const auto index = std::find(kinds.begin(), kinds.end(), kind) - kinds.begin();
  OutputOpener open = item.open_output;
  // The format is defined as gzipped.
  if (format == "pprof" && compression_for(item.output_name) == Compression::none) {
    open = [item] { return compressed_output(item.open_output(), Compression::gzip); };
  }
  const auto written = format == "pprof" ? pprof : format == "html" ? html : collapsed;
  const auto pass = std::make_shared<ProfilePass>(
      treatment, open, ProfileOptions{written, static_cast<ProfileKind>(index), stack_depth});
  return {treatment.passes(pass), [=] {
            if (pass->found_nothing()) warn_about(item, {"no event counts for --profile " + kind + ", so it is empty"});
            if (const auto count = pass->idle_samples(); count > 0) {
              warn_about(item,
                         {fmt::format("{} samples are of sleeping threads: this is a wall-clock recording", count)});
            }
          }};
}

}  // namespace jfr::app
