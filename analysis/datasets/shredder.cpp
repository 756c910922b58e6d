#include "analysis/datasets/shredder.hpp"

#include <bit>

#include "filters/jfrpath/label.hpp"
#include "jfr/limits.hpp"
#include "libjfr/reading/expansion_limit.hpp"

namespace jfr::datasets {
namespace {

tables::Levels inside(tables::Levels levels) {
  return {static_cast<std::uint8_t>(levels.definition + 1), levels.repetition};
}

std::int64_t number_bits(const Source& source, const Datum& cell) {
  if (cell.kind() == Datum::Kind::real) return std::bit_cast<std::int64_t>(cell.number());
  if (source.part == Source::Part::nano_of_micro) return split_micros(cell.integer()).second;
  return source.type == ColumnType::timestamp ? split_micros(cell.integer()).first
                                              : static_cast<std::int64_t>(cell.integer());
}

bool is_usual_number(const Source& source) {
  if (source.kind != Source::Kind::field || !source.field->is_varint || source.field->pooled) return false;
  const Field& field = *source.field;
  if (field.time_kind != TimeKind::none) {
    return field.time_unit == TimeUnit::ticks && field.type->kind == TypeKind::int64 &&
           (source.type == ColumnType::integer || source.type == ColumnType::timestamp);
  }
  return (field.type->kind == TypeKind::int32 || field.type->kind == TypeKind::int64) &&
         (source.type == ColumnType::integer || source.type == ColumnType::unsigned_integer);
}

}  // namespace

std::pair<std::int64_t, std::int64_t> split_micros(jfrpath::Integer nanos) {
  if (nanos >= 0 && nanos <= INT64_MAX) [[likely]]
    return {static_cast<std::int64_t>(nanos) / 1000, static_cast<std::int64_t>(nanos) % 1000};
  const jfrpath::Integer rest = (nanos % 1000 + 1000) % 1000;
  return {static_cast<std::int64_t>(std::clamp<jfrpath::Integer>((nanos - rest) / 1000, -INT64_MAX, INT64_MAX)),
          static_cast<std::int64_t>(rest)};
}

// Most values, without a Value or a Datum. One that could be negative, "not available" or "forever" is left to put().
[[gnu::always_inline]] inline bool Shredder::put_usual_number(const Source& source, std::uint64_t stored,
                                                              const Chunk& chunk) {
  const Field& field = *source.field;
  if (stored >> (field.type->kind == TypeKind::int32 ? 31 : 62) != 0) return false;
  auto number = static_cast<std::int64_t>(stored);
  if (field.time_kind == TimeKind::timespan && number != 0) number = chunk.header().timespan_nanos(number);
  if (field.time_kind == TimeKind::timestamp) {
    if (std::exchange(last_ticks_, number) != number) last_nanos_ = chunk.header().timestamp_nanos(number);
    if (last_nanos_ < 0) return false;
    number = source.part == Source::Part::nano_of_micro ? last_nanos_ % 1000 : last_nanos_ / 1000;
  }
  batch_.leaves[source.first_leaf].add(number, {1, 0});
  return true;
}

bool Shredder::put_inline_text(const Source& source, const StoredString& string) {
  if (string.encoding <= StringEncoding::pooled) return false;
  LeafValues& leaf = batch_.leaves[source.first_leaf];
  leaf.add(leaf.keep_text(string.text(text_scratch_)), {1, 0});
  return true;
}

Shredder::Shredder(const Source& layout, CellMaker& maker, ChunkStacks& stacks)
    : layout_(layout), maker_(maker), stacks_(stacks), batch_(1 + layout.leaves) {
  for (const Source& member : layout.members) {
    const bool is_field = member.kind == Source::Kind::field && !member.field->pooled && !member.field->array;
    fields_.push_back(
        {.is_usual_number = is_usual_number(member),
         .is_plain_text = is_field && member.type == ColumnType::text && member.field->type->kind == TypeKind::string});
  }
}

void Shredder::add(const Value& event) {
  ++batch_.rows;
  event_ = event.stored().data();
  maker_.scratch.arena.clear();
  const Datum owner = Datum::stored(&event);
  FieldReader fields(event);
  Value storage;
  FieldState* next = fields_.data();
  for (const Source& member : layout_.members) {
    FieldState& known = *next++;
    if (known.is_usual_number && put_usual_number(member, fields.seek(*member.field).varint(), event.chunk())) continue;
    if (known.is_plain_text && put_inline_text(member, fields.seek(*member.field).string())) continue;
    const bool is_key =
        member.kind == Source::Kind::field && member.field->pooled && !member.field->array && !member.has_lists;
    const std::uint64_t key = is_key ? fields.seek(*member.field).varint() : 0;
    if (is_key && put_known(member, known, key)) continue;
    put(member, member.value_in(owner, fields, storage, maker_.scratch), {}, 0);
    if (is_key) remember(member, known, key);
  }
}

tables::Batch Shredder::finish(std::string_view recording) && {
  for (std::size_t at = 0; at < fields_.size(); ++at) settle(layout_.members[at], fields_[at]);
  LeafValues& names = batch_.leaves.front();
  names.add(names.keep_text(recording), {1, 0}, static_cast<std::uint32_t>(batch_.rows));
  return std::move(batch_);
}

bool Shredder::put_known(const Source& source, FieldState& known, std::uint64_t key) {
  if (known.key == key) {
    ++known.repeats;
    return true;
  }
  settle(source, known);
  known.key = key;
  const auto place = known.places.find(key);
  if (place == known.places.end()) return false;
  spend(source.leaves * sizeof(LeafValues::Run));
  const LeafValues::Run* value = &known.values[place->second];
  for (LeafValues& leaf : leaves_of(source)) {
    leaf.add(value->value, value->levels);
    ++value;
  }
  return true;
}

void Shredder::remember(const Source& source, FieldState& known, std::uint64_t key) {
  spend(source.leaves * sizeof(LeafValues::Run));
  known.places[key] = known.values.size();
  for (const LeafValues& leaf : leaves_of(source)) known.values.push_back(leaf.runs().back());
}

void Shredder::settle(const Source& source, FieldState& known) {
  if (known.repeats == 0) return;
  for (LeafValues& leaf : leaves_of(source))
    leaf.add(leaf.runs().back().value, leaf.runs().back().levels, known.repeats);
  known.repeats = 0;
}

void Shredder::put(const Source& source, const Datum& value, Levels levels, std::uint8_t lists) {
  if (value.is_null()) return put_nulls(source, levels);
  if (source.type < ColumnType::structure) return put_leaf(source, value, levels);
  if (source.type == ColumnType::list) return put_list(source, value, levels, lists);
  for_each_member(source, value, maker_.scratch,
                  [&](const Source& member, const Datum& inner) { put(member, inner, inside(levels), lists); });
}

void Shredder::put_list(const Source& source, const Datum& value, Levels levels, std::uint8_t lists) {
  if (!value.is_array()) return put_nulls(source, levels);
  if (value.array_size() == 0) return put_nulls(source, inside(levels));
  spend(value.array_size() * source.leaves * sizeof(LeafValues::Run));
  const Source& element = source.members.front();
  const std::uint8_t depth = lists + 1;
  levels = inside(inside(levels));
  any_element(value, maker_.scratch.arena, [&](const Datum& item) {
    put(element, element.other_value_in(item, maker_.scratch), levels, depth);
    levels.repetition = depth;
    return false;
  });
}

void Shredder::put_nulls(const Source& source, Levels levels) {
  for (LeafValues& leaf : leaves_of(source)) leaf.add(0, levels);
}

void Shredder::put_leaf(const Source& source, const Datum& value, Levels levels) {
  LeafValues& leaf = batch_.leaves[source.first_leaf];
  if (source.type == ColumnType::key) return leaf.add(stacks_.id_of(value.stored()), inside(levels));
  if (source.type == ColumnType::text || source.type == ColumnType::wide_integer) {
    const std::int64_t index = text_index(source, value, leaf);
    return leaf.add(index, index != 0 ? inside(levels) : levels);
  }
  const Datum cell = maker_.cell(value);
  if (cell.is_null()) return leaf.add(0, levels);
  leaf.add(cell.kind() == Datum::Kind::boolean ? std::int64_t{cell.boolean()} : number_bits(source, cell),
           inside(levels));
}

// 0 for null. A constant's text is kept once.
std::int64_t Shredder::text_index(const Source& source, const Datum& value, LeafValues& leaf) {
  const Constant* constant = value.kind() == Datum::Kind::stored ? value.stored().constant() : nullptr;
  if (constant == nullptr) return keep_text(source, value, leaf);
  const auto [known, is_new] = texts_.try_emplace({&leaf, constant});
  if (is_new) known->second = keep_text(source, value, leaf);
  return known->second;
}

std::int64_t Shredder::keep_text(const Source& source, const Datum& value, LeafValues& leaf) {
  Datum cell = maker_.cell(value);
  if (cell.is_null()) return 0;
  if (source.part == Source::Part::nano_of_micro) cell = Datum::integer(number_bits(source, cell));
  if (source.type == ColumnType::wide_integer) return leaf.keep_text(tables::wide_integer_bytes(cell.integer()));
  const std::string_view text = label(cell, maker_.scratch.arena);
  spend(text.size());
  return leaf.keep_text(text);
}

// Constants let a few bytes stand for any amount.
void Shredder::spend(std::size_t bytes) {
  spent_ += bytes;
  if (spent_ > limits::rendered_bytes) refuse_long_event(event_);
}

}  // namespace jfr::datasets
