#include "apps/batch/progress.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <system_error>

#include "apps/cli/messages.hpp"

namespace jfr::app {
namespace {

using namespace std::chrono_literals;

std::size_t terminal_columns() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Progress::Progress(std::size_t recordings, std::uint64_t bytes, bool shown) : recordings_(recordings), bytes_(bytes) {
  try {
    if (shown) painter_ = std::jthread([this](const std::stop_token& stop) { show_until(stop); });
  } catch (const std::system_error&) {
    return;  // Where no thread is to be had, the work matters more than its bar.
  }
}

void Progress::begin(std::size_t index, std::shared_ptr<const Input> input, std::size_t passes) {
  const std::lock_guard lock(mutex_);
  active_[index] = {std::move(input), std::max<std::size_t>(passes, 1)};
}

void Progress::end(std::size_t index) {
  const std::lock_guard lock(mutex_);
  ++done_recordings_;
  if (const auto ended = active_.extract(index)) done_bytes_ += ended.mapped().input->size();
}

void Progress::show_until(const std::stop_token& stop) {
  std::condition_variable_any never;
  std::mutex unshared;
  std::unique_lock lock(unshared);
  for (auto pause = 500ms; !never.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); }); pause = 100ms)
    show_status(line(terminal_columns() - 1));
  show_status("");
}

std::string Progress::line(std::size_t columns) const {
  constexpr int width = 30;
  const std::lock_guard lock(mutex_);
  std::uint64_t done = done_bytes_;
  for (const auto& [index, active] : active_) done += active.input->bytes_read() / active.passes;
  std::string text = fmt::format("{} MB", done / 1'000'000);
  if (bytes_ > 0) {
    const double share = std::min(1.0, static_cast<double>(done) / static_cast<double>(bytes_));
    text = fmt::format("[{:<{}}] {:3.0f}%  {} of {} MB", std::string(static_cast<int>(share * width), '#'), width,
                       share * 100, text, bytes_ / 1'000'000);
  }
  if (recordings_ > 1) text += fmt::format("  {} of {} recordings", done_recordings_, recordings_);
  return text.substr(0, columns);
}

}  // namespace jfr::app
