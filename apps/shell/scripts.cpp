#include "apps/shell/scripts.hpp"

#include <absl/time/clock.h>
#include <fcntl.h>
#include <fmt/core.h>

#include <array>

#include "apps/cli/messages.hpp"
#include "apps/shell/commands.hpp"
#include "apps/shell/folders.hpp"
#include "apps/shell/result_options.hpp"
#include "apps/shell/words.hpp"
#include "filters/selection/suggestions.hpp"
#include "libjfr/io/text_file.hpp"

namespace jfr::app {
namespace {

namespace fs = std::filesystem;
using jfrpath::Datum;

constexpr std::size_t largest_script_in_mib = 16;

const std::map<std::string_view, std::string_view>& built_in_scripts() {
  static const std::map<std::string_view, std::string_view> files{
#include "scripts.inc"
  };
  return files;
}

std::string read_script(const std::string& path) {
  if (fs::is_directory(path)) throw Error(path + " is a folder, not a script");
  // The interpreter refuses what is not UTF-8, so that such a file cannot spoil `script list`.
  return read_text_or_binary(open_file_or_standard_input(path), largest_script_in_mib);
}

std::string named_script(const std::string& name) {
  const std::map<std::string, std::string> all = named_scripts();
  const auto found = all.find(name.ends_with(".jfrs") ? fs::path(name).stem().string() : name);
  if (found == all.end()) {
    std::vector<std::string> names;
    names.reserve(all.size());
    for (const auto& [known, path] : all) names.push_back(known);
    const std::string near = filters::suggestion(name, names);
    throw Error(
        fmt::format("there is no script {}{}", name, near.empty() ? "; 'script list' shows those with names" : near));
  }
  if (!found->second.empty()) return read_script(found->second);
  return std::string(built_in_scripts().at(found->first));
}

// The first comment.
std::string_view description_of(std::string_view text) {
  if (text.starts_with("#!")) text.remove_prefix(text.find('\n') + 1);
  return text.starts_with('#') ? trimmed(text.substr(1, text.find('\n') - 1)) : std::string_view();
}

void list_scripts() {
  tables::Table table{"name", "description", "source"};
  for (const auto& [name, path] : named_scripts()) {
    table.add_row({Datum::text(name), Datum::text(description_of(named_script(name))),
                   Datum::text(path.empty() ? "built in" : path)});
  }
  ResultOptions().print(table);
}

// A `#!` line that ends in `script -` has the system put the script's path after the dash.
bool is_started_by_system(const std::vector<std::string>& words) {
  if (words.size() < 2 || words[0] != "-" || !fs::is_regular_file(words[1])) return false;
  std::array<char, 256> start{};  // All that the system reads.
  const std::string_view text(start.data(), File::open(words[1], O_RDONLY).read(start));
  return text.starts_with("#!") && trimmed(text.substr(0, text.find('\n'))).ends_with("script -");
}

std::string new_script_path() {
  const fs::path folder = data_folder() / "scripts";
  fs::create_directories(folder);
  const std::string stem = folder / absl::FormatTime("session-%Y%m%d-%H%M%S", absl::Now(), absl::UTCTimeZone());
  std::string path = stem + ".jfrs";
  for (int number = 2; fs::exists(path); ++number) path = fmt::format("{}-{}.jfrs", stem, number);
  return path;
}

}  // namespace

std::map<std::string, std::string> named_scripts() {
  std::map<std::string, std::string> all;
  for (const auto& [name, text] : built_in_scripts()) all[std::string(name)];
  for (const fs::path& folder : {data_folder(), config_folder()}) {
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder / "scripts", absent)) {
      if (entry.path().extension() == ".jfrs" && entry.is_regular_file(absent)) all[entry.path().stem()] = entry.path();
    }
  }
  return all;
}

void run_script_words(Interpreter& shell, std::vector<std::string> words, bool continue_on_error) {
  if (words == std::vector<std::string>{"list"}) return list_scripts();
  const bool by_name = words.size() > 1 && words[0] == "run";
  if (by_name || is_started_by_system(words)) words.erase(words.begin());
  const std::string name = with_home(words[0]);
  if (name == "-" && shell.interactive) throw Error("standard input is the keyboard here; name a file");
  const bool is_path = name == "-" || fs::is_regular_file(name) || name.find_first_of("/.") != std::string::npos;
  shell.run_script(name == "-" ? "standard input" : name, is_path && !by_name ? read_script(name) : named_script(name),
                   {words.begin() + 1, words.end()}, continue_on_error);
}

void shell::script(Interpreter& shell, std::string_view rest) {
  std::vector<std::string> words = shell.references().words(rest);
  const bool continue_on_error = std::erase(words, "--continue-on-error") > 0;
  if (words.empty()) fail_with_usage("script");
  run_script_words(shell, std::move(words), continue_on_error);
}

void shell::record(Interpreter& shell, std::string_view rest) {
  const std::vector<std::string> words = parse(shell, "record", rest, 1, 2);
  Recorder& recorder = shell.recorder;
  if (words[0] == "start") {
    recorder.start(words.size() == 2 ? with_home(words[1]) : new_script_path(), shell.workspace);
  } else if (words.size() == 2 || (words[0] != "stop" && words[0] != "status")) {
    fail_with_usage("record");
  }
  const std::string path = recorder.path();
  if (words[0] != "stop") return print(path.empty() ? "Not recording\n" : fmt::format("Recording to {}\n", path));
  for (std::size_t open = shell.open_blocks(); open > 0; --open) recorder.add("endif");
  recorder.stop();
  print(fmt::format("Saved {}\n", path));
}

}  // namespace jfr::app
