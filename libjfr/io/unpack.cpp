#include "libjfr/io/unpack.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <utility>

#include "libjfr/io/decoders.hpp"
#include "libjfr/io/input_limits.hpp"
#include "libjfr/io/stream_window.hpp"

namespace jfr {
namespace {

// ISA-L misreads a gzip header that arrives in pieces.
constexpr std::size_t longest_frame_header = 68 << 10;

class UnpackedWindow final : public StreamWindow {
 public:
  UnpackedWindow(std::unique_ptr<Window> packed, std::set<std::string>& skipped)
      : packed_(std::move(packed)), skipped_(skipped) {}

  std::uint64_t stored_position() const override { return packed_->stored_position(); }

 private:
  // What was unpacked before a fault is delivered before the fault is.
  std::size_t read(std::span<char> into) override {
    for (;;) {
      if (!fault_.empty()) {
        abandoned_ = true;
        throw UnpackError(std::exchange(fault_, {}));
      }
      if (std::exchange(abandoned_, false)) abandon_frame();
      if (!in_frame_ && !start_frame()) return 0;
      if (!fault_.empty()) continue;
      if (const std::size_t produced = step(into)) return produced;
    }
  }

  std::size_t step(std::span<char> into) {
    const Bytes in = packed_->peek(Codec::magic_size);
    const Decoder::Step step = decoder_->step(in, into);
    in_frame_ = !step.frame_ended;
    packed_->skip(step.consumed);
    if (step.fault != nullptr) {
      fault_ = fmt::format("the {} data is damaged ({})", codec_->name, step.fault);
    } else if (in_frame_ && step.consumed + step.produced == 0) {
      fault_ = fmt::format("the {} data is cut short", codec_->name);
    }
    return step.produced;
  }

  // A frame that was cut short fails somewhere in its successors, so the search for those starts inside it.
  void abandon_frame() {
    const std::uint64_t fault_position = packed_->position();
    abandoned_bytes_ += fault_position - frame_start_;
    if (abandoned_bytes_ / max_salvage_overlap <= fault_position) packed_->seek(frame_start_);
    if (packed_->position() == frame_start_ && !packed_->peek(1).empty()) packed_->skip(1);
    in_frame_ = false;
    searching_ = true;
  }

  // Returns false at the end. Zeros may pad a frame, as tapes and some archivers do.
  bool start_frame() {
    for (Bytes head; !(head = packed_->peek(Codec::magic_size)).empty(); packed_->skip(1)) {
      frame_start_ = packed_->position();
      if (const Codec* codec = find_codec(head)) {
        for (const char* what : side_content(packed_->peek(longest_frame_header))) skipped_.insert(what);
        if (codec != codec_) decoder_ = codec->make_decoder();
        codec_ = codec;
        decoder_->start_frame();
        in_frame_ = true;
        searching_ = false;
        return true;
      }
      if (head[0] != 0 && !searching_) {
        fault_ = "the compressed data is followed by bytes that are not compressed";
        return true;
      }
    }
    return false;
  }

  std::unique_ptr<Window> packed_;
  std::set<std::string>& skipped_;
  const Codec* codec_ = nullptr;
  std::unique_ptr<Decoder> decoder_;
  bool in_frame_ = false;
  bool abandoned_ = false;
  std::uint64_t frame_start_ = 0;
  std::uint64_t abandoned_bytes_ = 0;
  bool searching_ = false;
  std::string fault_;
};

}  // namespace

std::unique_ptr<Window> unpack(std::unique_ptr<Window> packed, std::set<std::string>& skipped) {
  return std::make_unique<UnpackedWindow>(std::move(packed), skipped);
}

}  // namespace jfr
