#include "libjfr/writing/chunk_rewriter.hpp"

#include <algorithm>

#include "libjfr/encoding/element_tree.hpp"
#include "libjfr/encoding/encode.hpp"
#include "libjfr/reading/checkpoint.hpp"
#include "libjfr/reading/metadata_memo.hpp"
#include "libjfr/reading/walk.hpp"
#include "libjfr/writing/chunk_copy.hpp"
#include "libjfr/writing/chunk_layout.hpp"

namespace jfr {
namespace {

// Encoded again from the tree, so that strings and bytes that no element uses stay behind.
std::shared_ptr<const Buffer> clean_body(const Metadata& metadata) {
  static auto* const memo = new MetadataMemo<Buffer>;
  return memo->get(metadata, [&] { return encode_elements(metadata.tree().root); });
}

}  // namespace

ChunkRewriter::ChunkRewriter(const Chunk& chunk, const Treatment& treatment)
    : chunk_(chunk),
      treatment_(treatment),
      selector_(treatment.selector(chunk)),
      editor_(treatment.editor ? treatment.editor->bind(chunk) : nullptr),
      constants_(chunk),
      metadata_body_(editor_ ? editor_->metadata_body() : nullptr) {
  if (!metadata_body_) metadata_body_ = clean_body(chunk.metadata());
  if (!editor_) return;
  for (const Type& type : chunk.metadata().types()) edited_.push_back(editor_->edits(type));
  Buffer record;
  put_metadata_record(record, 0, 0, metadata_body_->bytes());
  editor_->open()->verify(record.bytes());
}

bool ChunkRewriter::edits_events() const {
  const auto types = chunk_.metadata().types();
  return editor_ && std::any_of(types.begin(), types.end(),
                                [&](const Type& type) { return type.is_event && edited_[type.index]; });
}

RewrittenSlice ChunkRewriter::rewrite(Bytes records) {
  const Metadata& metadata = chunk_.metadata();
  const std::unique_ptr<RecordEditor> editor = editor_ ? editor_->open() : nullptr;
  RewrittenSlice slice{.counts = std::vector<EventCounts>(metadata.types().size())};
  ReachableConstants::Marker marker(constants_);
  Edits edits;
  Buffer changed;

  // Records that stay as they are gather into a run, which any other record ends.
  const std::uint8_t* run = records.data();
  const auto end_run = [&](const Record& other) {
    slice.events.refer_to({run, other.begin});
    run = other.end;
  };
  for (const Record& record : Records(records)) {
    const Type* type = metadata.event_type(record.type_id);
    if (type == nullptr || !selector_.keeps(*type, record)) {
      if (type != nullptr) ++slice.counts[type->index].removed;
      if (type == nullptr && record.is_event()) ++slice.uninspected.undeclared_events;
      end_run(record);
      continue;
    }
    ++slice.counts[type->index].kept;
    Bytes payload = record.payload();
    if (editor && edited_[type->index]) {
      editor->edit_event(*type, record.begin, payload, edits);
      if (!edits.empty()) {
        changed.clear();
        edits.apply(payload, changed);
        payload = changed.bytes();
      }
    }
    const std::size_t spare = walk(*type, payload, marker).size();
    if (spare > 0 || payload.data() != record.payload_begin) {
      end_run(record);
      put_record(slice.events.own(), record.type_id, payload.first(payload.size() - spare));
      slice.uninspected.spare_bytes += spare;
    }
  }
  slice.events.refer_to({run, records.data() + records.size()});

  for (const Bytes piece : slice.events.pieces()) show_output(piece, editor.get());
  return slice;
}

Buffer ChunkRewriter::checkpoint() {
  const std::unique_ptr<RecordEditor> editor = editor_ ? editor_->open() : nullptr;
  constants_.follow([&](const Type& type, const Constant& constant, Edits& edits) {
    if (editor && edited_[type.index]) editor->edit_constant(type, constant, edits);
  });
  Buffer record = constants_.encode(editor_ ? editor_->finish() : std::vector<AddedConstant>{});
  show_output(record.bytes(), editor.get());
  return record;
}

void ChunkRewriter::borrow_constants(const Chunk& previous, Buffer& checkpoint) const {
  const auto in_previous = [&](std::uint64_t type_id, std::uint64_t key) {
    const Type* type = previous.metadata().type(type_id);
    return type != nullptr ? previous.find_constant(*type, key) : nullptr;
  };
  std::vector<const Constant*> wanted;
  for (const auto& [type_id, key] : constants_.undefined())
    if (const Constant* found = in_previous(type_id, key)) wanted.push_back(found);
  if (wanted.empty() || !same_writer(previous.header(), previous.metadata(), chunk_.header(), chunk_.metadata()))
    return;
  ChunkRewriter lender(previous, treatment_);
  for (const Constant* constant : wanted) lender.constants_.mark(*constant);

  CheckpointBuilder merged(chunk_);
  std::set<std::pair<std::uint64_t, std::uint64_t>> written;
  const auto add = [&](const Type& type, std::uint64_t key, Bytes value) {
    const Type* own = chunk_.metadata().type(type.id);
    if (own != nullptr && written.emplace(type.id, key).second) merged.add(*own, key, value);
  };
  for_each_constant(*Records(checkpoint.bytes()).begin(), chunk_.metadata(), add);
  for (const auto& [type_id, key] : written)
    if (const Constant* same = in_previous(type_id, key)) lender.constants_.leave_out(*same);
  const Buffer lent = lender.checkpoint();
  for_each_constant(*Records(lent.bytes()).begin(), previous.metadata(), add);
  checkpoint = merged.encode();
}

void ChunkRewriter::show_output(Bytes records, RecordEditor* editor) const {
  if (editor != nullptr) editor->verify(records);
  for (const auto& selection : treatment_.selections) selection->inspect_output(chunk_, records);
}

}  // namespace jfr
