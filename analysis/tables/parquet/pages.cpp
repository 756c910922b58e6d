// Version 1 data pages, in the encodings that DuckDB, Arrow and Spark's vectorised reader all have.

#include "analysis/tables/parquet/pages.hpp"

#include <absl/container/flat_hash_map.h>
#include <zstd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <memory>

#include "analysis/tables/parquet/thrift.hpp"
#include "jfr/error.hpp"
#include "libjfr/encoding/text_hash.hpp"

namespace jfr::tables {
namespace {

using Run = LeafValues::Run;
using Runs = std::span<const Run>;

constexpr std::size_t page_bytes = 1 << 20;
constexpr int compression_level = 1;

template <class Number>
void put_raw(Buffer& out, Number number) {
  out.append(std::string_view(reinterpret_cast<const char*>(&number), sizeof number));
}

// Lowest bits first. The numbers' count is a multiple of 8.
template <class Number>
void put_packed(Buffer& out, std::span<const Number> numbers, int width) {
  char* at = out.reserve(numbers.size() / 8 * width + sizeof(std::uint64_t));
  char* const end = at + numbers.size() / 8 * width;
  std::uint64_t word = 0;
  int used = 0;
  for (const std::uint64_t number : numbers) {
    word |= number << used;
    used += width;
    if (used < 64) continue;
    std::memcpy(std::exchange(at, at + sizeof word), &word, sizeof word);
    used -= 64;
    word = used == 0 ? 0 : number >> (width - used);
  }
  std::memcpy(at, &word, sizeof word);
  out.advance_to(end);
}

// The hybrid of run lengths and bit packing, for levels and dictionary indexes.
class HybridEncoder {
 public:
  HybridEncoder(Buffer& out, int width) : out_(out), width_(width) {}

  void add(std::uint32_t value, std::size_t count) {
    if (value != value_ && count_ == 1) {
      loose_.push_back(value_);
      count_ = 0;
    } else if (value != value_) {
      settle();
    }
    value_ = value;
    count_ += count;
  }

  void finish() {
    settle();
    loose_.resize((loose_.size() + 7) / 8 * 8);
    put_loose();
  }

 private:
  void settle() {
    constexpr std::size_t worth_a_run = 24;
    const bool is_run = count_ >= worth_a_run || (loose_.empty() && count_ >= 8);
    for (; count_ > 0 && (!is_run || loose_.size() % 8 != 0); --count_) loose_.push_back(value_);
    if (!is_run) return;
    put_loose();
    put_uleb(out_, std::exchange(count_, 0) << 1);
    out_.append(std::string_view(reinterpret_cast<const char*>(&value_), (width_ + 7) / 8));
  }

  void put_loose() {
    if (loose_.empty()) return;
    put_uleb(out_, loose_.size() / 8 << 1 | 1);
    put_packed<std::uint32_t>(out_, loose_, width_);
    loose_.clear();
  }

  Buffer& out_;
  int width_;
  std::vector<std::uint32_t> loose_;
  std::uint32_t value_ = 0;
  std::size_t count_ = 0;
};

// DELTA_BINARY_PACKED. Differences wrap around.
void put_deltas(Buffer& out, std::span<const std::int64_t> numbers) {
  constexpr std::size_t block = 128;
  constexpr std::size_t part = 32;
  put_uleb(out, block);
  put_uleb(out, block / part);
  put_uleb(out, numbers.size());
  put_zigzag(out, numbers.empty() ? 0 : numbers.front());
  for (std::size_t first = 1; first < numbers.size(); first += block) {
    const std::size_t count = std::min(block, numbers.size() - first);
    std::array<std::uint64_t, block> steps{};
    std::int64_t least = INT64_MAX;
    for (std::size_t at = 0; at < count; ++at) {
      steps[at] = static_cast<std::uint64_t>(numbers[first + at]) - static_cast<std::uint64_t>(numbers[first + at - 1]);
      least = std::min(least, static_cast<std::int64_t>(steps[at]));
    }
    std::array<std::uint64_t, block / part> used_bits{};
    for (std::size_t at = 0; at < count; ++at) used_bits[at / part] |= steps[at] -= static_cast<std::uint64_t>(least);
    put_zigzag(out, least);
    for (const std::uint64_t bits : used_bits) out.push_back(static_cast<char>(std::bit_width(bits)));
    for (std::size_t at = 0; at < count; at += part)
      put_packed<std::uint64_t>(out, std::span(steps).subspan(at, part),
                                static_cast<int>(std::bit_width(used_bits[at / part])));
  }
}

void compress(Buffer& out, std::string_view bytes) {
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  const std::size_t room = ZSTD_compressBound(bytes.size());
  char* at = out.reserve(room);
  const std::size_t size = ZSTD_compressCCtx(context.get(), at, room, bytes.data(), bytes.size(), compression_level);
  if (ZSTD_isError(size) != 0) throw Error(std::string("cannot compress: ") + ZSTD_getErrorName(size));
  out.advance_to(at + size);
}

class PageEncoder {
 public:
  PageEncoder(const LeafValues& values, ColumnType type, Levels deepest)
      : values_(values),
        type_(type),
        deepest_(deepest),
        has_texts_(type == ColumnType::text || type == ColumnType::wide_integer) {}

