#include "apps/cli/command.hpp"
#include "apps/cli/messages.hpp"
#include "apps/manual/completions.hpp"
#include "apps/manual/manual_page.hpp"

namespace jfr::app {
namespace {

class Generate : public Command {
  int run(const Invocation& invocation) override {
    const std::string what = invocation.words.size() == 1 ? invocation.words.front() : "";
    if (what != "man" && what != "bash" && what != "zsh") throw UsageError("generate takes one of man, bash and zsh");
    print(what == "man" ? manual_page() : what == "bash" ? bash_completions() : zsh_completions());
    return exit_success;
  }
};

const bool registered = register_command<Generate>({
    .name = "generate",
    .position = {Purpose::reference, 1},
    .summary = "Print the manual page, or completions for a shell",
    .usage = {"man|bash|zsh"},
    .description = "An installation already has all three.",
    .examples = {"jfr-tool generate man | man -l -", "source <(jfr-tool generate bash)"},
});

}  // namespace
}  // namespace jfr::app
