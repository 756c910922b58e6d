#include "filters/review/abridging.hpp"

#include <absl/container/flat_hash_set.h>

#include "filters/review/suspicion.hpp"
#include "filters/text/decoding.hpp"
#include "filters/text/value_shapes.hpp"

namespace jfr::filters {
namespace {

using Row = Review::Row;

constexpr std::size_t most_changes = 90;
constexpr std::size_t most_suspects = 60;
constexpr std::size_t most_remaining = 130;
// What a line of the review has room for, on either side of a word.
constexpr std::size_t reach = 60;

// Texts are alike if they differ only in numbers, ids and replacements.
std::string shape_of(std::string_view text, const ReservedTexts& reserved) {
  if (text.empty()) return {};
  std::vector<Span> spans;
  reserved.find(text, spans);
  DecodedText plain;
  if (!spans.empty()) {
    plain.stand_in_for(text, spans);
    text = plain.text();
  }
  std::string shape;
  shape.reserve(text.size());
  for (std::size_t at = 0; at < text.size();) {
    constexpr std::size_t uuid_size = 36;
    const bool at_uuid = char_at(text, at + 8) == '-' && is_uuid(text.substr(at, uuid_size));
    const Span word{at, at_uuid ? at + uuid_size : std::max(skip(text, at, is_alnum), at + 1)};
    const bool is_id = at_uuid || (all_are(word.of(text), [](char c) { return is_hex(c) || c == 'x'; }) &&
                                   any_is(word.of(text), is_digit));
    for (const char c : is_id ? "0" : word.of(text))
      if (!is_digit(c) || !shape.ends_with('0')) shape += is_digit(c) ? '0' : c;
    at = word.end;
  }
  return shape;
}

// Files of one kind in one folder are alike too.
std::string ordinary_shape_of(std::string_view text, const ReservedTexts& reserved) {
  const std::size_t slash = text.find_last_of("/\\");
  const std::size_t dot = text.rfind('.');
  if (slash == npos || contains(text, ' ') || dot == npos || dot < slash) return shape_of(text, reserved);
  return shape_of(text.substr(0, slash), reserved) + "/*" + shape_of(text.substr(dot), reserved);
}

// Keeps the first row of every kind, then the second, and so on, in their order. So no kind crowds another out.
template <class KindOf>
void keep_in_turns(std::vector<Row>& rows, std::size_t most, const KindOf& kind_of,
                   std::map<std::string, std::uint64_t>& rest) {
  std::map<std::string, std::size_t> seen;
  std::vector<std::pair<std::size_t, std::size_t>> turns;
  turns.reserve(rows.size());
  for (std::size_t index = 0; index < rows.size(); ++index) turns.emplace_back(seen[kind_of(rows[index])]++, index);
  std::ranges::sort(turns);
  std::vector<bool> stays(rows.size());
  for (std::size_t turn = 0; turn < std::min(most, turns.size()); ++turn) stays[turns[turn].second] = true;
  std::vector<Row> kept;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    if (stays[index])
      kept.push_back(std::move(rows[index]));
    else
      rest[rows[index].place] += rows[index].variants;
  }
  rows = std::move(kept);
}

// A password stands alone. Ids come in crowds, and a word needs to be seen only once.
void demote_crowds(std::vector<SuspectRow>& groups) {
  const auto by_suspicion = [&] {
    std::ranges::stable_sort(groups, std::greater(), [](const SuspectRow& one) { return one.row.suspicion; });
  };
  for (SuspectRow& group : groups)
    group.row.suspicion -= group.row.variants > 20 ? 20 : group.row.variants > 3 ? 10 : 0;
  by_suspicion();
  absl::flat_hash_set<std::string> seen;
  std::map<std::string, int> earlier;
  for (auto& [row, size] : groups) {
    const bool is_new = size == 0 || seen.insert(row.text.substr(row.focus, size)).second;
    row.suspicion = is_new ? row.suspicion - std::min(earlier[row.place]++, 20) / 2 : row.suspicion / 3;
  }
  by_suspicion();
}

}  // namespace

