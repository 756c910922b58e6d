#include <gmock/gmock.h>

#include "jfr/value.hpp"
#include "tests/support/chunk_builder.hpp"

namespace jfr::test {
namespace {

using testing::HasSubstr;

std::string damage_in(const std::string& recording) {
  try {
    check_chunk(*first_chunk(recording));
  } catch (const DamagedRecording& error) {
    return error.what();
  }
  return "none";
}

TEST(Constants, TheEarliestCheckpointAndThenItsLastEntryWins) {
  const auto chunk =
      first_chunk(ChunkBuilder()
                      .checkpoint({{"String", {{0, Payload().text("a")}, {0, Payload().text("b")}}}})
                      .checkpoint({{"String", {{0, Payload().text("c")}, {UINT64_MAX, Payload().text("d")}}}})
                      .build());
  const Type& type = *chunk->metadata().string_type();
  std::string scratch;
  EXPECT_EQ(Value(*chunk, type, *chunk->find_constant(type, 0)).text(scratch), "b");
  EXPECT_EQ(Value(*chunk, type, *chunk->find_constant(type, UINT64_MAX)).text(scratch), "d");
  EXPECT_EQ(chunk->find_constant(type, 1), nullptr);
  EXPECT_EQ(chunk->constants(type).size(), 4);
}

TEST(Metadata, IsSharedByContentAndNotById) {
  ChunkBuilder renumbered;
  renumbered.metadata_id = 7;
  const auto plain = first_chunk(ChunkBuilder().build());
  EXPECT_EQ(&first_chunk(renumbered.build())->metadata(), &plain->metadata());
  EXPECT_NE(first_chunk(ChunkBuilder().event_type("t.A", {}).build())->metadata().find_type("t.A"), nullptr);
}

TEST(Damage, IsNamedWithItsPlace) {
  ChunkBuilder builder;
  builder.event_type("t.A", {"text String"}).event("t.A", event_start().byte(3).number(50));
  EXPECT_THAT(damage_in(builder.build()), HasSubstr("built.jfr: chunk 1, offset 76: a value runs past the end"));

  std::string zero_size = ChunkBuilder().record(99, {}).build();
  zero_size[68] = 0;
  EXPECT_THAT(damage_in(zero_size), HasSubstr("offset 68: a record has a wrong size"));
  EXPECT_THAT(damage_in(ChunkBuilder().checkpoint({{"t.Unknown", {}}}).build()), HasSubstr("undeclared type"));
  EXPECT_THAT(damage_in(ChunkBuilder().type("t.Own", {"self t.Own"}).build()), HasSubstr("contains itself"));
}

TEST(Damage, ElementsThatTakeNoBytesAreRefused) {
  ChunkBuilder builder;
  builder.type("t.Empty", {})
      .event_type("t.A", {"all t.Empty array"})
      .event("t.A", event_start().number(2).text("spare"));
  EXPECT_THAT(damage_in(builder.build()), HasSubstr("take no bytes"));
}

TEST(Damage, ALoopOfCheckpointsEnds) {
  ChunkBuilder builder;
  const auto checkpoint = [](std::int64_t delta) {
    return Payload().number(0).number(0).number(delta).byte(0).number(0);
  };
  builder.record(Record::checkpoint_id, checkpoint(7)).record(Record::checkpoint_id, checkpoint(-7));
  builder.header.checkpoint_offset = 68;
  EXPECT_THAT(damage_in(builder.build()), HasSubstr("loops"));
}

TEST(Clock, RoundsAsTheJdkDoes) {
  const ChunkHeader header{.start_nanos = 1000, .start_ticks = 30, .ticks_per_second = 3'000'000'000};
  EXPECT_EQ(header.timestamp_nanos(40), 1003);
  EXPECT_EQ(header.timestamp_nanos(20), 997);
  EXPECT_EQ(ChunkHeader{.ticks_per_second = 1}.timespan_nanos(INT64_MAX / 2), INT64_MAX);
  EXPECT_EQ(ChunkHeader{.ticks_per_second = 0}.timespan_nanos(0), 0);
}

}  // namespace
}  // namespace jfr::test