  ColumnChunk encode() && {
    const Runs runs = values_.runs();
    std::size_t values = 0;
    std::size_t nulls = 0;
    for (const Run& run : runs) {
      values += run.count;
      nulls += is_there(run) ? 0 : run.count;
    }
    chunk_.values = values;
    chunk_.nulls = nulls;
    chunk_.encoding = choose_encoding();
    find_range();
    if (chunk_.encoding == Encoding::dictionary) put_dictionary();
    std::size_t weight = 0;
    std::size_t first = 0;
    for (std::size_t at = 0; at < runs.size(); ++at) {
      if (weight >= page_bytes && runs[at].levels.repetition == 0) {
        put_data_page(first, at);
        first = at;
        weight = 0;
      }
      weight += runs[at].count * sizeof(std::int64_t);
      if (chunk_.encoding == Encoding::delta_text && is_there(runs[at])) weight += values_.text(runs[at].value).size();
    }
    put_data_page(first, runs.size());
    return std::move(chunk_);
  }

 private:
  bool is_there(const Run& run) const { return run.levels.definition == deepest_.definition; }

  Encoding choose_encoding() {
    constexpr std::size_t most_entries = 1 << 16;
    constexpr std::size_t few_texts = 1024;
    const std::size_t present = chunk_.values - chunk_.nulls;
    if (type_ == ColumnType::boolean || present == 0) return Encoding::plain;
    if (type_ == ColumnType::timestamp) return Encoding::delta;
    const std::size_t worthwhile = std::min(std::max(present / 2, has_texts_ ? few_texts : 1), most_entries);
    if (has_texts_ ? index_texts(worthwhile) : index_numbers(type_ == ColumnType::key ? present : worthwhile))
      return Encoding::dictionary;
    if (type_ == ColumnType::text) return Encoding::delta_text;
    return type_ == ColumnType::integer || type_ == ColumnType::unsigned_integer ? Encoding::delta : Encoding::plain;
  }

  // These two fill the dictionary and each run's index, unless there are more than `most` distinct values.
  bool index_numbers(std::size_t most) {
    absl::flat_hash_map<std::int64_t, std::uint32_t> known;
    return index_runs(most, [&](std::int64_t value) { return known.try_emplace(value, known.size()).first->second; });
  }

  bool index_texts(std::size_t most) {
    absl::flat_hash_map<std::string_view, std::uint32_t, TextHash> known;
    std::vector<std::uint32_t> by_index(values_.text_count() + 1, UINT32_MAX);
    return index_runs(most, [&](std::int64_t text) {
      std::uint32_t& entry = by_index[text];
      if (entry == UINT32_MAX) entry = known.try_emplace(values_.text(text), known.size()).first->second;
      return entry;
    });
  }

