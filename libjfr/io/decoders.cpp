#include "libjfr/io/decoders.hpp"

#include <isa-l/igzip_lib.h>
#include <lz4.h>
#include <lz4frame.h>
#include <zstd.h>

#include <algorithm>
#include <new>

#include "libjfr/encoding/big_endian.hpp"
#include "libjfr/encoding/buffer.hpp"

namespace jfr {
namespace {

using namespace std::string_view_literals;

template <int Wrapper>
class DeflateDecoder final : public Decoder {
 public:
  void start_frame() override {
    isal_inflate_init(&state_);
    state_.crc_flag = Wrapper;
  }

  Step step(Bytes in, std::span<char> out) override {
    in = in.first(std::min<std::size_t>(in.size(), 1 << 30));
    state_.next_in = const_cast<std::uint8_t*>(in.data());
    state_.avail_in = in.size();
    state_.next_out = reinterpret_cast<std::uint8_t*>(out.data());
    state_.avail_out = out.size();
    const int status = isal_inflate(&state_);
    Step step{in.size() - state_.avail_in, out.size() - state_.avail_out, state_.block_state == ISAL_BLOCK_FINISH};
    if (status != ISAL_DECOMP_OK) step.fault = status == ISAL_INCORRECT_CHECKSUM ? "wrong checksum" : "invalid block";
    return step;
  }

 private:
  inflate_state state_;
};

class ZstdDecoder final : public Decoder {
 public:
  ZstdDecoder() {
    if (!context_) throw std::bad_alloc();
    // For `zstd --long`. The window's pages are touched only as data arrives.
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }

  void start_frame() override { ZSTD_DCtx_reset(context_.get(), ZSTD_reset_session_only); }

  Step step(Bytes in, std::span<char> out) override {
    ZSTD_inBuffer source{in.data(), in.size(), 0};
    ZSTD_outBuffer target{out.data(), out.size(), 0};
    const std::size_t status = ZSTD_decompressStream(context_.get(), &target, &source);
    return {source.pos, target.pos, status == 0, ZSTD_isError(status) != 0 ? ZSTD_getErrorName(status) : nullptr};
  }

 private:
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

class Lz4Decoder final : public Decoder {
 public:
  Lz4Decoder() {
    if (LZ4F_isError(LZ4F_createDecompressionContext(&context_, LZ4F_VERSION)) != 0) throw std::bad_alloc();
  }
  Lz4Decoder(const Lz4Decoder&) = delete;
  ~Lz4Decoder() override { LZ4F_freeDecompressionContext(context_); }

  void start_frame() override { LZ4F_resetDecompressionContext(context_); }

  Step step(Bytes in, std::span<char> out) override {
    Step step{in.size(), out.size()};
    const std::size_t status =
        LZ4F_decompress(context_, out.data(), &step.produced, in.data(), &step.consumed, nullptr);
    step.frame_ended = status == 0;
    if (LZ4F_isError(status) != 0) step.fault = LZ4F_getErrorName(status);
    return step;
  }

 private:
  LZ4F_dctx* context_ = nullptr;
};

// `lz4 -l`: blocks that each follow their size, until something follows that is no such size.
class LegacyLz4Decoder final : public Decoder {
 public:
  void start_frame() override {
    magic_passed_ = false;
    missing_ = 0;
    unread_ = {};
  }

  Step step(Bytes in, std::span<char> out) override {
    if (!unread_.empty()) {
      const std::size_t count = unread_.copy(out.data(), out.size());
      unread_.remove_prefix(count);
      return {.produced = count};
    }
    if (missing_ > 0) return fill_block(in.first(std::min(in.size(), missing_)));
    if (!std::exchange(magic_passed_, true)) return {.consumed = Codec::magic_size};
    if (in.size() < sizeof(std::uint32_t)) return {.frame_ended = in.empty()};
    const auto size = load_little_endian<std::uint32_t>(in.data());
    if (size == 0 || size > LZ4_COMPRESSBOUND(block_size)) return {.frame_ended = true};
    missing_ = size;
    packed_.clear();
    return {.consumed = sizeof size};
  }

 private:
  static constexpr int block_size = 8 << 20;

  Step fill_block(Bytes more) {
    packed_.append(more);
    missing_ -= more.size();
    if (missing_ > 0) return {.consumed = more.size()};
    char* plain = plain_.reserve(block_size);
    const int size = LZ4_decompress_safe(packed_.data(), plain, static_cast<int>(packed_.size()), block_size);
    unread_ = {plain, static_cast<std::size_t>(std::max(size, 0))};
    return {.consumed = more.size(), .fault = size < 0 ? "invalid block" : nullptr};
  }

  bool magic_passed_ = false;
  std::size_t missing_ = 0;  // Of the block in `packed_`.
  Buffer packed_;
  Buffer plain_;
  std::string_view unread_;
};

template <class Kind>
std::unique_ptr<Decoder> make() {
  return std::make_unique<Kind>();
}

constexpr Codec gzip{"gzip", make<DeflateDecoder<ISAL_GZIP>>};
constexpr Codec zstd{"zstd", make<ZstdDecoder>};
constexpr Codec lz4{"lz4", make<Lz4Decoder>};
constexpr Codec legacy_lz4{"lz4", make<LegacyLz4Decoder>};

// Common to zstd and lz4.
bool is_skippable(Bytes head) { return (load_big_endian<std::uint32_t>(head.data()) & 0xf0ffffff) == 0x502a4d18; }

}  // namespace

const Codec* find_codec(Bytes head) {
  if (head.size() < Codec::magic_size) return nullptr;
  const auto magic = load_big_endian<std::uint32_t>(head.data());
  if (magic == 0x28b52ffd || is_skippable(head)) return &zstd;
  if (magic == 0x04224d18) return &lz4;
  if (magic == 0x02214c18) return &legacy_lz4;
  if ((magic & 0xffffffe0) == 0x1f8b0800) return &gzip;
  return nullptr;
}

std::vector<const char*> side_content(Bytes head) {
  constexpr std::size_t gzip_header_size = 10;
  constexpr std::uint8_t has_extra_field = 4;
  constexpr std::uint8_t has_comment = 16;
  if (head.size() < gzip_header_size) return {};
  // pzstd and bgzip keep the size of the next frame in such a place, and nothing else.
  if (is_skippable(head)) {
    if (load_little_endian<std::uint32_t>(&head[Codec::magic_size]) <= sizeof(std::uint32_t)) return {};
    return {"skippable frame"};
  }
  std::vector<const char*> found;
  if (find_codec(head) != &gzip) return found;
  const bool is_bgzip = as_text(head.subspan(gzip_header_size)).starts_with("\6\0BC\2\0"sv);
  if ((head[3] & has_extra_field) != 0 && !is_bgzip) found.push_back("extra data");
  if ((head[3] & has_comment) != 0) found.push_back("comment");
  return found;
}

std::unique_ptr<Decoder> deflate_decoder() { return make<DeflateDecoder<ISAL_DEFLATE>>(); }

}  // namespace jfr
