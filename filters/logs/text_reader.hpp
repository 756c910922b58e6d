#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "filters/logs/encodings.hpp"
#include "filters/logs/messages.hpp"

namespace jfr::filters {

// A file, or an entry of an archive.
struct TextSource {
  std::string name;                               // For the user.
  std::function<std::unique_ptr<Window>()> open;  // For each reading. Its bytes may be compressed.
};

// Whole messages.
struct TextBlock {
  std::string_view text;  // Followed by `read_padding`.
  std::vector<Message> messages;
  std::uint64_t first_line = 1;
  std::shared_ptr<const void> owner;
};

inline constexpr std::size_t usual_block_size = 512 << 10;
inline constexpr std::size_t longest_message = 16 << 20;

// One reading of a text, plain or compressed, as UTF-8 or as the bytes that it has.
class TextReader {
 public:
  enum class Content : std::uint8_t { text, recording, other };

  // It reads no more than `limit` bytes of text, since a log may grow between two readings.
  explicit TextReader(const TextSource& source, std::uint64_t limit = UINT64_MAX);

  // By its first bytes.
  Content content();
  std::string_view head();
  Encoding encoding() const { return encoding_; }
  std::uint64_t position() const { return window_->position(); }
  // Whether compressed data has had a comment or the like.
  bool skipped_any() const { return !skipped_.empty(); }

  // Nothing at the end. Throws for a message above `longest_message`.
  std::optional<TextBlock> next(std::size_t size);

 private:
  std::string_view peek(std::size_t size);

  std::string name_;
  std::uint64_t limit_;
  std::set<std::string> skipped_;
  std::unique_ptr<Window> window_;
  Encoding encoding_ = Encoding::bytes;
  std::uint64_t line_ = 1;
};

}  // namespace jfr::filters
