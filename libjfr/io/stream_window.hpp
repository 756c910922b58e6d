#pragma once

#include <iosfwd>
#include <memory>
#include <span>
#include <string>

#include "libjfr/encoding/buffer.hpp"
#include "libjfr/io/file.hpp"
#include "libjfr/io/window.hpp"

namespace jfr {

// A window over bytes that arrive once. Its buffers grow only as they do, and are used again once released.
class StreamWindow : public Window {
 public:
  StreamWindow();

  std::shared_ptr<const void> hold() override;

 protected:
  // Returns 0 only at the end.
  virtual std::size_t read(std::span<char> into) = 0;

 private:
  class Spares;

  Bytes extend(Bytes ahead, std::uint64_t count) final;

  std::shared_ptr<Spares> spares_;
  std::shared_ptr<Buffer> buffer_;
  bool held_ = false;  // Then others may be reading the buffer, and it must not change.
  bool ended_ = false;
};

std::unique_ptr<Window> stream_window(File file);
// The stream must outlive the window.
std::unique_ptr<Window> stream_window(std::istream& stream, std::string name);

}  // namespace jfr
