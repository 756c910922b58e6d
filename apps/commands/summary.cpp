#include "analysis/sizes/summary.hpp"

#include <fmt/core.h>

#include "apps/batch/batch.hpp"
#include "apps/cli/messages.hpp"
#include "apps/options/input_warnings.hpp"
#include "apps/options/selection_options.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr::app {
namespace {

class Summarise : public Command {
  void declare(Flags& flags) override {
    flags.add_switch("--json", json_, "Print one line of JSON for each recording");
    window_.declare_window(flags);
    batch_.declare(flags);
  }

  int run(const Invocation& invocation) override {
    return batch_.run(invocation, [this](const Batch::Item& item) -> Batch::Work {
      Treatment treatment;
      window_.add_to(treatment, item);
      const auto pass = std::make_shared<SummaryPass>(treatment);
      return {treatment.passes(pass), [this, pass, item, treatment] {
                show(pass->summary(), item);
                warn_about(item, treatment.warnings());
              }};
    });
  }

  void show(const Summary& summary, const Batch::Item& item) const {
    Buffer text;
    if (json_) {
      put_summary_json(text, summary, item.input_name);
    } else {
      if (item.one_of_many) text.append(fmt::format("\n==> {} <==\n", visible(item.input_name)));
      put_summary_text(text, summary);
    }
    print(text.text());
  }

  bool json_ = false;
  SelectionOptions window_;
  Batch batch_{Batch::Writes::nothing};
};

const bool registered = register_command<Summarise>({
    .name = "summary",
    .position = {Purpose::cut, 1},
    .summary = "Count a recording's events and their bytes, by type",
    .usage = {"[OPTION...] IN..."},
    .description =
        "The layout is that of the JDK's 'jfr summary'. Events are counted by name, with each chunk's own types.",
    .examples = {"jfr-tool summary app.jfr", "jfr-tool summary --json app.jfr | jq .events"},
});

}  // namespace
}  // namespace jfr::app
