// Containers, chunk headers, salvage, the layouts of well-known types and formats 1.0 to 2.1, through each line of
// commands.txt.

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <sstream>
#include <vector>

#include "apps/cli/command.hpp"
#include "jfr/detail/chunk_header.hpp"
#include "jfr/detail/record.hpp"
#include "libjfr/encoding/encode.hpp"
#include "libjfr/io/chunk_frame.hpp"
#include "tests/fuzz/invariant.hpp"
#include "tests/fuzz/layouts.hpp"
#include "tests/support/process.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

namespace jfr::fuzz {
namespace {

// A change of length ruins every size and offset, so this changes one record of the first chunk and mends those.
// Returns nothing if there is no sound chunk to start from.
Buffer with_one_record_changed(Bytes recording, unsigned seed) try {
  if (recording.size() <= ChunkHeader::encoded_size || !starts_with_magic(recording)) return {};
  ChunkHeader header = ChunkHeader::decode(recording);
  if (header.size <= ChunkHeader::encoded_size || header.size > recording.size()) return {};
  std::vector<Record> records;
  for (const Record& record : Records(recording.first(header.size).subspan(ChunkHeader::encoded_size)))
    records.push_back(record);
  const Record& chosen = records[seed % records.size()];

  std::vector<std::uint8_t> payload(chosen.payload_begin, chosen.end);
  payload.resize(payload.size() + 256);
  payload.resize(LLVMFuzzerMutate(payload.data(), chosen.payload().size(), payload.size()));
  Buffer changed;
  put_record(changed, chosen.type_id, payload);
  const std::uint64_t start = chosen.begin - recording.data();
  for (std::uint64_t* offset : {&header.size, &header.checkpoint_offset, &header.metadata_offset}) {
    if (*offset > start) *offset += changed.size() - chosen.size();
  }

  Buffer out;
  out.append(Bytes(header.encode()));
  out.append(recording.first(start).subspan(ChunkHeader::encoded_size));
  out.append(changed.bytes());
  out.append(recording.subspan(start + chosen.size()));
  return out;
} catch (const DecodeError&) {
  return {};
}

// No reader looks at this byte of a header, so here it chooses the command.
constexpr std::size_t command_byte = 65;

const std::vector<std::string>& command_lines() {
  static const std::vector<std::string> all = [] {
    std::vector<std::string> lines;
    std::ifstream file(test::source_dir() / "tests/fuzz/commands.txt");
    for (std::string line; std::getline(file, line);) lines.push_back(line);
    return lines;
  }();
  return all;
}

void run_a_command(Bytes recording) try {
  static const test::Scratch folder;
  const std::string input = folder.write("in.jfr", as_text(recording));
  const std::size_t choice = recording.size() > command_byte ? recording[command_byte] : 0;
  std::istringstream line(command_lines().at(choice % command_lines().size()));
  std::string word;
  line >> word;
  app::Prepared prepared(app::find_command(word));
  std::vector<std::string> words{"--jobs", "1"};
  while (line >> std::quoted(word))
    words.push_back(word == "IN" ? input : word.starts_with("OUT") ? (folder / word).string() : word);
  std::filesystem::remove_all(folder / "OUT");
  prepared.invocation.words = app::parse_arguments(prepared.flags, words);
  prepared.command->run(prepared.invocation);
} catch (const Error&) {
  return;
}

}  // namespace
}  // namespace jfr::fuzz

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  jfr::Buffer padded;
  padded.append(jfr::Bytes(data, size));
  jfr::Buffer changed;
  if (seed % 4 == 1) changed = jfr::fuzz::chunk_of_unusual_types(seed / 4);
  if (seed % 4 >= 2) changed = jfr::fuzz::with_one_record_changed(padded.bytes(), seed / 4);
  if (changed.empty() || changed.size() > max_size) return LLVMFuzzerMutate(data, size, max_size);
  std::copy_n(changed.bytes().begin(), changed.size(), data);
  if (seed % 4 == 1 || seed % 5 == 0) data[jfr::fuzz::command_byte] = static_cast<std::uint8_t>(seed >> 8);
  return changed.size();
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  jfr::fuzz::check_recording({data, size});
  jfr::fuzz::run_a_command({data, size});
  return 0;
}
