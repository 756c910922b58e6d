#include "libjfr/io/compressed_output.hpp"

#include <absl/strings/ascii.h>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <zstd.h>

#include <algorithm>
#include <array>

#include "libjfr/encoding/buffer.hpp"
#include "libjfr/pipeline/parallel_for.hpp"

namespace jfr {
namespace {

constexpr std::size_t block_size = 1 << 20;
constexpr std::size_t blocks_per_thread = 4;

// One frame per block.
void compress_zstd(Bytes block, Buffer& out) {
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  // On recordings this is within 4% of the default level's size, in less than half the time.
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_strategy, ZSTD_fast);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_hashLog, 13);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_minMatch, 5);
  const std::size_t room = ZSTD_compressBound(block.size());
  char* start = out.reserve(room);
  const std::size_t size = ZSTD_compress2(context.get(), start, room, block.data(), block.size());
  if (ZSTD_isError(size) != 0) throw Error(std::string("cannot compress: ") + ZSTD_getErrorName(size));
  out.advance_to(start + size);
}

// Deflate blocks that end on a byte boundary, so that they join into one gzip member. Some readers stop after one.
void compress_deflate(Bytes block, Buffer& out) {
  if (block.empty()) return;
  std::vector<std::uint8_t> tables(ISAL_DEF_LVL2_DEFAULT);
  const auto stream = std::make_unique<isal_zstream>();
  const std::size_t room = block.size() + block.size() / 8 + 1024;
  isal_deflate_stateless_init(stream.get());
  stream->level = 2;
  stream->level_buf = tables.data();
  stream->level_buf_size = tables.size();
  stream->flush = FULL_FLUSH;
  stream->next_in = const_cast<std::uint8_t*>(block.data());
  stream->avail_in = block.size();
  stream->next_out = reinterpret_cast<std::uint8_t*>(out.reserve(room));
  stream->avail_out = room;
  if (isal_deflate_stateless(stream.get()) != COMP_OK) throw Error("cannot compress with gzip");
  out.advance_to(reinterpret_cast<char*>(stream->next_out));
}

class BlockOutput : public Output {
 public:
  using Compress = void (*)(Bytes, Buffer&);

  BlockOutput(std::unique_ptr<Output> target, Compress compress) : target_(std::move(target)), compress_(compress) {}

  void write(std::span<const Bytes> pieces) override {
    const std::size_t batch_size = block_size * blocks_per_thread * thread_count();
    for (Bytes piece : pieces) {
      while (!piece.empty()) {
        if (pending_.size() >= batch_size && pending_.size() % block_size == 0) flush();
        const std::size_t count = std::min(piece.size(), block_size - pending_.size() % block_size);
        pending_.append(piece.first(count));
        piece = piece.subspan(count);
      }
    }
  }

  void commit() override {
    flush();
    finish(*target_);
    target_->commit();
  }

 private:
  virtual void before_blocks(Output& /*target*/, Bytes /*plain*/) {}
  virtual void finish(Output& /*target*/) {}

  void flush() {
    const Bytes plain = pending_.bytes();
    const std::size_t count = std::max<std::size_t>(1, (plain.size() + block_size - 1) / block_size);
    if (blocks_.size() < count) blocks_.resize(count);
    std::vector<Bytes> packed(count);
    parallel_for(count, [&](std::size_t index) {
      const Bytes rest = plain.subspan(index * block_size);
      blocks_[index].clear();
      compress_(rest.first(std::min(rest.size(), block_size)), blocks_[index]);
      packed[index] = blocks_[index].bytes();
    });
    before_blocks(*target_, plain);
    target_->write(packed);
    pending_.clear();
  }

  std::unique_ptr<Output> target_;
  Compress compress_;
  Buffer pending_;
  std::vector<Buffer> blocks_;
};

class GzipOutput final : public BlockOutput {
 public:
  explicit GzipOutput(std::unique_ptr<Output> target) : BlockOutput(std::move(target), compress_deflate) {}

 private:
  void before_blocks(Output& target, Bytes plain) override {
    static constexpr std::array<std::uint8_t, 10> header{0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 3};  // No name or time.
    if (size_ == 0) target.write(Bytes(header));
    checksum_ = crc32_gzip_refl(checksum_, plain.data(), plain.size());
    size_ += plain.size();
  }

  void finish(Output& target) override {
    std::vector<std::uint8_t> trailer{3, 0};  // An empty last block.
    for (const std::uint32_t number : {checksum_, static_cast<std::uint32_t>(size_)})
      for (int shift = 0; shift < 32; shift += 8) trailer.push_back(number >> shift);
    target.write(Bytes(trailer));
  }

  std::uint32_t checksum_ = 0;
  std::uint64_t size_ = 0;
};

}  // namespace

Compression compression_for(const std::filesystem::path& path) {
  const std::string extension = absl::AsciiStrToLower(path.extension().string());
  if (extension == ".gz" || extension == ".gzip") return Compression::gzip;
  if (extension == ".zst" || extension == ".zstd") return Compression::zstd;
  if (extension == ".lz4" || extension == ".zip" || extension == ".xz" || extension == ".bz2")
    throw Error(path.string() + ": output can be compressed as .zst or .gz, but not as " + extension);
  return Compression::none;
}

std::unique_ptr<Output> compressed_output(std::unique_ptr<Output> target, Compression compression) {
  if (compression == Compression::gzip) return std::make_unique<GzipOutput>(std::move(target));
  return std::make_unique<BlockOutput>(std::move(target), compress_zstd);
}

}  // namespace jfr
