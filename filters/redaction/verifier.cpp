#include "filters/redaction/verifier.hpp"

#include <fmt/core.h>

#include "filters/redaction/metadata_texts.hpp"
#include "libjfr/reading/checkpoint.hpp"

namespace jfr::filters {
namespace {

constexpr unsigned gram_bits = 15;

std::uint64_t load(const void* at, std::size_t size) {
  std::uint64_t word = 0;
  std::memcpy(&word, at, size);
  return word;
}

std::size_t gram_slot(std::uint64_t gram) { return static_cast<std::uint32_t>(gram * 0x85ebca6b) >> (32 - gram_bits); }

std::size_t pair_of(char first, char second) {
  return static_cast<std::uint8_t>(first) << 8 | static_cast<std::uint8_t>(second);
}

// The end of a value's longest ASCII part, since values of one kind share their beginning.
std::string_view anchor_of(std::string_view value) {
  std::string_view longest;
  for_each_run(
      value, [](char c) { return !is_non_ascii(c) && c != '\0'; },
      [&](Span run) {
        if (run.size() > longest.size()) longest = run.of(value);
      });
  return longest.substr(longest.size() - std::min<std::size_t>(longest.size(), 8));
}

}  // namespace

Verifier::Verifier(const CompiledPolicy& policy, const KnownValues& learned) : policy_(policy) {
  for (const KnownValues* values : {&learned, &policy.text.listed})
    for (const KnownValues::Value& value : values->values())
      sought_.push_back({value.text, value.whole_word, values != &learned});
  if (sought_.empty()) return;
  std::ranges::sort(sought_, {}, &Sought::text);
  for (const Sought& value : sought_) {
    const bool is_one_byte = value.text.size() == 1;
    for (int second = 0; second < (is_one_byte ? 256 : 1); ++second)
      starts_.set(pair_of(value.text[0], is_one_byte ? static_cast<char>(second) : value.text[1]));
  }
  for (const Sought& value : sought_) anchor_sizes_ |= 1U << anchor_of(value.text).size();
  const unsigned shortest = std::max(std::countr_zero(anchor_sizes_), 1);
  const unsigned width = std::min(shortest / 2 + 1, 4U);
  stride_ = shortest - width + 1;
  gram_mask_ = ~0U >> (32 - 8 * width);
  grams_.resize(1 << gram_bits);
  for (const Sought& value : sought_) {
    const std::string_view anchor = anchor_of(value.text);
    if (anchor.empty()) continue;
    anchors_.insert(load(anchor.data(), anchor.size()));
    for (unsigned offset = 0; offset < stride_; ++offset)
      grams_[gram_slot(load(&anchor[offset], width))] |= 1U << offset;
  }
}

// Where the first anchor starts; `end` if there is none.
const std::uint8_t* Verifier::next_anchor(const std::uint8_t* begin, const std::uint8_t* end) const {
  if ((anchor_sizes_ & 1) != 0) return begin;
  const std::uint8_t* grams = grams_.data();
  const std::uint32_t mask = gram_mask_;
  const std::size_t stride = stride_;
  const auto offsets_at = [&](const std::uint8_t* at) { return grams[gram_slot(load(at, 4) & mask)]; };
  for (const std::uint8_t* at = begin; at < end; at += stride) {
    while (at + 4 * stride < end &&
           (offsets_at(at) | offsets_at(at + stride) | offsets_at(at + 2 * stride) | offsets_at(at + 3 * stride)) == 0)
      at += 4 * stride;
    for (unsigned offsets = offsets_at(at); offsets != 0; offsets &= offsets - 1) {
      if (at - begin < std::countr_zero(offsets)) break;
      const std::uint8_t* start = at - std::countr_zero(offsets);
      for (unsigned sizes = anchor_sizes_; sizes != 0; sizes &= sizes - 1)
        if (anchors_.contains(load(start, 8) & ~std::uint64_t{0} >> (64 - 8 * std::countr_zero(sizes)))) return start;
    }
  }
  return end;
}

// At each position, narrows the sorted values down to those that the text goes on with.
bool Verifier::holds_value(std::string_view text, bool is_code) const {
  std::vector<Span> reserved;
  policy_.text.reserved.find(text, reserved);
  const auto is_leak = [&](const Sought& value, Span span) {
    const auto is_boundary = [&](char c) { return !is_word_char(c) && !is_one_of(c, ".$"); };
    const auto next = first_ending_after(reserved, span.begin);
    return (value.in_code_too || !is_code) && (next == reserved.end() || next->begin >= span.end) &&
           (!value.whole_word ||
            (is_boundary(char_at(text, span.begin - 1)) && is_boundary(char_at(text, span.end)))) &&
           !policy_.text.reserved.in_fixed_text(text, span);
  };
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!starts_[pair_of(text[at], char_at(text, at + 1))]) continue;
    std::span<const Sought> range = sought_;
    for (std::size_t size = 0; !range.empty(); ++size) {
      if (range.size() == 1) size = has_at(text, at, range[0].text) ? range[0].text.size() : text.size();
      for (; !range.empty() && range[0].text.size() == size && has_at(text, at, range[0].text);
           range = range.subspan(1))
        if (is_leak(range[0], {at, at + size})) return true;
      if (at + size >= text.size()) break;
      const auto next_byte = [&](const Sought& value) { return static_cast<std::uint8_t>(value.text[size]); };
      range = std::ranges::equal_range(range, static_cast<std::uint8_t>(text[at + size]), {}, next_byte);
    }
  }
  return false;
}

