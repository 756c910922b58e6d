#include "apps/cli/command.hpp"
#include "apps/cli/messages.hpp"
#include "jfr/filters/policy.hpp"

namespace jfr::app {
namespace {

class Rules : public Command {
  void declare(Flags& flags) override {
    flags.add_choice("--policy", {"secrets", "strict", "sealed", "none"}, policy_, "The policy to print");
  }

  int run(const Invocation& invocation) override {
    if (invocation.words.size() > 1) throw UsageError("name one policy: secrets, strict, sealed or none");
    print(filters::Policy::built_in_rules(invocation.words.empty() ? policy_ : invocation.words.front()));
    return exit_success;
  }

  std::string policy_ = "strict";
};

const bool registered = register_command<Rules>({
    .name = "rules",
    .position = {Purpose::share, 6},
    .summary = "Print the built-in policies as a rule file",
    .usage = {"[secrets|strict|sealed]"},
    .description =
        "Without a name, it prints the rules of 'secrets' and then those that 'strict' adds. 'sealed' ends with "
        "the list of all that it keeps. An edited copy "
        "can take a policy's place: pass it to --rules, with --policy none.",
    .examples = {"jfr-tool rules secrets > rules.toml"},
});

}  // namespace
}  // namespace jfr::app