std::vector<Review::Rest> sorted_rests(const std::map<std::string, std::uint64_t>& counts) {
  std::vector<Review::Rest> rests;
  rests.reserve(counts.size());
  for (const auto& [place, count] : counts) rests.push_back({place, count});
  std::ranges::stable_sort(rests, std::greater(), &Review::Rest::texts);
  return rests;
}

void RowGroups::add(const std::string& shape, SuspectRow line) {
  Group& group = groups_[line.row.place + '\n' + shape];
  const Row& shown = group.shown.row;
  group.count += line.row.count;
  group.varies |= group.rows > 0 && line.row.text != shown.text;
  const bool is_better = std::tie(line.row.suspicion, line.row.count, shown, line.suspect_size) >
                         std::tie(shown.suspicion, shown.count, line.row, group.shown.suspect_size);
  if (group.rows++ == 0 || is_better) group.shown = std::move(line);
}

void RowGroups::add_change(Row row) {
  const std::string shape = shape_of(std::string_view(row.text).substr(0, row.focus), reserved_);
  const std::string key = row.rule + '\n' + shape_of(row.trigger + '\n' + row.name, reserved_) + '\n' +
                          shape.substr(shape.size() - std::min(shape.size(), reach / 2));
  add(key, {std::move(row)});
}

void RowGroups::add_remaining(SuspectRow line) {
  const std::string_view text = line.row.text;
  std::string shape = shape_of(line.row.name, reserved_) + '\n';
  if (line.row.suspicion < Suspicion::worth_a_look) {
    shape += ordinary_shape_of(text, reserved_);
  } else {
    const std::size_t begin = line.row.focus - std::min(line.row.focus, reach);
    shape += shape_of(Span{begin, line.row.focus}.of(text), reserved_) + '\n' +
             shape_of(text.substr(line.row.focus + line.suspect_size, reach), reserved_);
    // A text that is nothing else has only its own shape to go by.
    if (line.suspect_size == text.size() && !is_opaque(text)) shape += shape_of(text, reserved_);
  }
  add(shape, std::move(line));
}

std::vector<SuspectRow> RowGroups::take_sorted() {
  std::vector<SuspectRow> all;
  all.reserve(groups_.size());
  for (auto& [shape, group] : std::exchange(groups_, {})) {
    Row& row = all.emplace_back(std::move(group.shown)).row;
    row.count = group.count;
    row.variants = group.varies ? group.rows : 1;
  }
  std::ranges::sort(all, {}, [](const SuspectRow& one) { return std::tie(one.row, one.suspect_size); });
  return all;
}

std::vector<Review::Rest> abridge_changes(RowGroups& changes, std::vector<Row>& rows) {
  for (SuspectRow& group : changes.take_sorted()) rows.push_back(std::move(group.row));
  std::ranges::stable_sort(rows, {}, [](const Row& row) {
    return std::tuple(row.text.empty(), row.rule == "sealed", std::string_view(row.place));
  });
  std::map<std::string, std::uint64_t> rest;
  keep_in_turns(rows, most_changes, [](const Row& row) { return row.rule + '\n' + row.place; }, rest);
  return sorted_rests(rest);
}

std::vector<Review::Rest> abridge_remaining(RowGroups& lines, std::vector<Row>& rows) {
  std::vector<SuspectRow> groups = lines.take_sorted();
  demote_crowds(groups);
  std::vector<Row> others;
  for (SuspectRow& group : groups) {
    const bool leads = rows.size() < most_suspects && group.row.suspicion >= Suspicion::worth_a_look - 10;
    (leads ? rows : others).push_back(std::move(group.row));
  }
  std::map<std::string, std::uint64_t> rest;
  keep_in_turns(others, most_remaining - rows.size(), [](const Row& row) { return row.place; }, rest);
  std::ranges::move(others, std::back_inserter(rows));
  return sorted_rests(rest);
}

}  // namespace jfr::filters
