#include "libjfr/io/joined_input.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <utility>

#include "libjfr/io/chunk_cutter.hpp"

namespace jfr {
namespace {

class JoinedInput final : public Input, public std::enable_shared_from_this<JoinedInput> {
 public:
  JoinedInput(InputDescription description, bool salvage)
      : description_(std::move(description)), salvage_(salvage), ledgers_(description_.parts.size()) {
    for (const InputPart& part : description_.parts) size_ += part.size;
  }

  const std::string& name() const override { return description_.name; }
  std::unique_ptr<ChunkSource> read(LostBytes on_lost) override {
    return std::make_unique<Reading>(shared_from_this(), std::move(on_lost));
  }
  Permissions permissions() const override { return description_.permissions; }
  std::vector<FileIdentity> files() const override { return description_.files; }
  std::uint64_t size() const override { return size_; }
  std::uint64_t bytes_read() const override { return bytes_read_; }

  void allow_rereading() override {
    for (InputPart& part : description_.parts) {
      if (!part.spool) continue;
      part = part.spool();
      size_ += part.size;
    }
  }

  std::vector<std::string> notes() const override {
    const std::lock_guard lock(mutex_);
    std::vector<std::string> notes = description_.notes;
    for (const ChunkLedger& ledger : ledgers_) notes.insert(notes.end(), ledger.notes.begin(), ledger.notes.end());
    return notes;
  }

  bool lost_chunks() const override {
    const std::lock_guard lock(mutex_);
    return std::any_of(ledgers_.begin(), ledgers_.end(), [](const ChunkLedger& ledger) { return ledger.lost_chunks; });
  }

  std::vector<std::string> skipped() const override {
    const std::lock_guard lock(mutex_);
    std::vector<std::string> names;
    for (std::size_t index = 0; index < ledgers_.size(); ++index) {
      for (const std::string& what : ledgers_[index].skipped)
        names.push_back(description_.parts[index].name + "(" + what + ")");
    }
    return names;
  }

 private:
  class Reading final : public ChunkSource {
   public:
    Reading(std::shared_ptr<JoinedInput> input, LostBytes on_lost)
        : input_(std::move(input)), on_lost_(std::move(on_lost)) {}

    std::optional<RawChunk> next() override {
      try {
        check_latest();
        if (std::optional<RawChunk> chunk = cut()) return chunk;
        if (!any_chunk_) input_->throw_no_chunks();
        return std::nullopt;
      } catch (const Error&) {
        check_intact();
        throw;
      }
    }

    void check_intact() const override {
      const std::vector<InputPart>& parts = input_->description_.parts;
      for (std::size_t index = 0; index < parts.size() && index <= part_; ++index)
        if (parts[index].storage) parts[index].storage->check_intact();
    }

    void check_latest() const override {
      const std::vector<InputPart>& parts = input_->description_.parts;
      const std::size_t index = part_;
      if (index < parts.size() && parts[index].storage) parts[index].storage->check_intact();
    }

   private:
    std::optional<RawChunk> cut() {
      const std::lock_guard lock(input_->mutex_);
      for (; part_ < input_->ledgers_.size(); ++part_) {
        const InputPart& part = input_->description_.parts[part_];
        if (!cutter_) cutter_.emplace(part.open(), part.name, input_->salvage_, input_->ledgers_[part_], on_lost_);
        std::optional<RawChunk> chunk = cutter_->next();
        const std::uint64_t position = cutter_->stored_position();
        input_->bytes_read_ += position - std::exchange(counted_, position);
        if (chunk) {
          any_chunk_ = true;
          return chunk;
        }
        counted_ = 0;
        cutter_.reset();
      }
      return std::nullopt;
    }

    std::shared_ptr<JoinedInput> input_;
    LostBytes on_lost_;
    std::optional<ChunkCutter> cutter_;
    std::atomic<std::size_t> part_ = 0;
    std::uint64_t counted_ = 0;
    bool any_chunk_ = false;
  };

  [[noreturn]] void throw_no_chunks() const {
    const std::vector<std::string> reasons = notes();
    if (reasons.empty())
      throw Error(name() + ": it is empty; a JVM fills the file when its recording stops or is dumped");
    throw Error(reasons.back() + (lost_chunks() ? "; no sound chunk is left to salvage" : "; there is no other chunk"));
  }

  InputDescription description_;
  bool salvage_;
  std::atomic<std::uint64_t> size_ = 0;
  std::atomic<std::uint64_t> bytes_read_ = 0;
  mutable std::mutex mutex_;
  std::vector<ChunkLedger> ledgers_;
};

}  // namespace

std::shared_ptr<Input> join_parts(InputDescription description, const InputOptions& options) {
  auto input = std::make_shared<JoinedInput>(std::move(description), options.salvage);
  if (options.reread) input->allow_rereading();
  return input;
}

}  // namespace jfr
