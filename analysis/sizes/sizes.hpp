#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/sizes/mask_histogram.hpp"
#include "analysis/sizes/summary.hpp"
#include "libjfr/encoding/buffer.hpp"

namespace jfr {

struct FieldSizes {
  // What other ways of storing the same values would save, in bytes.
  struct Savings {
    std::uint64_t zero_default = 0;
    std::uint64_t zigzag = 0;
    std::uint64_t difference = 0;
    std::uint64_t pooling = 0;
  };

  std::string name;
  std::uint64_t bytes = 0;
  Savings savings;
  MaskHistogram masks;  // If its name says that it is one.
};

struct EventSizes {
  static constexpr std::size_t flags_per_byte = 7;

  std::uint64_t bytes() const;
  void add(const EventSizes& other);

  std::uint64_t count = 0;
  std::uint64_t size_bytes = 0;
  std::uint64_t type_id_bytes = 0;
  std::uint64_t spare_bytes = 0;
  std::vector<FieldSizes> fields;

  std::uint64_t boolean_bytes = 0;  // Of the events that have several; the rest is about these too.
  std::uint64_t mask_bytes = 0;     // For one mask in their place, unless it is among `wide_masks`.
  std::size_t mask_width = 0;       // The bytes of a mask with every flag set.
  MaskHistogram wide_masks;
};

// Every byte of a recording is in exactly one of these.
struct Sizes {
  struct Pool {
    Summary::Row reachable;
    Summary::Row unreachable;
  };

  std::uint64_t bytes = 0;  // All of them.
  bool translated = false;

  std::map<std::string, EventSizes, std::less<>> events;
  Summary::Row undeclared;
  std::map<std::string, Pool, std::less<>> pools;
  std::uint64_t checkpoint_overhead = 0;
  std::uint64_t metadata = 0;
  std::uint64_t superseded_metadata = 0;
  std::uint64_t headers = 0;
};

struct Advice {
  std::string_view kind;
  std::string_view type;
  std::string_view field;  // Empty if it is about several.
  std::uint64_t saves = 0;
  std::uint64_t events = 0;
  std::string_view text;
};

// The greatest saving first. It points into `sizes`.
std::vector<Advice> advise(const Sizes& sizes);

struct SizesLook {
  bool bars = false;
  std::size_t most_advice = 10;
};

void put_sizes_text(Buffer& out, const Sizes& sizes, const SizesLook& look);
// One line.
void put_sizes_json(Buffer& out, const Sizes& sizes, std::string_view file);

// With selections, it measures the events that they keep and the rest of the chunks that hold those.
class SizesPass : public Pass {
 public:
  explicit SizesPass(Treatment treatment = {}) : treatment_(std::move(treatment)) {}

  std::unique_ptr<ChunkTask> start(const Chunk& chunk) override;
  bool reads_separators() const override { return true; }

  const Sizes& sizes() const { return sizes_; }

 private:
  class Task;
  Treatment treatment_;
  Sizes sizes_;
};

}  // namespace jfr
