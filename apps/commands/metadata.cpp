#include "apps/options/input_warnings.hpp"
#include "apps/options/jdk_filter_options.hpp"
#include "libjfr/export/print/metadata_pass.hpp"

namespace jfr::app {
namespace {

class ShowMetadata : public Command {
  void declare(Flags& flags) override {
    filters_.declare(flags);
    batch_.declare(flags);
  }

  int run(const Invocation& invocation) override {
    batch_.set_format(".txt");
    return batch_.run(invocation, [this](const Batch::Item& item) -> Batch::Work {
      Treatment treatment;
      filters_.add_to(treatment);
      return {treatment.passes(std::make_shared<MetadataPass>(treatment, item.open_output)),
              [=] { warn_about(item, treatment.warnings()); }};
    });
  }

  JdkFilterOptions filters_;
  Batch batch_{Batch::Writes::text};
};

const bool registered = register_command<ShowMetadata>({
    .name = "metadata",
    .position = {Purpose::program, 1},
    .summary = "Print a recording's types, with their fields, labels and units",
    .usage = {"[OPTION...] IN [OUT]"},
    .description = "The layout is that of the JDK's 'jfr metadata'. The types are those of all chunks, and one that "
                   "chunks declare in different ways is printed in each way.",
    .examples = {"jfr-tool metadata app.jfr", "jfr-tool metadata --events 'Thread*' app.jfr"},
});

}  // namespace
}  // namespace jfr::app
