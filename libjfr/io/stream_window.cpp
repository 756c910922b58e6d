#include "libjfr/io/stream_window.hpp"

#include <algorithm>
#include <istream>
#include <mutex>
#include <vector>

namespace jfr {
namespace {

// Always the same, so that a decoder meets damage in the same way at each reading.
constexpr std::size_t read_size = 512 << 10;

class PipeWindow final : public StreamWindow {
 public:
  explicit PipeWindow(File file) : file_(std::move(file)) { file_.widen_pipe(); }

 private:
  std::size_t read(std::span<char> into) override { return file_.read(into); }

  File file_;
};

class IstreamWindow final : public StreamWindow {
 public:
  IstreamWindow(std::istream& stream, std::string name) : stream_(stream), name_(std::move(name)) {}

 private:
  std::size_t read(std::span<char> into) override {
    stream_.read(into.data(), static_cast<std::streamsize>(into.size()));
    if (stream_.fail() && !stream_.eof()) throw Error(name_ + ": cannot read from the stream");
    return stream_.gcount();
  }

  std::istream& stream_;
  std::string name_;
};

}  // namespace

// Filling fresh pages costs about as much as unpacking into them.
class StreamWindow::Spares : public std::enable_shared_from_this<Spares> {
 public:
  std::shared_ptr<Buffer> take() {
    const std::lock_guard lock(mutex_);
    auto buffer = std::make_unique<Buffer>();
    if (!buffers_.empty()) {
      *buffer = std::move(buffers_.back());
      buffers_.pop_back();
    }
    return {buffer.release(), [self = shared_from_this()](Buffer* used) { self->keep(std::unique_ptr<Buffer>(used)); }};
  }

 private:
  static constexpr std::size_t most_kept = 2;

  void keep(std::unique_ptr<Buffer> buffer) {
    const std::lock_guard lock(mutex_);
    buffer->clear();
    if (buffers_.size() < most_kept) buffers_.push_back(std::move(*buffer));
  }

  std::mutex mutex_;
  std::vector<Buffer> buffers_;
};

StreamWindow::StreamWindow() : spares_(std::make_shared<Spares>()), buffer_(spares_->take()) {}

std::shared_ptr<const void> StreamWindow::hold() {
  held_ = true;
  return buffer_;
}

Bytes StreamWindow::extend(Bytes ahead, std::uint64_t count) {
  if (ended_) return ahead;
  if (held_) {
    auto fresh = spares_->take();
    fresh->append(ahead);
    buffer_ = std::move(fresh);
    held_ = false;
  } else if (2 * ahead.size() < buffer_->size()) {  // No sooner, so that short steps through a long view stay cheap.
    std::copy(ahead.begin(), ahead.end(), buffer_->data());
    buffer_->truncate(ahead.size());
  }
  const std::size_t passed = buffer_->size() - ahead.size();
  count += passed;
  // `ahead_` stays true throughout, so that what arrived before an error can still be salvaged.
  while (buffer_->size() < count && !ended_) {
    char* end = buffer_->reserve(read_size);
    ahead_ = buffer_->bytes().subspan(passed);
    const std::size_t received = read({end, read_size});
    buffer_->advance_to(end + received);
    ended_ = received == 0;
  }
  return buffer_->bytes().subspan(passed);
}

std::unique_ptr<Window> stream_window(File file) { return std::make_unique<PipeWindow>(std::move(file)); }

std::unique_ptr<Window> stream_window(std::istream& stream, std::string name) {
  return std::make_unique<IstreamWindow>(stream, std::move(name));
}

}  // namespace jfr
