#include "analysis/datasets/stacks.hpp"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <optional>

#include "libjfr/model/field_reader.hpp"
#include "libjfr/model/java_names.hpp"
#include "libjfr/model/units.hpp"
#include "libjfr/pipeline/parallel_for.hpp"

namespace jfr::datasets {
namespace {

using Text = std::optional<std::string>;

enum Leaf : std::uint8_t { id, truncated, class_text, method_text, descriptor_text, line, bci, type_text, leaf_count };

struct Frame {
  Value method;
  std::optional<std::int64_t> line;
  std::optional<std::int64_t> bci;
  Value type;
};

Text text_of(const Value& value) {
  std::string scratch;
  return value.kind() == Value::Kind::string ? Text(value.text(scratch)) : std::nullopt;
}

std::array<Text, 3> texts_of_method(const Value& method) {
  const Value owner = method.get("type");
  return {owner.get("name").is_null() ? std::nullopt : Text(class_name(owner)), text_of(method.get("name")),
          text_of(method.get("descriptor"))};
}

std::optional<bool> is_truncated(const Value& stack) {
  const Value flag = stack.get("truncated");
  return flag.kind() == Value::Kind::boolean ? std::optional(flag.boolean()) : std::nullopt;
}

template <class Visit>
void for_each_frame(const Value& frames, std::size_t depth, Visit visit) {
  if (frames.size() == 0) return;
  const Type& type = *frames.type();
  const std::array fields{type.field("method"), type.field("lineNumber"), type.field("bytecodeIndex"),
                          type.field("type")};
  frames.for_each_element(
      [&](const Value& frame) {
        FieldReader reader(frame);
        const bool is_plain = frame.kind() == Value::Kind::structure && frame.type() == &type;
        const auto read = [&](const Field* field) {
          return field != nullptr && is_plain ? reader.read(*field) : Value();
        };
        const auto number = [&](const Field* field) {
          const Value value = read(field);
          return value.kind() == Value::Kind::integer && !is_unavailable(value) ? std::optional(value.integer())
                                                                                : std::nullopt;
        };
        visit(Frame{read(fields[0]), number(fields[1]), number(fields[2]), read(fields[3])});
      },
      depth);
}

std::uint64_t hash_of(const Text& text, std::uint64_t seed) {
  return text ? XXH3_64bits_withSeed(text->data(), text->size(), seed) : seed + 1;
}

// Adds stacks to a batch, in which each method's texts are kept once.
class StackRows {
 public:
  void add(std::int64_t stack_id, const Value& stack, std::size_t depth) {
    ++batch.rows;
    batch.leaves[id].add(stack_id, {1, 0});
    const std::optional<bool> cut = is_truncated(stack);
    batch.leaves[truncated].add(cut.value_or(false) ? 1 : 0, {static_cast<std::uint8_t>(cut ? 1 : 0), 0});
    const Value frames = stack.get("frames");
    repetition_ = 0;
    for_each_frame(frames, depth, [&](const Frame& frame) {
      const std::array<std::int64_t, 3> names = method_indexes(frame.method);
      for (std::size_t at = 0; at < names.size(); ++at) add_text(class_text + at, names[at]);
      add_number(line, frame.line);
      add_number(bci, frame.bci);
      add_text(type_text, type_index(frame.type));
      repetition_ = 1;
    });
    if (repetition_ == 1) return;
    const std::uint8_t definition = frames.kind() == Value::Kind::array ? 1 : 0;
    for (std::size_t leaf = class_text; leaf < leaf_count; ++leaf) batch.leaves[leaf].add(0, {definition, 0});
  }

  tables::Batch batch{leaf_count};

 private:
  void add_number(std::size_t leaf, std::optional<std::int64_t> number) {
    batch.leaves[leaf].add(number.value_or(0), {static_cast<std::uint8_t>(number ? 4 : 3), repetition_});
  }
  void add_text(std::size_t leaf, std::int64_t index) {
    add_number(leaf, index != 0 ? std::optional(index) : std::nullopt);
  }
  std::int64_t keep(std::size_t leaf, const Text& text) { return text ? batch.leaves[leaf].keep_text(*text) : 0; }

