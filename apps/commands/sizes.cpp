#include "analysis/sizes/sizes.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "apps/batch/batch.hpp"
#include "apps/cli/messages.hpp"
#include "apps/options/input_warnings.hpp"
#include "apps/options/selection_options.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr::app {
namespace {

class ShowSizes : public Command {
  void declare(Flags& flags) override {
    flags.add_switch("--json", json_, "Print one line of JSON for each recording");
    window_.declare_window(flags);
    batch_.declare(flags);
  }

  int run(const Invocation& invocation) override {
    look_.bars = ::isatty(STDOUT_FILENO) != 0;
    if (invocation.verbose) look_.most_advice = SIZE_MAX;
    return batch_.run(invocation, [this](const Batch::Item& item) -> Batch::Work {
      Treatment treatment;
      window_.add_to(treatment, item);
      const auto pass = std::make_shared<SizesPass>(treatment);
      return {treatment.passes(pass), [this, pass, item, treatment] {
                show(pass->sizes(), item);
                warn_about(item, treatment.warnings());
              }};
    });
  }

  void show(const Sizes& sizes, const Batch::Item& item) const {
    Buffer text;
    if (item.one_of_many && !json_) text.append(fmt::format("\n==> {} <==\n", visible(item.input_name)));
    json_ ? put_sizes_json(text, sizes, item.input_name) : put_sizes_text(text, sizes, look_);
    print(text.text());
  }

  bool json_ = false;
  SizesLook look_;
  SelectionOptions window_;
  Batch batch_{Batch::Writes::nothing};
};

const bool registered = register_command<ShowSizes>({
    .name = "sizes",
    .position = {Purpose::cut, 2},
    .summary = "Show what a recording's bytes are spent on, and how events could be smaller",
    .usage = {"[OPTION...] IN..."},
    .description = "Bytes are counted by event type and field, by constant pool, and for metadata. The parts add up "
                   "to the uncompressed size. The savings in the advice are computed from the recorded values.",
    .examples = {"jfr-tool sizes app.jfr", "jfr-tool sizes --json app.jfr | jq .advice"},
});

}  // namespace
}  // namespace jfr::app
