#include "tests/libjfr/io/samples.hpp"
#include "tests/support/process.hpp"

namespace jfr::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class DamageTest : public testing::Test {
 protected:
  static auto reading(const std::string& bytes) {
    return [=] { chunks_of(input_of(bytes)); };
  }

  static Chunks salvaged(const std::string& bytes) {
    const auto input = input_of(bytes, {.salvage = true});
    Chunks chunks = chunks_of(input);
    const auto notes = input->notes();
    EXPECT_TRUE(input->lost_chunks());
    EXPECT_TRUE(chunks_of(input) == chunks);
    EXPECT_EQ(input->notes(), notes);
    return chunks;
  }

  const std::string a_ = sample_chunk(1);
  const std::string b_ = sample_chunk(2);
  const std::string c_ = sample_chunk(3);
  const std::string second_chunk_ = "a.jfr: chunk 2, offset " + std::to_string(a_.size()) + ": ";
};

TEST_F(DamageTest, AnErrorNamesTheChunkTheOffsetAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {b_.substr(0, 2), "the chunk is cut short inside its header"},
      {b_.substr(0, 100), "the chunk is cut short: 100 of its"},
      {"junk", "no chunk header"},
      {unflushed_chunk(2), "its writer never finished"},
      {with_header(b_, [](ChunkHeader& header) { header.major = 3; }), "format 3.1 is unknown"},
      {with_header(b_, [](ChunkHeader& header) { header.size = 0; }), "the chunk size 0 is impossible"},
      {with_header(b_, [](ChunkHeader& header) { header.flags = 0; }), "the header announces fixed-width"},
      {with_header(b_, [](ChunkHeader& header) { header.metadata_offset = header.size; }), "the metadata offset"},
      {with_header(b_, [](ChunkHeader& header) { header.checkpoint_offset = 1; }), "the checkpoint offset"}};
  for (const auto& [damaged, cause] : cases) {
    const std::string rest = cause.find("cut short") == std::string::npos ? c_ : "";
    EXPECT_THAT(reading((a_ + damaged).append(rest)), fails_with<DamagedRecording>(second_chunk_ + cause));
    EXPECT_THAT(salvaged(a_ + damaged + c_), ElementsAre(a_, c_)) << cause;
  }
  EXPECT_THAT(reading("junk" + a_), fails_with<DamagedRecording>("chunk 1, offset 0"));
}

TEST_F(DamageTest, SalvageFindsTheNextChunkWhereverOneIsCut) {
  for (std::size_t kept = 1; kept < b_.size(); ++kept) {
    ASSERT_THAT(salvaged(a_ + b_.substr(0, kept) + c_), ElementsAre(a_, c_)) << kept;
    ASSERT_THAT(salvaged(b_.substr(0, kept) + b_), ElementsAre(b_)) << kept;
  }
}

TEST_F(DamageTest, SalvageLooksInsideChunksAndSaysWhatWasLost) {
  const auto input = input_of(a_ + std::string(b_).replace(80, 20, 20, '\xff') + c_, {.salvage = true});
  EXPECT_THAT(chunks_of(input), ElementsAre(a_, c_));
  EXPECT_THAT(input->notes(), ElementsAre(HasSubstr("lost " + std::to_string(b_.size()) + " bytes")));
  EXPECT_THAT([&] { salvaged(a_.substr(0, 100)); }, fails_with("no sound chunk"));
}

TEST_F(DamageTest, EachReadingIsShownWhatSalvageLoses) {
  const std::string broken = std::string(b_).replace(b_.size() - 33, 1, "\x7f");
  const auto input = input_of("before" + a_ + "between" + broken + c_ + "after", {.salvage = true});
  for (int reading = 0; reading < 2; ++reading) {
    std::vector<std::string> lost;
    const auto source = input->read([&](Bytes bytes) { lost.emplace_back(as_text(bytes)); });
    int chunks = 0;
    while (source->next()) ++chunks;
    EXPECT_EQ(chunks, 3);
    EXPECT_THAT(lost, ElementsAre("before", "between", "\x7f\7of a type that nothing declares", "after"));
  }
}