  std::array<std::int64_t, 3> method_indexes(const Value& method) {
    const auto [known, is_new] = methods_.try_emplace(method.constant());
    if (is_new || method.constant() == nullptr) {
      const std::array<Text, 3> texts = texts_of_method(method);
      for (std::size_t at = 0; at < texts.size(); ++at) known->second[at] = keep(class_text + at, texts[at]);
    }
    return known->second;
  }

  std::int64_t type_index(const Value& type) {
    const auto [known, is_new] = types_.try_emplace(type.constant());
    if (is_new || type.constant() == nullptr) known->second = keep(type_text, text_of(type));
    return known->second;
  }

  std::uint8_t repetition_ = 0;
  absl::flat_hash_map<const Constant*, std::array<std::int64_t, 3>> methods_;
  absl::flat_hash_map<const Constant*, std::int64_t> types_;
};

}  // namespace

tables::Column stacks_schema() {
  using enum tables::ColumnType;
  const tables::Column frame{
      "element",
      structure,
      {{"class", text}, {"method", text}, {"descriptor", text}, {"line", integer}, {"bci", integer}, {"type", text}}};
  return {"stacks", structure, {{"id", integer}, {"truncated", boolean}, {"frames", list, {frame}}}};
}

// `hash` may run on two threads at once for one constant, and gives both the same.
template <class Hash>
std::uint64_t ChunkStacks::remembered(const Value& value, Hash hash) {
  if (value.constant() == nullptr) return hash();
  std::atomic<std::uint64_t>& slot = hashes_[value.constant()->id];
  std::uint64_t known = slot.load(std::memory_order_relaxed);
  if (known == 0) slot.store(known = hash(), std::memory_order_relaxed);
  return known;
}

std::int64_t ChunkStacks::id_of(const Value& stack) {
  return static_cast<std::int64_t>(remembered(stack, [&] {
    thread_local std::vector<std::uint64_t> words;
    const std::optional<bool> cut = is_truncated(stack);
    words.assign({cut ? std::uint64_t{*cut} : 2});
    for_each_frame(stack.get("frames"), depth_, [&](const Frame& frame) {
      words.push_back(remembered(frame.method, [&] {
        std::uint64_t hash = 0;
        for (const Text& text : texts_of_method(frame.method)) hash = hash_of(text, hash);
        return hash;
      }));
      words.push_back(frame.line.value_or(INT64_MIN));
      words.push_back(frame.bci.value_or(INT64_MIN));
      words.push_back(remembered(frame.type, [&] { return hash_of(text_of(frame.type), 0); }));
    });
    const std::uint64_t hash = XXH3_64bits(words.data(), words.size() * sizeof(std::uint64_t));
    const std::lock_guard lock(mutex_);
    // Of equal stacks the first in the chunk, whichever thread comes first.
    Value& first = used_.try_emplace(static_cast<std::int64_t>(hash), stack).first->second;
    if (stack.cursor().at() < first.cursor().at()) first = stack;
    return hash;
  }));
}

void ChunkStacks::write_new(absl::flat_hash_set<std::int64_t>& written,
                            absl::FunctionRef<void(const tables::Batch&)> take) const {
  constexpr std::size_t batch_frames = 64 << 10;
  std::vector<std::pair<const std::uint8_t*, std::int64_t>> in_file_order;
  for (const auto& [stack_id, stack] : used_) {
    if (written.insert(stack_id).second) in_file_order.emplace_back(stack.cursor().at(), stack_id);
  }
  std::ranges::sort(in_file_order);
  std::vector<std::vector<std::int64_t>> batches;
  std::size_t frames = batch_frames;
  for (const auto& [place, stack_id] : in_file_order) {
    if (frames >= batch_frames) batches.emplace_back(), frames = 0;
    batches.back().push_back(stack_id);
    frames += 1 + std::min(used_.at(stack_id).get("frames").size(), depth_);
  }
  const std::size_t at_once = std::min<std::size_t>(2 * thread_count(), 16);
  for (std::size_t first = 0; first < batches.size(); first += at_once) {
    std::vector<StackRows> rows(std::min(at_once, batches.size() - first));
    parallel_for(rows.size(), [&](std::size_t index) {
      for (const std::int64_t stack_id : batches[first + index]) rows[index].add(stack_id, used_.at(stack_id), depth_);
    });
    for (const StackRows& made : rows) take(made.batch);
  }
}

}  // namespace jfr::datasets
