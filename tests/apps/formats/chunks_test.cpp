#include "tests/apps/formats/formats_test.hpp"

namespace jfr::test {
namespace {

class Chunks : public Formats {
 protected:
  // A chunk that has grown to `events` events.
  static std::string chunk(int number, int events = 1, std::uint8_t state = 0) {
    ChunkBuilder builder;
    builder.header.start_nanos += number * 1'000'000'000LL;
    builder.header.start_ticks = number * 1'000'000'000LL;
    builder.header.duration_nanos = events;
    builder.header.state = state;
    builder.event_type("t.E", {"text String"});
    for (int index = 0; index < events; ++index) builder.event("t.E", event_start().text(std::string(5000, 'x')));
    return builder.build();
  }
};

TEST_F(Chunks, PiecesSortInOrderAndAssembleToTheSameBytes) {
  std::string recording;
  for (int number = 0; number < 11; ++number) recording += chunk(number);
  folder.write("a.jfr", recording);
  EXPECT_EQ(output_of("jfr-tool disassemble --output five a.jfr && ls five"), "a_0.jfr\na_1.jfr\na_2.jfr\n");
  EXPECT_EQ(output_of("gzip a.jfr && jfr-tool disassemble --max-chunks 1 --output one a.jfr.gz && ls one | head -n 1"),
            "a_00.jfr\n");
  EXPECT_TRUE(output_of("jfr-tool assemble one -") == recording);
  EXPECT_TRUE(output_of("jfr-tool assemble five/a_2.jfr five/a_0.jfr five/a_1.jfr -") == recording);
}

TEST_F(Chunks, NoPieceIsOverTheSizeUnlessItIsOneChunk) {
  folder.write("a.jfr", chunk(0) + chunk(1) + chunk(2, 10) + chunk(3));
  const Outcome outcome = folder.shell("jfr-tool disassemble --max-size 20KB a.jfr");
  EXPECT_TRUE(folder.read("a_0.jfr") == chunk(0) + chunk(1));
  EXPECT_TRUE(folder.read("a_2.jfr") == chunk(3));
  EXPECT_THAT(outcome.err, HasSubstr("a_1.jfr is over --max-size"));
  EXPECT_THAT(error_of("jfr-tool disassemble --max-size 20KB a.jfr"), HasSubstr("a_0.jfr exists"));
  EXPECT_THAT(error_of("jfr-tool disassemble --max-size 5s a.jfr"), HasSubstr("positive size"));
}

TEST_F(Chunks, OverlappingDumpsGiveEachChunkOnceAtItsLongest) {
  folder.write("early.jfr", chunk(0) + chunk(1) + chunk(2, 1, 3));
  folder.write("late.jfr", chunk(1) + chunk(2, 4) + chunk(3, 1, 3));
  output_of("jfr-tool assemble late.jfr early.jfr all.jfr");
  EXPECT_TRUE(folder.read("all.jfr") == chunk(0) + chunk(1) + chunk(2, 4) + chunk(3));
}

TEST_F(Chunks, AssemblyNeverReplacesAnInputOrLeavesAPart) {
  folder.write("a.jfr", chunk(0));
  folder.write("cut.jfr", chunk(1).substr(0, 300));
  EXPECT_THAT(error_of("jfr-tool assemble a.jfr in.jfr"), HasSubstr("in.jfr exists"));
  error_of("jfr-tool assemble --force a.jfr in.jfr a.jfr");
  EXPECT_THAT(error_of("jfr-tool assemble a.jfr cut.jfr out.jfr"), HasSubstr("cut.jfr: chunk 1"));
  EXPECT_TRUE(folder.read("a.jfr") == chunk(0));
  EXPECT_THAT(folder.list(), testing::UnorderedElementsAre("a.jfr", "cut.jfr", "in.jfr"));
}

TEST_F(Chunks, ASeparatorIsNoPieceOfItsOwn) {
  folder.write("a.jfr", chunk(0) + chunk(9));
  EXPECT_EQ(output_of("jfr-tool scrub -q --policy none a.jfr b.jfr && jfr-tool disassemble --max-chunks 1 -o parts "
                      "b.jfr && ls parts"),
            "b_0.jfr\nb_1.jfr\n");
  output_of("jfr-tool assemble parts/* - | cmp - b.jfr");
}

TEST_F(Chunks, TheHelpSaysThatNothingIsRedacted) {
  for (const std::string command : {"assemble", "disassemble"}) {
    EXPECT_THAT(output_of("jfr-tool help " + command), HasSubstr("does not redact"));
  }
}

}  // namespace
}  // namespace jfr::test
