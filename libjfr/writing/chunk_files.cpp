#include "libjfr/writing/chunk_files.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <utility>

#include "libjfr/encoding/element_tree.hpp"
#include "libjfr/reading/shared_chunks.hpp"
#include "libjfr/writing/chunk_copy.hpp"
#include "libjfr/writing/chunk_layout.hpp"
#include "libjfr/writing/recording_writer.hpp"

namespace jfr {
namespace {

// One input's copy of a chunk.
struct Copy : ChunkPrint {
  using ChunkPrint::ChunkPrint;
  bool wanted = true;
};

struct Source {
  Input* input;
  std::vector<Copy> copies;
};

void drop_duplicates(std::vector<Source>& sources) {
  std::map<ChunkPrint::Origin, std::vector<Copy*>> longest;
  for (Source& source : sources) {
    for (Copy& copy : source.copies) {
      std::vector<Copy*>& rivals = longest[copy.origin];
      if (!rivals.empty() && rivals.front()->duration < copy.duration) {
        for (Copy* shorter : std::exchange(rivals, {})) shorter->wanted = false;
      }
      copy.wanted = std::none_of(rivals.begin(), rivals.end(), [&](const Copy* rival) { return rival->covers(copy); });
      if (copy.wanted) rivals.push_back(&copy);
    }
  }
}

bool is_separator(const RawChunk& chunk) {
  if (chunk.header.major == 0 || chunk.header.duration_nanos != 0) return false;
  try {
    return Chunk(chunk).is_separator();
  } catch (const DamagedRecording&) {
    return false;  // People split a recording to get rid of such a chunk.
  }
}

// Null for format 0.9, which only readers that keep chunks apart can open, and for damage, which moves as it is.
std::shared_ptr<const Metadata> types_of(const RawChunk& chunk) try {
  if (chunk.header.major == 0) return nullptr;
  const Record record = *Records(chunk.bytes.subspan(chunk.header.metadata_offset)).begin();
  return record.type_id == Record::metadata_id ? Metadata::of(metadata_body(record)) : nullptr;
} catch (const DecodeError&) {
  return nullptr;
}

RawChunk renumbered(const RawChunk& original, const PoolTypeIds::Renumbering& ids) {
  const Chunk chunk(copy_without(Chunk(original), {}));
  const Record& checkpoint = chunk.checkpoints().front();
  return chunk_of_parts(chunk, std::array{Bytes(chunk.body().data(), checkpoint.begin)},
                        renumber_checkpoint(checkpoint.bytes(), chunk.metadata(), ids).bytes(),
                        renumber_metadata(metadata_body(chunk.metadata_record()), ids).bytes());
}

// Writes one JVM's chunks as they are, and keeps those of the next apart from them as a scrubbed copy would.
class Joiner {
 public:
  explicit Joiner(Output& output) : writer_(output) {}

  void add(const RawChunk& chunk) {
    const auto types = types_of(chunk);
    if (!types || is_separator(chunk)) {
      latest_ = {};
      return writer_.copy_chunk(chunk);
    }
    if (types != admitted_) ids_ = pool_type_ids_.admit(*(admitted_ = types));
    const bool other_jvm = starts_other_jvm({chunk.header, types});
    several_jvms_ = several_jvms_ || other_jvm;
    const RawChunk written = several_jvms_ && !ids_.empty() ? renumbered(chunk, ids_) : chunk;
    if (other_jvm) {
      const auto body = std::make_shared<const Buffer>(encode_elements(types_of(written)->tree().root));
      writer_.write_separator(written.header, body);
    }
    writer_.copy_chunk(written);
  }

 private:
  struct Seen {
    ChunkHeader header;
    std::shared_ptr<const Metadata> types;
  };

  // A profiler's chunks can alternate with those of the JVM that it runs in, and cover the same time.
  bool starts_other_jvm(const Seen& next) {
    const bool from_jvm = is_from_jvm(*next.types);
    const bool alternates = std::exchange(previous_from_jvm_, from_jvm) != from_jvm;
    const std::optional<Seen> own = std::exchange(latest_[from_jvm ? 1 : 0], next);
    const std::optional<Seen>& other = latest_[from_jvm ? 0 : 1];
    if (other && alternates && (!own || !from_jvm)) return !overlap(other->header, next.header);
    return own && !same_writer(own->header, *own->types, next.header, *next.types);
  }

  static bool overlap(const ChunkHeader& left, const ChunkHeader& right) {
    const auto start = [](const ChunkHeader& header) { return static_cast<double>(header.start_nanos); };
    const auto end = [&](const ChunkHeader& header) {
      return start(header) + static_cast<double>(header.duration_nanos);
    };
    constexpr double slack = 1e9;
    return start(left) <= end(right) + slack && start(right) <= end(left) + slack;
  }

  RecordingWriter writer_;
  std::array<std::optional<Seen>, 2> latest_;  // A profiler's and a JVM's, since the last separator.
  bool previous_from_jvm_ = false;
  bool several_jvms_ = false;
  PoolTypeIds pool_type_ids_;
  std::shared_ptr<const Metadata> admitted_;
  PoolTypeIds::Renumbering ids_;
};

}  // namespace

Assembled assemble(std::span<const std::shared_ptr<Input>> inputs, Output& output) {
  std::vector<Source> sources;
  for (const auto& input : inputs) {
    Source& source = sources.emplace_back(Source{input.get()});
    const auto chunks = input->read();
    while (const auto chunk = chunks->next()) source.copies.emplace_back(*chunk);
    chunks->check_intact();
  }
  std::stable_sort(sources.begin(), sources.end(), [](const Source& left, const Source& right) {
    return std::get<0>(left.copies.at(0).origin) < std::get<0>(right.copies.at(0).origin);
  });
  drop_duplicates(sources);

  Assembled result;
  Joiner joiner(output);
  for (const Source& source : sources) {
    const auto chunks = source.input->read();
    for (const Copy& copy : source.copies) {
      const RawChunk chunk = chunks->next().value();
      ++(copy.wanted ? result.chunks : result.duplicates);
      if (copy.wanted) joiner.add(chunk);
    }
    chunks->check_intact();
  }
  output.commit();
  return result;
}

std::vector<RecordingPiece> plan_pieces(Input& input, PieceLimits limits) {
  std::vector<RecordingPiece> pieces(1);
  RecordingPiece next;
  const auto take_next = [&] {
    RecordingPiece& piece = pieces.back();
    piece = {piece.chunks + next.chunks, piece.separators + next.separators, piece.bytes + next.bytes};
    next = {};
  };
  const auto chunks = input.read();
  while (const auto chunk = chunks->next()) {
    next.bytes += chunk->bytes.size();
    ++(is_separator(*chunk) ? next.separators : next.chunks);
    if (next.chunks == 0) continue;
    const RecordingPiece& last = pieces.back();
    if (last.chunks > 0 && (last.chunks == limits.chunks || last.bytes + next.bytes > limits.bytes))
      pieces.emplace_back();
    take_next();
  }
  take_next();
  chunks->check_intact();
  return pieces;
}

void disassemble(Input& input, std::span<const RecordingPiece> pieces,
                 const std::function<std::unique_ptr<Output>(std::size_t index)>& open) {
  const auto chunks = input.read();
  for (std::size_t index = 0; index < pieces.size(); ++index) {
    const std::unique_ptr<Output> output = open(index);
    RecordingWriter writer(*output);
    for (std::size_t left = pieces[index].chunks + pieces[index].separators; left > 0; --left) {
      writer.copy_chunk(chunks->next().value());
    }
    chunks->check_latest();
    output->commit();
  }
}

}  // namespace jfr
