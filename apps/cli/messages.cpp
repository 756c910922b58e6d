#include "apps/cli/messages.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include <cstdio>
#include <mutex>
#include <utility>

#include "libjfr/io/output.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr::app {
namespace {

spdlog::logger make_logger(const char* pattern) {
  spdlog::logger logger("jfr-tool", std::make_shared<spdlog::sinks::stderr_color_sink_mt>());
  logger.set_pattern(pattern);
  return logger;
}

spdlog::logger& plain() {
  static spdlog::logger logger = make_logger("%v");
  return logger;
}

spdlog::logger& labelled() {
  static spdlog::logger logger = make_logger("%n: %^%l%$: %v");
  return logger;
}

std::mutex screen_mutex;
bool status_shown = false;
std::function<std::string(std::string_view)> message_censor;

// Takes the status line off the screen, and keeps it off for as long as the result lives.
std::unique_lock<std::mutex> take_screen() {
  std::unique_lock lock(screen_mutex);
  if (std::exchange(status_shown, false)) std::fputs("\r\x1b[K", stderr);
  return lock;
}

// A file's name, like a recording's text, may hold anything.
void say(spdlog::logger& logger, spdlog::level::level_enum level, std::string_view text) {
  if (!logger.should_log(level)) return;
  const std::string censored = message_censor ? message_censor(text) : std::string(text);
  text = censored;
  std::string lines;
  for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1))
    lines.append(visible(text.substr(0, end))).push_back('\n');
  const auto screen = take_screen();
  logger.log(level, lines + visible(text));
}

}  // namespace

void configure_messages(bool quiet, bool verbose) {
  plain().set_level(quiet ? spdlog::level::off : verbose ? spdlog::level::debug : spdlog::level::info);
}

void censor_messages(std::function<std::string(std::string_view)> censor) { message_censor = std::move(censor); }

void detail(std::string_view text) { say(plain(), spdlog::level::debug, text); }
void report(std::string_view text) { say(plain(), spdlog::level::info, text); }
void warn(std::string_view text) { say(labelled(), spdlog::level::warn, text); }
void complain(std::string_view text) { say(labelled(), spdlog::level::err, text); }

void show_status(std::string_view text) {
  const auto screen = take_screen();
  status_shown = !text.empty();
  std::fwrite(text.data(), 1, text.size(), stderr);
}

void print(std::string_view text) {
  const auto screen = take_screen();
  const auto output = open_output("-");
  output->write(as_bytes(text));
  output->commit();
}

}  // namespace jfr::app
