#include "libjfr/io/decoders.hpp"

#include <isa-l/igzip_lib.h>
#include <lz4frame.h>
#include <zstd.h>

#include <algorithm>
#include <new>

#include "libjfr/encoding/big_endian.hpp"

namespace jfr {
namespace {

class GzipDecoder final : public Decoder {
 public:
  void start_frame() override {
    isal_inflate_init(&state_);
    state_.crc_flag = ISAL_GZIP;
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

template <class Kind>
std::unique_ptr<Decoder> make() {
  return std::make_unique<Kind>();
}

constexpr Codec gzip{"gzip", make<GzipDecoder>};
constexpr Codec zstd{"zstd", make<ZstdDecoder>};
constexpr Codec lz4{"lz4", make<Lz4Decoder>};

}  // namespace

const Codec* find_codec(Bytes head) {
  if (head.size() < Codec::magic_size) return nullptr;
  const auto magic = load_big_endian<std::uint32_t>(head.data());
  const bool skippable = (magic & 0xf0ffffff) == 0x502a4d18;  // Common to zstd and lz4.
  if (magic == 0x28b52ffd || skippable) return &zstd;
  if (magic == 0x04224d18) return &lz4;
  if ((magic & 0xffffffe0) == 0x1f8b0800) return &gzip;
  return nullptr;
}

}  // namespace jfr
