#include "apps/shell/interpreter.hpp"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "apps/batch/input_flags.hpp"
#include "apps/cli/messages.hpp"
#include "apps/shell/interrupt.hpp"
#include "apps/shell/redirection.hpp"
#include "apps/shell/words.hpp"
#include "libjfr/encoding/abseil_text.hpp"
#include "libjfr/io/output.hpp"
#include "libjfr/io/text_file.hpp"

namespace jfr::app {
namespace {

constexpr std::size_t script_depth_limit = 16;

// Returns the message of a mistake that ends only its own line.
template <class Step>
std::optional<std::string> mistake_in(Step step) {
  try {
    step();
    return std::nullopt;
  } catch (const OutputClosed&) {
    throw;
  } catch (const query::Cancelled&) {
    throw;
  } catch (const std::exception& error) {
    return explain(error);
  }
}

}  // namespace

std::pair<std::string_view, std::string_view> split_command(std::string_view line) {
  const std::string_view word = leading_name(line);
  const std::string_view after = line.substr(word.size());
  const std::string_view rest = trimmed(after);
  const bool stands_alone = after.empty() || after[0] == ' ' || after[0] == '\t' ||
                            (word.ends_with("if") && (after[0] == '(' || after[0] == '!'));
  const bool goes_on_as_query = word != "echo" && (rest.starts_with('|') || rest.starts_with('['));
  if (stands_alone && !goes_on_as_query && find_shell_command(word) != nullptr) return {word, rest};
  return {"show", line};
}

void Interpreter::execute(std::string_view line) {
  line = trimmed(without_byte_order_mark(line));  // Commands may be piped in from a file.
  if (line.empty() || line.starts_with('#')) return;
  auto [word, rest] = split_command(line);
  if (word != "echo") rest = without_comment(rest);
  if (steer(word, rest) || (!frame_->blocks.empty() && !frame_->blocks.back().running)) return;
  run_redirected(*this, *find_shell_command(word), rest);
}

// Handles if, elif, else and endif, and says whether the word is one of them.
bool Interpreter::steer(std::string_view word, std::string_view condition) {
  if (find_shell_command(word)->run != nullptr) return false;
  std::vector<Block>& blocks = frame_->blocks;
  const bool has_condition = word == "if" || word == "elif";
  if (word != "if" && blocks.empty()) throw Error(fmt::format("{} has no if before it", word));
  if (!has_condition && !condition.empty()) throw Error(fmt::format("{} takes nothing after it", word));
  if (word == "endif") {
    blocks.pop_back();
    return true;
  }
  if (word != "if" && blocks.back().after_else) throw Error(fmt::format("{} cannot follow else", word));
  const bool decided = word == "if" ? !blocks.empty() && !blocks.back().running : blocks.back().decided;
  const auto holds = [&] {
    return !decided && (!has_condition || references().holds(jfrpath::parse_expression(condition)));
  };
  // A person can type a failed condition again. A script that goes on must skip all its branches.
  std::optional<bool> running = attended() ? std::optional(holds()) : std::nullopt;
  if (word == "if") blocks.push_back({.line = frame_->line});
  blocks.back() = {.decided = true, .after_else = word == "else", .line = blocks.back().line};
  blocks.back().running = running ? *running : holds();
  blocks.back().decided = decided || blocks.back().running;
  return true;
}

bool Interpreter::run_typed(std::string_view line) {
  line = trimmed(line);
  forget_interrupt();
  try {
    const std::optional<std::string> mistake = mistake_in([&] {
      execute(line);
      if (!line.empty() && !exited() && split_command(line).first != "record") recorder.add(line);
    });
    if (mistake) complain(*mistake);
    return !mistake;
  } catch (const query::Cancelled&) {
    report("\nCancelled");
    return false;
  }
}

void Interpreter::run_script(const std::string& name, std::string_view text, std::vector<std::string> arguments,
                             bool continue_on_error) {
  if (frame_->depth == script_depth_limit)
    throw Error(fmt::format("scripts run each other more than {} deep", script_depth_limit));
  if (text.find('\0') != std::string_view::npos)
    throw Error(name + " is no script: it is binary, or saved as UTF-16 and not as UTF-8");
  Frame frame{.arguments = std::move(arguments), .depth = frame_->depth + 1};
  const absl::Cleanup restore = [this, outer = std::exchange(frame_, &frame)] { frame_ = outer; };
  run_lines(name, text, continue_on_error);
}

void Interpreter::run_lines(const std::string& name, std::string_view text, bool continue_on_error) {
  std::size_t failures = 0;
  const char line_end = text.find('\n') == std::string_view::npos ? '\r' : '\n';
  for (const absl::string_view line : absl::StrSplit(for_abseil(text), line_end)) {
    if (exited()) break;
    if (interrupted()) throw query::Cancelled();
    ++frame_->line;
    const std::optional<std::string> mistake = mistake_in([&] { execute(trimmed({line.data(), line.size()})); });
    if (!mistake) continue;
    const std::string message = fmt::format("{}, line {}: {}", name, frame_->line, *mistake);
    if (!continue_on_error) throw Error(message);
    complain(message);
    ++failures;
  }
  if (!exited() && !frame_->blocks.empty())
    throw Error(fmt::format("{}, line {}: this if has no endif", name, frame_->blocks.back().line));
  if (failures > 0) throw Error(fmt::format("{}: {} {} failed", name, failures, failures == 1 ? "line" : "lines"));
}

}  // namespace jfr::app