void Verifier::inspect(const Record& record, const Chunk& chunk) const {
  const auto fail = [&](const std::string& place) {
    throw Error(
        fmt::format("{}: chunk {}: a value that was to go everywhere is still in {} after redaction, so the chunk was "
                    "not written; drop "
                    "those events with --exclude-events",
                    chunk.location().file, chunk.location().chunk + 1, policy_.without_listed(place)));
  };
  const auto facts = policy_.facts(chunk.metadata());
  std::string scratch;
  const auto inspect_value = [&](const Type& type, Bytes bytes) {
    facts->layout.for_each_text(type, bytes, [&](const StoredText& stored) {
      if (!stored.in_pool() && holds_value(stored.string.text(scratch), stored.is_code()))
        fail(policy_.places.name(stored.slot.place));
    });
  };
  if (record.type_id == Record::metadata_id) {
    ElementTree tree = ElementTree::decode(metadata_body(record));
    for_each_metadata_text(tree.root, [&](std::string_view& text, MetadataRole role) {
      if (role != MetadataRole::number && holds_value(text, role != MetadataRole::text)) fail("the metadata");
    });
  } else if (record.type_id == Record::checkpoint_id) {
    for_each_constant(record, chunk.metadata(), [&](const Type& type, std::uint64_t /*key*/, Bytes value) {
      if (next_anchor(value.data(), value.data() + value.size()) < value.data() + value.size())
        inspect_value(type, value);
    });
  } else {
    inspect_value(*chunk.metadata().event_type(record.type_id), record.payload());
  }
}

void Verifier::verify(Bytes records, const Chunk& chunk) const {
  if (sought_.empty()) return;
  const std::uint8_t* end = records.data() + records.size();
  const std::uint8_t* hit = next_anchor(records.data(), end);
  for (const Record& record : Records(records)) {
    if (hit == end) return;
    if (hit >= record.end) continue;
    inspect(record, chunk);
    hit = next_anchor(record.end, end);
  }
}

bool Verifier::finds_value_in(Bytes padded_text) const {
  const std::string_view text = as_text(padded_text);
  const std::uint8_t* end = padded_text.data() + padded_text.size();
  for (std::size_t at = 0; !sought_.empty() && at < text.size();) {
    const std::size_t hit = next_anchor(padded_text.data() + at, end) - padded_text.data();
    if (hit == text.size()) break;
    const Span line{std::max(text.rfind('\n', hit) + 1, at), std::min(text.find('\n', hit + 1), text.size())};
    if (holds_value(line.of(text), false)) return true;
    at = line.end;
  }
  return false;
}

}  // namespace jfr::filters