  template <class EntryOf>
  bool index_runs(std::size_t most, EntryOf entry_of) {
    constexpr std::size_t trial = 8192;
    indexes_.reserve(values_.runs().size());
    for (const Run& run : values_.runs()) {
      indexes_.push_back(is_there(run) ? entry_of(run.value) : 0);
      if (!is_there(run) || indexes_.back() < dictionary_.size()) continue;
      // Where nearly all of the first values differ, a dictionary would save little.
      if (dictionary_.size() == most ||
          (dictionary_.size() == trial && indexes_.size() < trial * 9 / 8 && most < values_.runs().size()))
        return false;
      dictionary_.push_back(run.value);
    }
    return true;
  }

  template <class Key>
  void find_range_by(Key key_of) {
    std::optional<std::int64_t> least;
    std::int64_t greatest = 0;
    const auto see = [&](std::int64_t value) {
      if (!least) least = greatest = value;
      if (key_of(value) < key_of(*least)) least = value;
      if (key_of(greatest) < key_of(value)) greatest = value;
    };
    if (chunk_.encoding == Encoding::dictionary) {
      std::ranges::for_each(dictionary_, see);
    } else {
      for (const Run& run : values_.runs()) {
        if (is_there(run)) see(run.value);
      }
    }
    if (least) chunk_.range = {bound(*least, -0.0), bound(greatest, 0.0)};
  }

  // A real bound of zero has the sign that takes in both zeros.
  std::string bound(std::int64_t value, double zero) const {
    if (has_texts_) return std::string(values_.text(value));
    if (type_ == ColumnType::boolean) return {static_cast<char>(value)};
    const bool is_real = type_ == ColumnType::float32 || type_ == ColumnType::float64;
    Buffer bytes;
    put_plain(bytes, is_real && std::bit_cast<double>(value) == 0 ? std::bit_cast<std::int64_t>(zero) : value);
    return std::string(bytes.text());
  }

  void find_range() {
    constexpr std::size_t longest_bound = 512;
    if (type_ == ColumnType::text) {
      find_range_by([&](std::int64_t text) { return values_.text(text); });
    } else if (type_ == ColumnType::wide_integer) {
      find_range_by([&](std::int64_t text) { return std::pair(values_.text(text).front() == 0, values_.text(text)); });
    } else if (type_ == ColumnType::float32 || type_ == ColumnType::float64) {
      find_range_by([](std::int64_t bits) { return std::bit_cast<double>(bits); });
    } else if (type_ == ColumnType::unsigned_integer) {
      find_range_by([](std::int64_t bits) { return static_cast<std::uint64_t>(bits); });
    } else {
      find_range_by([](std::int64_t number) { return number; });
    }
    if (chunk_.range && std::max(chunk_.range->first.size(), chunk_.range->second.size()) > longest_bound)
      chunk_.range.reset();
  }

  void put_plain(Buffer& out, std::int64_t value) const {
    if (type_ == ColumnType::float32) return put_raw(out, static_cast<float>(std::bit_cast<double>(value)));
    if (!has_texts_) return put_raw(out, value);
    if (type_ == ColumnType::text) put_raw(out, static_cast<std::uint32_t>(values_.text(value).size()));
    out.append(values_.text(value));
  }

  void put_dictionary() {
    for (const std::int64_t value : dictionary_) put_plain(page_, value);
    put_page(2, [&](ThriftStruct& header) {
      ThriftStruct dictionary = header.nested(7);
      dictionary.int32(1, static_cast<std::int64_t>(dictionary_.size()));
      dictionary.int32(2, static_cast<int>(Encoding::plain));
    });
    chunk_.dictionary_size = chunk_.pages.size();
  }

  void put_data_page(std::size_t first, std::size_t last) {
    const Runs runs = Runs(values_.runs()).subspan(first, last - first);
    std::int64_t count = 0;
    for (const Run& run : runs) count += run.count;
    put_levels(runs, count, &Levels::repetition);
    put_levels(runs, count, &Levels::definition);
    chunk_.encoding == Encoding::dictionary ? put_indexes(runs, first) : put_values(runs, count);
    put_page(0, [&](ThriftStruct& header) {
      ThriftStruct data = header.nested(5);
      data.int32(1, count);
      data.int32(2, static_cast<int>(chunk_.encoding));
      data.int32(3, static_cast<int>(Encoding::run_length));
      data.int32(4, static_cast<int>(Encoding::run_length));
    });
  }

