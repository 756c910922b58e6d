#include <gmock/gmock.h>

#include <random>

#include "tests/libjfr/legacy/legacy_builder.hpp"
#include "tests/libjfr/legacy/translated.hpp"
#include "tests/support/process.hpp"

namespace jfr::test::old {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::string file_reads() {
  return producer("http://www.oracle.com/hotspot/jdk/", {list({field("bytesRead", int64, 1), field("path", text)})},
                  {event_type(4100, "java/file_read", 0)});
}

std::string file_read(std::int64_t end) { return event(4100, end, 77, 1, i64(-1) + utf16(u"/tmp/\u00e9")); }

// Thread 77 and stack 1, whose one frame is in a class that is its own loader.
std::string constants(std::int64_t ticks, const std::string& thread, int java_id, const std::string& method) {
  return checkpoint(ticks,
                    pool(7, {i32(77) + utf(thread)}) + pool(8, {i64(java_id) + i32(77)}) +
                        pool(9, {i64(1) + list({i64(5) + i32(42)})}) + pool(32, {i64(5) + i64(6) + i64(2) + i64(3)}) +
                        pool(10, {i64(6) + i64(6) + i64(1) + number<std::int16_t>(1)}) +
                        pool(33, {i64(1) + utf("a/b/C$$Lambda$1/99"), i64(2) + utf(method), i64(3) + utf("()V")}));
}

std::vector<std::string> field_names(const Type& type) {
  std::vector<std::string> names;
  names.reserve(type.fields.size());
  for (const Field& member : type.fields) names.emplace_back(member.name);
  return names;
}

TEST(Legacy, AnEventGetsTodaysNameShapeAndUnits) {
  const auto result = translated(chunk(file_reads(), file_read(105) + constants(200, "main", 1, "run")));
  const Value read = events_of(*result).at(0);
  EXPECT_EQ(read.type()->name, "jdk.FileRead");
  EXPECT_THAT(read.type()->categories(), ElementsAre("Java Application"));
  EXPECT_THAT(field_names(*read.type()),
              ElementsAre("startTime", "duration", "eventThread", "stackTrace", "path", "bytesRead", "endOfFile"));
  EXPECT_EQ(read.get("startTime").nanos(), 1'500'000'000'000'000'100);
  EXPECT_EQ(read.get("duration").nanos(), 5);
  EXPECT_EQ(text_of(read.get("path")), "/tmp/\u00e9");
  EXPECT_TRUE(read.get("endOfFile").boolean());
  EXPECT_EQ(read.type()->field("bytesRead")->annotation_value("jdk.jfr.DataAmount"), "BYTES");
  EXPECT_EQ(result->metadata().utc_offset_seconds(), 3600);

  const Value frame = read.get("stackTrace").get("frames").at(0);
  EXPECT_EQ(frame.get("lineNumber").integer(), 42);
  EXPECT_EQ(frame.get("bytecodeIndex").integer(), -1);
  EXPECT_EQ(text_of(frame.get("method").get("descriptor")), "()V");
  EXPECT_EQ(text_of(frame.get("method").get("type").get("package").get("name")), "a/b");
}

TEST(Legacy, AKeyMeansWhatTheNextCheckpointSays) {
  const auto result =
      translated(chunk(file_reads(), constants(200, "first", 1, "early") + file_read(200) + file_read(201) +
                                         constants(400, "second", 2, "late") + file_read(100) + file_read(500)));
  std::vector<std::string> seen;
  for (const Value& read : events_of(*result)) {
    const Value thread = read.get("eventThread");
    seen.push_back(text_of(thread.get("javaName")) + std::to_string(thread.get("javaThreadId").integer()) +
                   text_of(read.get("stackTrace").get("frames").at(0).get("method").get("name")));
  }
  EXPECT_THAT(seen, ElementsAre("first1early", "second2late", "first1early", "second2late"));
}

TEST(Legacy, AThreadWithoutANameKeepsItsId) {
  const auto result = translated(chunk(file_reads(), file_read(100)));
  const Value thread = events_of(*result).at(0).get("eventThread");
  EXPECT_EQ(thread.get("osThreadId").integer(), 77);
  EXPECT_TRUE(thread.get("osName").is_null());
}

TEST(Legacy, LostDataBecomesAnEvent) {
  const auto result = translated(chunk(file_reads(), record(2, i64(100) + i32(77) + i32(4096))));
  const Value loss = events_of(*result).at(0);
  EXPECT_EQ(loss.type()->name, "jdk.DataLoss");
  EXPECT_EQ(loss.get("amount").integer(), 4096);
}

TEST(Legacy, TheJdkReadsConsecutiveChunksWithAwkwardNames) {
  const std::string shop = producer(
      "http://www.example.com/shop/",
      {list({field("duration", utf8), field("native", int32), field("user", int32, 4200)}), list({field("utf", utf8)})},
      {event_type(4100, "new/1st order", 0)}, {content_type(4200, "GlobalPool", int32, 1)});
  const std::string order = event(4100, 100, 77, 1, utf("") + i32(-3) + i32(-1));
  const auto part = [&](int number, const std::string& thread, const std::string& method, const std::string& user) {
    const std::string pools =
        constants(200, thread, number, method) + checkpoint(300, pool(4200, {i32(-1) + utf(user)}));
    return std::string(as_text(translated(chunk(shop, order + pools, 1'500'000'000'000 + number * 1000))->bytes()));
  };
  const Scratch scratch;
  scratch.write("both.jfr", part(1, "one", "f", "ann") + part(2, "two", "g", "bob"));
  const Outcome printed = scratch.shell("jfr print both.jfr");
  ASSERT_EQ(printed.status, 0) << printed.err;
  for (const char* expected :
       {"com.example.shop.new_._1st_order {", "duration_0 = \"\"", "native_ = -3", "\"ann\"", "\"bob\"",
        "\"one\" (javaThreadId = 1)", "\"two\" (javaThreadId = 2)", ".g() line: 42"}) {
    EXPECT_THAT(printed.out, HasSubstr(expected));
  }
}

TEST(Legacy, StructsThatHoldThemselvesOrNothingAreRefused) {
  const auto translate = [](const std::string& second_struct) {
    translated(
        chunk(producer("x", {list({field("a", structures, 0, 1)}), second_struct}, {event_type(9, "e", 0)}), ""));
  };
  EXPECT_THAT([&] { translate(list({field("b", structure, 0, 1)})); }, ThrowsMessage<DecodeError>(HasSubstr("nest")));
  EXPECT_THAT([&] { translate(list({})); }, ThrowsMessage<DecodeError>(HasSubstr("no fields")));
}

TEST(Legacy, DamageIsAnErrorOrGivesASoundChunk) {
  const std::string sound = chunk(file_reads(), file_read(105) + constants(200, "main", 1, "run"));
  for (std::size_t size = 0; size < sound.size(); ++size) EXPECT_THROW(translated(sound.substr(0, size)), DecodeError);
  std::mt19937 random(1);
  int accepted = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string damaged = sound;
    damaged[random() % damaged.size()] = static_cast<char>(random() % 2 == 0 ? random() % 40 : random());
    try {
      check_chunk(*translated(damaged));
      ++accepted;
    } catch (const DecodeError&) {
      continue;
    }
  }
  EXPECT_GT(accepted, 0);
}

}  // namespace
}  // namespace jfr::test::old
