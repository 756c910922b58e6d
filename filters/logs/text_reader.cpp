#include "filters/logs/text_reader.hpp"

#include <fmt/core.h>

#include "libjfr/io/chunk_frame.hpp"
#include "libjfr/io/decoders.hpp"
#include "libjfr/io/text_file.hpp"
#include "libjfr/io/unpack.hpp"

namespace jfr::filters {
namespace {

constexpr std::size_t head_size = 4096;

// Containers whose first bytes may pass for text.
bool has_binary_magic(std::string_view head) {
  constexpr std::size_t tar_magic = 257;
  return head.starts_with("%PDF-") || head.starts_with("JAVA PROFILE ") || head.starts_with("PK\3\4") ||
         head.starts_with("!<arch>") || head.starts_with("BZh9") ||
         head.starts_with(
             "\xfd"
             "7zXZ") ||
         has_at(head, tar_magic, "ustar") || find_codec(as_bytes(head)) != nullptr;
}

}  // namespace

TextReader::TextReader(const TextSource& source, std::uint64_t limit)
    : name_(source.name), limit_(UINT64_MAX), window_(source.open()) {
  if (find_codec(as_bytes(peek(Codec::magic_size))) != nullptr) window_ = unpack(std::move(window_), skipped_);
  if (!starts_with_magic(as_bytes(head()))) encoding_ = encoding_of(head());
  if (encoding_ != Encoding::bytes) window_ = from_utf16(std::move(window_), encoding_);
  limit_ = limit;
}

std::string_view TextReader::peek(std::size_t size) try {
  size = std::min<std::uint64_t>(size, limit_ - position());
  return as_text(window_->peek(size)).substr(0, size);
} catch (const UnpackError& error) {
  throw Error(name_ + ": " + error.what());
}

std::string_view TextReader::head() { return peek(head_size); }

TextReader::Content TextReader::content() {
  if (starts_with_magic(as_bytes(head()))) return Content::recording;
  return has_binary_magic(head()) || has_unreadable_part(head()) ? Content::other : Content::text;
}

std::optional<TextBlock> TextReader::next(std::size_t size) {
  TextBlock block{.first_line = line_};
  std::size_t end = 0;
  for (; end == 0; size = std::min(2 * size, longest_message)) {
    std::string_view text = peek(size);
    if (text.empty()) return {};
    block.text = text;
    // A log that was rotated by truncation starts with a hole of any size.
    end = skip(text, 0, [](char c) { return c == 0; });
    if (end > 0) break;
    const bool is_all = text.size() < size;
    if (!is_all) text = text.substr(0, text.rfind('\n') + 1);
    std::size_t at = position() == 0 ? text.size() - without_byte_order_mark(text).size() : 0;
    block.messages.reserve(text.size() / 64);
    for (std::optional<Message> message; at < text.size() && (message = message_at(text, at, is_all));) {
      block.messages.push_back(*message);
      line_ += message->lines;
      end = at = message->span.end;
    }
    if (is_all) end = text.size();
    if (end == 0 && size >= longest_message) {
      throw Error(
          fmt::format("{}:{}: this line, with those that continue it, has more than {} MiB, which is too much "
                      "to inspect at once; shorten it, or leave the file out",
                      name_, line_, longest_message >> 20));
    }
  }
  block.text = block.text.substr(0, end);
  block.owner = window_->hold();
  window_->skip(end);
  return block;
}

}  // namespace jfr::filters