  void put_levels(Runs runs, std::size_t count, std::uint8_t Levels::* level) {
    if (deepest_.*level == 0) return;
    Buffer encoded;
    HybridEncoder encoder(encoded, static_cast<int>(std::bit_width(deepest_.*level)));
    if (chunk_.nulls == 0 && level == &Levels::definition)
      encoder.add(deepest_.definition, count);
    else
      for (const Run& run : runs) encoder.add(run.levels.*level, run.count);
    encoder.finish();
    put_raw(page_, static_cast<std::uint32_t>(encoded.size()));
    page_.append(encoded.text());
  }

  void put_indexes(Runs runs, std::size_t first) {
    int width = std::max(1, static_cast<int>(std::bit_width(dictionary_.size() - 1)));
    // Lists such as stacks repeat long stretches, which zstd sees only in whole bytes.
    if (deepest_.repetition > 0) width = (width + 7) / 8 * 8;
    page_.push_back(static_cast<char>(width));
    HybridEncoder encoder(page_, width);
    for (std::size_t at = 0; at < runs.size(); ++at) {
      if (is_there(runs[at])) encoder.add(indexes_[first + at], runs[at].count);
    }
    encoder.finish();
  }

  void put_values(Runs runs, std::size_t most) {
    numbers_.resize(most);
    auto end = numbers_.begin();
    for (const Run& run : runs) end = std::fill_n(end, is_there(run) ? run.count : 0, run.value);
    numbers_.erase(end, numbers_.end());
    if (chunk_.encoding == Encoding::delta) return put_deltas(page_, numbers_);
    if (chunk_.encoding == Encoding::delta_text) return put_text_deltas();
    if (type_ == ColumnType::boolean) {
      numbers_.resize((numbers_.size() + 7) / 8 * 8);
      return put_packed<std::int64_t>(page_, numbers_, 1);
    }
    for (const std::int64_t value : numbers_) put_plain(page_, value);
  }

  // DELTA_BYTE_ARRAY: how much of each text the one before it has, and the rest.
  void put_text_deltas() {
    std::vector<std::int64_t> shared(numbers_.size());
    std::vector<std::int64_t> own(numbers_.size());
    Buffer rests;
    std::string_view previous;
    for (std::size_t at = 0; at < numbers_.size(); ++at) {
      const std::string_view text = values_.text(numbers_[at]);
      shared[at] = std::ranges::mismatch(text, previous).in1 - text.begin();
      own[at] = std::ssize(text) - shared[at];
      rests.append(text.substr(shared[at]));
      previous = text;
    }
    put_deltas(page_, shared);
    put_deltas(page_, own);
    page_.append(rests.text());
  }

  template <class Describe>
  void put_page(int page_type, Describe describe) {
    if (page_.size() > INT32_MAX) throw Error("a row expands beyond Parquet's limit of 2 GiB");
    compressed_.clear();
    compress(compressed_, page_.text());
    const std::size_t start = chunk_.pages.size();
    {
      ThriftStruct header(chunk_.pages);
      header.int32(1, page_type);
      header.int32(2, static_cast<std::int64_t>(page_.size()));
      header.int32(3, static_cast<std::int64_t>(compressed_.size()));
      describe(header);
    }
    chunk_.uncompressed_size += chunk_.pages.size() - start + page_.size();
    chunk_.pages.append(compressed_.text());
    page_.clear();
  }

  const LeafValues& values_;
  ColumnType type_;
  Levels deepest_;
  bool has_texts_;
  ColumnChunk chunk_;
  std::vector<std::int64_t> dictionary_;
  std::vector<std::uint32_t> indexes_;  // By run.
  std::vector<std::int64_t> numbers_;
  Buffer page_;
  Buffer compressed_;
};

}  // namespace

ColumnChunk encode_pages(const LeafValues& values, ColumnType type, Levels deepest) {
  return PageEncoder(values, type, deepest).encode();
}

}  // namespace jfr::tables
