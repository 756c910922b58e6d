#include <sys/stat.h>

#include <fstream>
#include <numeric>
#include <sstream>
#include <thread>

#include "tests/libjfr/io/samples.hpp"
#include "tests/support/process.hpp"

namespace jfr::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class InputTest : public testing::Test {
 protected:
  InputTest() {
    scratch_.write("a", first_);
    scratch_.write("b", second_);
    scratch_.write("ab", first_ + second_);
  }

  std::filesystem::path made_by(const std::string& command) const {
    const Outcome outcome = scratch_.shell("(" + command + ") > made");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return scratch_ / "made";
  }

  auto reading(const std::string& command) const {
    return [path = made_by(command)] { chunks_of(open_input(path)); };
  }

  Scratch scratch_;
  const std::string first_ = sample_chunk(1, 60'000);
  const std::string second_ = sample_chunk(2);
  const Chunks both_{first_, second_};
};

TEST_F(InputTest, RecognisesEveryContainerByContentFromFilesStreamsAndMemory) {
  for (const char* command :
       {"cat ab", "gzip -c ab", "zstd -c ab", "lz4 -c ab", "zip -q - ab | cat", "zip -q0 - ab", "zip -q - - < ab",
        "gzip -c a b", "zstd -c a b", "lz4 -c a; lz4 -c b", "gzip -c a; lz4 -c b", "gzip < ab | zstd",
        "gzip < ab | zip -q - -", "zstd --long=31 < ab", "head -c 30 ab | gzip; tail -c +31 ab | gzip",
        "gzip < /dev/null; gzip -c ab; head -c 512 /dev/zero", R"(printf 'P*M\x18\1\0\0\0x'; zstd -c ab)"}) {
    SCOPED_TRACE(command);
    const auto path = made_by(command);
    const auto input = open_input(path);
    EXPECT_TRUE(chunks_of(input) == both_);
    EXPECT_TRUE(chunks_of(input) == both_);
    EXPECT_TRUE(chunks_of(input_of(read_file(path))) == both_);
    std::ifstream stream(path, std::ios::binary);
    EXPECT_TRUE(chunks_of(open_input(stream, "stream")) == both_);
  }
}

TEST_F(InputTest, ChecksChecksums) {
  for (const auto& [command, from_end] :
       {std::pair{"gzip -c ab", 6}, {"zstd -c ab", 2}, {"lz4 -c ab", 2}, {"zip -q0 - ab", 130}}) {
    std::string bytes = read_file(made_by(command));
    bytes[bytes.size() - from_end] ^= 1;
    EXPECT_THAT([&] { chunks_of(input_of(bytes)); }, fails_with<DamagedRecording>("hecksum")) << command;
  }
}

TEST_F(InputTest, NamesWhatIsWrongWithAContainer) {
  for (const std::string codec : {"gzip", "zstd", "lz4"})
    EXPECT_THAT(reading(codec + " -c ab | head -c -3"), fails_with<DamagedRecording>(codec + " data is cut short"));
  EXPECT_THAT(reading("gzip -c ab; echo more"), fails_with("followed by bytes that are not compressed"));
  EXPECT_THAT(reading("cat a; gzip -c b"), fails_with("compressed data follows plain data"));
  EXPECT_THAT(reading("zip -q - ab | head -c -30"), fails_with("damaged or cut short"));
  EXPECT_THAT(reading("zip -q -P word - ab"), fails_with("encrypted"));
  EXPECT_THAT(reading("zip -q - ab | gzip"), fails_with("inside another archive"));
  EXPECT_THAT(reading("gzip < b | gzip | gzip | gzip"), fails_with("more than 3 layers"));
}

TEST_F(InputTest, RefusesWhatIsNoRecording) {
  EXPECT_THAT(reading("true"), fails_with("it is empty"));
  EXPECT_THAT(reading("gzip < /dev/null"), fails_with("it is empty"));
  EXPECT_THAT(reading("echo hello"), fails_with("not a JFR recording"));
  EXPECT_THAT([] { chunks_of(open_input("/dev/zero", {.reread = true})); }, fails_with("not a JFR recording"));
  EXPECT_THAT([&] { open_input(scratch_ / "none"); }, fails_with("none: cannot open: No such file"));
  EXPECT_THAT([&] { open_input(scratch_.path()); }, fails_with("a folder"));
}

TEST_F(InputTest, RefusesACompressionBombEvenWhenSalvaging) {
  scratch_.write("huge", with_header(second_, [](ChunkHeader& header) { header.size = std::uint64_t{1} << 36; }));
  const auto bomb =
      made_by("head -c 16M /dev/zero | zstd > zeros; zstd -c huge; for _ in {1..999}; do echo zeros; done | xargs cat");
  EXPECT_THAT([&] { chunks_of(open_input(bomb, {.salvage = true})); }, fails_with("expands more than 500 times"));
}

TEST_F(InputTest, SpoolsAPipeOnlyWhenAskedTo) {
  const auto pipe = scratch_ / "pipe";
  ASSERT_EQ(::mkfifo(pipe.c_str(), 0600), 0);
  for (const bool reread : {true, false}) {
    const std::jthread writer([&] { std::ofstream(pipe) << first_ << second_; });
    const auto input = open_input(pipe, {.reread = reread});
    EXPECT_TRUE(chunks_of(input) == both_);
    if (reread) {
      EXPECT_TRUE(chunks_of(input) == both_);
    } else {
      EXPECT_THAT([&] { chunks_of(input); }, fails_with("only once"));
    }
  }
}

TEST_F(InputTest, ASecondReadingIgnoresGrowthButNotReplacement) {
  const auto input = open_input(scratch_ / "a");
  EXPECT_EQ(chunks_of(input).size(), 1);
  scratch_.shell("cat b >> a");
  EXPECT_EQ(chunks_of(input).size(), 1);
  scratch_.write("a", sample_chunk(3, 70'000));
  EXPECT_THAT([&] { chunks_of(input); }, fails_with("was rewritten"));
}

TEST_F(InputTest, AnAbandonedReadingDoesNotShortenTheNext) {
  const auto input = open_input(made_by("zstd -c ab"));
  EXPECT_TRUE(input->read()->next());
  EXPECT_TRUE(chunks_of(input) == both_);
  EXPECT_GT(input->bytes_read(), input->size());
}

TEST_F(InputTest, AShrinkingFileIsAnErrorNotASignal) {
  const auto source = open_input(scratch_ / "ab")->read();
  const Bytes bytes = source->next()->bytes;
  std::filesystem::resize_file(scratch_ / "ab", 0);
  EXPECT_EQ(std::accumulate(bytes.begin(), bytes.end(), 0), 0);
  scratch_.write("ab", first_ + second_);
  EXPECT_THAT([&] { source->check_intact(); }, fails_with("shrank"));
  EXPECT_THAT([&] { source->next(); }, fails_with("shrank"));
}

TEST_F(InputTest, PadsAChunkThatEndsWithItsPage) {
  std::string chunk = with_header(second_, [](ChunkHeader& header) { header.size = 1 << 16; });
  chunk.resize(1 << 16);
  const auto source = open_input(scratch_.write("page", chunk))->read();
  const auto raw = source->next();
  EXPECT_EQ(raw->bytes.data()[chunk.size() + read_padding - 1], 0);
  EXPECT_NO_THROW(source->check_intact());
}

TEST_F(InputTest, CutsChunksPastFourGibibytes) {
  constexpr std::uint64_t huge = (std::uint64_t{9} << 29) + 1;
  const auto path = scratch_.write("sparse", with_header(second_, [](ChunkHeader& header) { header.size = huge; }));
  std::filesystem::resize_file(path, huge);
  std::ofstream(path, std::ios::app) << second_;
  const auto source = open_input(path)->read();
  EXPECT_EQ(source->next()->bytes.size(), huge);
  const auto last = source->next();
  EXPECT_EQ(last->location.offset, huge);
  EXPECT_EQ(as_text(last->bytes), second_);
}

TEST_F(InputTest, CutsLegacyChunksAtTheEndOfTheirMetadata) {
  const std::string legacy(
      "FLR\0\0\0\0\x09\0\0\0\0\0\0\0\x14"
      "body"
      "\0\0\0\x0a\0\0\0\0md",
      30);
  EXPECT_THAT(chunks_of(input_of(legacy + second_ + legacy)), ElementsAre(legacy, second_, legacy));
  EXPECT_THAT([&] { chunks_of(input_of(legacy.substr(0, 29))); }, fails_with("29 of its 30 bytes"));
}

TEST_F(InputTest, ARepositoryIsOneRecordingInNameOrder) {
  const std::string open = sample_chunk(3, 10, 4);
  scratch_.write("open", open + "not yet flushed");
  const auto zip = made_by(
      "r=2024_01_02_03_04_05_678; mkdir $r; cp a $r/05.jfr; cp b $r/05_01.jfr; cp open $r/06.jfr; "
      "touch $r/07.jfr $r/07.part; zip -qr - $r; cp -r $r other");
  const Chunks all{first_, second_, open};
  const auto input = open_input(scratch_ / "2024_01_02_03_04_05_678/");
  scratch_.shell("rm -r 2024*");
  EXPECT_TRUE(chunks_of(input) == all);
  EXPECT_TRUE(chunks_of(input) == all);
  EXPECT_THAT(input->notes(), ElementsAre(HasSubstr("07.part"), HasSubstr("last flush")));
  EXPECT_TRUE(chunks_of(open_input(scratch_ / "other", {.repository = true})) == all);
  EXPECT_TRUE(chunks_of(open_input(zip)) == all);
}

TEST_F(InputTest, AZipHoldsRecordingsAndOtherFiles) {
  const auto zip = made_by("mkdir d; gzip < b > d/b.jfr.gz; echo x | tee d/._b.jfr > notes; zip -qr - a d notes");
  const Recordings recordings = open_recordings(zip);
  ASSERT_EQ(recordings.members.size(), 2);
  EXPECT_EQ(recordings.members[1].entry, "d/b.jfr.gz");
  EXPECT_THAT(chunks_of(recordings.members[1].input), ElementsAre(second_));
  EXPECT_THAT(recordings.skipped, ElementsAre("d/._b.jfr", "notes"));
  EXPECT_THAT([&] { open_input(zip); }, fails_with("holds 2 recordings"));
}

}  // namespace
}  // namespace jfr::test
