#include <unistd.h>

#include <array>

#include "apps/cli/command.hpp"
#include "apps/cli/messages.hpp"
#include "apps/options/map_file.hpp"
#include "filters/text/characters.hpp"
#include "filters/text/literal_set.hpp"
#include "filters/text/pseudonyms.hpp"
#include "libjfr/io/text_file.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr::app {
namespace {

using filters::LiteralSet;

class Revealer {
 public:
  explicit Revealer(const std::string& path) : entries_(MapFile::read(path)) {
    std::vector<LiteralSet::Literal> literals;
    literals.reserve(entries_.size());
    for (auto& [pseudonym, original] : entries_) {
      literals.push_back({pseudonym, static_cast<std::uint32_t>(literals.size())});
      if (isatty(STDOUT_FILENO) != 0) original = visible(original);
    }
    pseudonyms_ = LiteralSet(literals);
  }

  std::size_t unknown() const { return unknown_; }

  std::string reveal(std::string_view text) {
    std::vector<LiteralSet::Match> matches;
    pseudonyms_.find(text, matches);
    std::ranges::sort(matches, {}, [](const auto& match) { return std::pair(match.begin, match.tag); });
    std::string result;
    std::size_t copied = 0;
    for (const auto& [begin, end, entry] : matches) {
      const bool in_longer_number =
          filters::is_digit(text[begin]) &&
          (filters::is_digit(filters::char_at(text, begin - 1)) || filters::is_digit(filters::char_at(text, end)));
      if (begin < copied || in_longer_number) continue;
      result.append(text.substr(copied, begin - copied)).append(entries_[entry].second);
      copied = end;
    }
    result.append(text.substr(copied));
    unknown_ += filters::count_pseudonyms(result);
    return result;
  }

 private:
  std::size_t unknown_ = 0;
  std::vector<std::pair<std::string, std::string>> entries_;
  LiteralSet pseudonyms_;
};

class Reveal : public Command {
  void declare(Flags& flags) override { flags.add_text("--map", "FILE", map_, "The map that scrub or bundle wrote"); }

  int run(const Invocation& invocation) override {
    if (!map_) throw UsageError("name the map with --map FILE");
    if (invocation.words.size() > 1) throw UsageError("name one text file, or none for standard input");
    Revealer revealer(*map_);
    const File input = open_file_or_standard_input(invocation.words.empty() ? "-" : invocation.words.front());
    const auto output = open_output("-");
    std::string pending;
    std::array<char, 1 << 16> block;
    for (bool is_first = true; const std::size_t size = input.read(block); is_first = false) {
      const std::string_view fresh(block.data(), size);
      if (is_first && filters::contains(fresh.substr(0, 1024), '\0'))
        throw Error(input.name() +
                    ": this is not text in UTF-8; reveal takes a stack trace, a report or a collapsed profile, such as "
                    "'jfr-tool print' writes");
      pending += fresh;
      // No pseudonym has a space in it.
      const std::size_t rest = fresh.find_last_of(" \n;\"");
      if (rest == std::string_view::npos) continue;
      const std::size_t whole = pending.size() - (size - rest - 1);
      output->write(as_bytes(revealer.reveal(std::string_view(pending).substr(0, whole))));
      pending.erase(0, whole);
    }
    output->write(as_bytes(revealer.reveal(pending)));
    output->commit();
    if (revealer.unknown() > 0)
      warn(std::to_string(revealer.unknown()) + " pseudonym(s) are not in this map; it may be that of another run");
    return exit_success;
  }

  std::optional<std::string> map_;
};

const bool registered = register_command<Reveal>({
    .name = "reveal",
    .position = {Purpose::share, 5},
    .summary = "Turn the pseudonyms in a recipient's answer back into real names",
    .usage = {"--map FILE [IN]"},
    .description =
        "Copies a text, such as a mail, a stack trace or a collapsed profile, from IN or standard input to "
        "standard output, with the original in the place of each pseudonym that the map has. What was masked "
        "is not in the map, and stays masked.",
    .examples = {"jfr-tool scrub --policy sealed --map app.map app.jfr", "jfr-tool reveal --map app.map answer.txt"},
});

}  // namespace
}  // namespace jfr::app
