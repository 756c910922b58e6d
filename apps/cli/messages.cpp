#include "apps/cli/messages.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include "libjfr/io/output.hpp"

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

}  // namespace

void configure_messages(bool quiet, bool verbose) {
  plain().set_level(quiet ? spdlog::level::off : verbose ? spdlog::level::debug : spdlog::level::info);
}

void detail(std::string_view text) { plain().debug(text); }
void report(std::string_view text) { plain().info(text); }
void warn(std::string_view text) { labelled().warn(text); }
void complain(std::string_view text) { labelled().error(text); }

void print(std::string_view text) {
  const auto output = open_output("-");
  output->write(as_bytes(text));
  output->commit();
}

}  // namespace jfr::app
