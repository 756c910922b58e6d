#include <gmock/gmock.h>

#include <fstream>

#include "tests/libjfr/api/recordings.hpp"

namespace jfr::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

std::map<std::string, std::uint64_t> counts_of(Recording& recording) {
  std::map<std::string, std::uint64_t> counts;
  for (const Event& event : recording.events()) ++counts[std::string(event.type().name)];
  return counts;
}

TEST(Untyped, FollowsPathsOfNamesAndIndices) {
  EventRange events = open_bytes(traces().build()).events("t.Trace");
  const Event& event = *events.next();
  EXPECT_EQ(event.get<std::int64_t>("eventThread", "javaThreadId"), 1);
  EXPECT_EQ(event.get<int>("stackTrace", "frames", 0, "lineNumber"), 10);
  EXPECT_EQ(event.get<int>("stackTrace/frames/0/lineNumber"), 10);
  EXPECT_EQ(event.get<bool>("stackTrace", "truncated"), true);
  EXPECT_EQ(event.get<std::string>("state"), "Interpreted");
  EXPECT_EQ(event.get<double>(*event.type().field("numbers"), 1), 6.0);
  EXPECT_EQ(event.get<Key>("eventThread"), Key{7});
  EXPECT_EQ(event.get<Ticks>("duration"), Ticks{500});
  EXPECT_EQ(event.duration(), 250ns);
  EXPECT_EQ(event.start_time(), event.chunk().start() + 1us);
  EXPECT_EQ(event.chunk().constant("java.lang.Thread", Key{7}).get<std::string>("javaName"), "main");

  const auto converted = event.get<std::string_view>("pair", "name");
  EXPECT_EQ(event["stackTrace"]["frames"][1].get<std::string_view>("method", "name"), "äußere");
  EXPECT_EQ(converted, "café");
}

TEST(Untyped, GivesNothingForWhatIsAbsentNullOrOfAnotherType) {
  EventRange events = open_bytes(traces().build()).events();
  const Event& full = *events.next();
  EXPECT_EQ(full.get<int>("nowhere", "further", 3), std::nullopt);
  EXPECT_EQ(full.get<int>("numbers", 2), std::nullopt);
  EXPECT_EQ(full.get<int>("numbers", -1), std::nullopt);
  EXPECT_EQ(full.get<int>("state"), std::nullopt);
  EXPECT_EQ(full.get<std::int8_t>("duration"), std::nullopt);
  EXPECT_EQ(full.get<Timestamp>("duration"), std::nullopt);
  EXPECT_TRUE(full["pair"][*full.type().field("state")].is_null());

  const Event& bare = *events.next();
  EXPECT_EQ(bare.get<std::string>("eventThread", "javaName"), std::nullopt);
  EXPECT_EQ(bare.get<std::string>("pair", "name"), std::nullopt);
  EXPECT_EQ(bare.at("stackTrace", "frames").size(), 0);
  EXPECT_EQ(bare.get<Key>("stackTrace"), Key{99});
  EXPECT_EQ(events.next(), nullptr);
}

TEST(Untyped, WalksFieldsAndElements) {
  EventRange events = open_bytes(traces().build()).events();
  const Event& event = *events.next();
  std::vector<std::string> seen;
  for (const View& field : event) seen.emplace_back(field.name());
  for (const View& frame : event.at("stackTrace", "frames")) seen.push_back(*frame.get<std::string>("method", "name"));
  for (const View& part : event["state"]) seen.emplace_back(part.name());
  EXPECT_THAT(seen, ElementsAre("startTime", "duration", "eventThread", "stackTrace", "pair", "numbers", "state",
                                "inner", "äußere"));
}

TEST(Untyped, ReadsAPathBytesAndAStreamAsTheJdkDoes) {
  std::map<std::string, std::uint64_t> expected;
  const Digests digests = jdk_digests({sample_path()}).at(0);
  for (const auto& [name, digest] : digests) expected[name] = digest.count;
  const Scratch scratch;
  scratch.shell("gzip <" + sample() + " >sample.gz");
  std::ifstream stream(scratch / "sample.gz", std::ios::binary);
  Recording from_path(sample_path());
  Recording from_bytes = open_bytes(read_file(sample_path()));
  Recording from_stream(stream);
  for (Recording* recording : {&from_path, &from_bytes, &from_stream}) EXPECT_EQ(counts_of(*recording), expected);
  EXPECT_EQ(counts_of(from_path), expected);
  EXPECT_THAT(message_of([&] { from_stream.run(); }), HasSubstr("only once"));
}

TEST(Untyped, RereadsAStreamOnRequest) {
  std::istringstream stream(steps(2, 3));
  Recording recording(stream, {.reread = true});
  EXPECT_EQ(counts_of(recording).at("t.Step"), 6);
  EXPECT_EQ(counts_of(recording).at("t.Step"), 6);
}

TEST(Untyped, LeavesALoopEarly) {
  Recording recording = open_bytes(steps(40, 5));
  for (const Event& event : recording.events("Step")) {
    if (event.get<int>("number") == 7) break;
  }
  EXPECT_EQ(counts_of(recording).at("t.Step"), 200);
}

TEST(Untyped, WarnsOfATypeThatNoChunkDeclares) {
  Recording recording = open_bytes(steps(2, 1));
  recording.on("t.Stap", [](const Event&) { FAIL(); });
  recording.on("Other", [](const Event&) {});
  recording.run();
  EXPECT_THAT(recording.warnings(), ElementsAre(HasSubstr("no chunk declares the event type t.Stap")));
}

TEST(Untyped, RefusesAMissingFileAtOnce) {
  EXPECT_THAT(message_of([] { Recording("absent.jfr"); }), HasSubstr("absent.jfr"));
}

TEST(Untyped, CountsThePublicRecordings) {
  const auto files = corpus();
  if (files.empty()) GTEST_SKIP() << "JFR_CORPUS is not set";
  const Context context;
  for (const CorpusFile& file : files) {
    if (file.damaged || file.format == "0.9" || std::filesystem::file_size(file.path) > 2 << 20) continue;
    Recording recording(file.path, {.context = context});
    EXPECT_EQ(counts_of(recording), file.counts) << file.path;
  }
}

}  // namespace
}  // namespace jfr::test