TEST_F(DamageTest, ALongLossComesInPiecesThatOverlap) {
  const std::string word = "a text across the border";
  int whole = 0;
  const auto source = input_of(a_ + std::string((4 << 20) - 9, '.') + word, {.salvage = true})->read([&](Bytes bytes) {
    EXPECT_LE(bytes.size(), 4U << 20);
    whole += as_text(bytes).ends_with(word) ? 1 : 0;
  });
  while (source->next()) continue;
  EXPECT_EQ(whole, 1);
}

TEST_F(DamageTest, AChunkThatIsOnlyAHeaderHoldsNothing) {
  const std::string bare(as_text(ChunkHeader{.minor = 1, .size = ChunkHeader::encoded_size}.encode()));
  const auto input = input_of(bare + a_ + bare + bare + c_ + bare);
  EXPECT_THAT(chunks_of(input), ElementsAre(a_, c_));
  EXPECT_THAT(chunks_of(input), ElementsAre(a_, c_));
  EXPECT_TRUE(input->notes().empty());
}

TEST_F(DamageTest, SalvageGoesOnAfterBrokenCompression) {
  const Scratch scratch;
  scratch.write("a", a_);
  scratch.write("b", sample_chunk(2, 50'000));
  scratch.write("c", c_);
  for (const std::string codec : {"gzip", "zstd", "lz4 -B4"}) {
    const std::string start = "pack='" + codec + "'; $pack < a; $pack < b | head -c -9000; ";
    EXPECT_TRUE(salvaged(scratch.shell(start).out) == Chunks{a_}) << codec;
    EXPECT_TRUE(salvaged(scratch.shell(start + "$pack < c").out) == (Chunks{a_, c_})) << codec;
  }
}

TEST_F(DamageTest, SalvageRefusesAFileOfOverlappingHeaders) {
  constexpr std::size_t count = 5000;
  std::string bytes;
  for (std::size_t left = count; left > 0; --left) {
    const std::size_t offset = left * ChunkHeader::encoded_size;
    bytes += as_text(ChunkHeader{.size = offset + 100, .metadata_offset = offset}.encode());
  }
  bytes.append(1, 100).append(99, '\0');
  EXPECT_THAT([&] { salvaged(bytes); }, fails_with("too many overlapping"));
}

TEST_F(DamageTest, AnOpenChunkIsReadUpToItsLastFlush) {
  const std::string open = sample_chunk(2, 100, 7);
  const std::string tail = "events, then a header copy\x01\x44" + open.substr(0, ChunkHeader::encoded_size) + "more";
  const auto input = input_of(a_ + open + tail);
  EXPECT_THAT(chunks_of(input), ElementsAre(a_, open));
  EXPECT_THAT(input->notes(),
              ElementsAre(second_chunk_ + "the chunk is still open, and was read up to its last flush"));
  EXPECT_FALSE(input->lost_chunks());
  EXPECT_THAT(chunks_of(input_of(open + tail + open + c_)), ElementsAre(open, open, c_));
}

TEST_F(DamageTest, ALastChunkThatWasNeverFlushedIsNoted) {
  const auto input = input_of(a_ + unflushed_chunk(2));
  EXPECT_THAT(chunks_of(input), ElementsAre(a_));
  EXPECT_THAT(input->notes(), ElementsAre(HasSubstr("never flushed")));
  EXPECT_THAT(reading(unflushed_chunk(2)), fails_with("never flushed"));
}

TEST_F(DamageTest, ASecondReadingStopsAtTheSameFlush) {
  const Scratch scratch;
  const auto input = open_input(scratch.write("live", sample_chunk(1, 100, 2)));
  const std::size_t size = chunks_of(input).at(0).size();
  scratch.write("live", sample_chunk(1, 200, 3));
  EXPECT_EQ(input->read()->next()->header.size, size);
}

}  // namespace
}  // namespace jfr::test
