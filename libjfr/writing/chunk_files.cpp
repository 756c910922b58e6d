#include "libjfr/writing/chunk_files.hpp"

#include <xxhash.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "jfr/detail/chunk.hpp"

namespace jfr {
namespace {

void write_chunk(const RawChunk& chunk, Output& output) {
  if (chunk.header.state == 0) return output.write(chunk.bytes);
  ChunkHeader header = chunk.header;
  header.state = 0;
  output.write(header.encode());
  output.write(chunk.bytes.subspan(ChunkHeader::encoded_size));
}

std::uint64_t hash_of(Bytes bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

// One input's copy of a chunk.
struct Copy {
  explicit Copy(const RawChunk& chunk) : duration(chunk.header.duration_nanos) {
    // A chunk of format 0.9 has its clock at the end, and is never copied while it grows.
    const bool is_legacy = chunk.header.major == 0;
    const Bytes body = is_legacy ? chunk.bytes : chunk.bytes.subspan(ChunkHeader::encoded_size);
    constexpr std::size_t beginning = 4096;
    content = hash_of(body);
    origin = {chunk.header.start_nanos, chunk.header.start_ticks,
              is_legacy ? content : hash_of(body.first(std::min(body.size(), beginning)))};
  }

  // The same however far the chunk had grown when the copy was taken.
  std::tuple<std::int64_t, std::int64_t, std::uint64_t> origin;
  std::int64_t duration;
  std::uint64_t content;
  bool wanted = true;
};

struct Source {
  Input* input;
  std::vector<Copy> copies;
};

void drop_duplicates(std::vector<Source>& sources) {
  std::map<decltype(Copy::origin), std::vector<Copy*>> longest;
  for (Source& source : sources) {
    for (Copy& copy : source.copies) {
      std::vector<Copy*>& rivals = longest[copy.origin];
      if (!rivals.empty() && rivals.front()->duration < copy.duration) {
        for (Copy* shorter : std::exchange(rivals, {})) shorter->wanted = false;
      }
      copy.wanted = std::none_of(rivals.begin(), rivals.end(), [&](const Copy* rival) {
        return rival->duration > copy.duration || rival->content == copy.content;
      });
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
  for (const Source& source : sources) {
    const auto chunks = source.input->read();
    for (const Copy& copy : source.copies) {
      const RawChunk chunk = chunks->next().value();
      ++(copy.wanted ? result.chunks : result.duplicates);
      if (copy.wanted) write_chunk(chunk, output);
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
    for (std::size_t left = pieces[index].chunks + pieces[index].separators; left > 0; --left) {
      write_chunk(chunks->next().value(), *output);
    }
    chunks->check_intact();
    output->commit();
  }
}

}  // namespace jfr
