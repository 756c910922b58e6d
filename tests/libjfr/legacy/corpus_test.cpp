#include <gtest/gtest.h>

#include <cstdlib>
#include <map>
#include <set>

#include "libjfr/encoding/big_endian.hpp"
#include "libjfr/legacy/names.hpp"
#include "tests/libjfr/legacy/translated.hpp"
#include "tests/support/fixtures.hpp"

namespace jfr::test {
namespace {

// What the events of one type add up to.
struct Tally {
  std::uint64_t events = 0;
  std::set<std::int64_t> os_threads;
  std::uint64_t frames = 0;
  std::uint64_t characters = 0;
  std::map<std::string, std::uint64_t> top_methods;

  void add(const Value& event) {
    ++events;
    if (const Field* thread = event.type()->thread_field())
      os_threads.insert(event.get(*thread).get("osThreadId").integer());
    const Value stack = event.get("stackTrace").get("frames");
    if (stack.size() > 0) ++top_methods[text_of(stack.at(0).get("method").get("name"))];
    stack.for_each_element([&](const Value& frame) {
      ++frames;
      characters += text_of(frame.get("method").get("name")).size();
    });
  }
};

class LegacyCorpus : public testing::Test {
 protected:
  void SetUp() override {
    const char* folder = std::getenv("JFR_CORPUS");
    if (folder == nullptr) GTEST_SKIP() << "JFR_CORPUS is not set";
    folder_ = folder;
  }

  std::vector<Row> table(const std::string& name) const {
    const std::vector<Row> rows = rows_of(read_file(folder_ / name), '\t');
    return {rows.begin() + 1, rows.end()};
  }

  std::map<std::string, Tally> tally(const std::string& file, const std::set<std::string>& with_stacks) {
    thread_names_.clear();
    const std::string content = Scratch().shell("gzip -dcf " + shell_quoted(folder_ / "files" / file)).out;
    std::map<std::string, Tally> tallies;
    for (std::string_view rest = content; !rest.empty();) {
      const auto metadata = load_big_endian<std::uint64_t>(&as_bytes(rest)[8]);
      const std::size_t size = metadata + load_big_endian<std::uint32_t>(&as_bytes(rest)[metadata]);
      const auto chunk = translated(rest.substr(0, size));
      check_chunk(*chunk);
      const Type& threads = *chunk->metadata().find_type("java.lang.Thread");
      for (const Constant& constant : chunk->constants(threads)) {
        const Value thread(*chunk, threads, constant);
        std::string& name = thread_names_[thread.get("osThreadId").integer()];
        name = std::max(name, text_of(thread.get("osName")));
      }
      for (const Value& event : events_of(*chunk)) {
        const std::string name(event.type()->name);
        if (with_stacks.contains(name)) {
          tallies[name].add(event);
        } else {
          ++tallies[name].events;
        }
      }
      rest.remove_prefix(size);
    }
    return tallies;
  }

  static std::string name_of(const std::string& uri) {
    const std::size_t slash = uri.rfind('/') + 1;
    return legacy::event_name(uri.substr(0, slash), uri.substr(slash));
  }

  std::size_t distinct_thread_names(const Tally& tally) {
    std::set<std::string> names;
    for (const std::int64_t id : tally.os_threads) names.insert(thread_names_[id]);
    return names.size();
  }

  std::filesystem::path folder_;
  // Mission Control knows an OS thread by one name only: the last in the alphabet of all that it had.
  std::map<std::int64_t, std::string> thread_names_;
};

TEST_F(LegacyCorpus, EventsGetTodaysNames) {
  for (const Row& row : table("legacy-names.tsv")) EXPECT_EQ(name_of(row[0]), row[1]);
}

TEST_F(LegacyCorpus, CountsThreadsAndStacksAreThoseThatMissionControlSees) {
  std::map<std::string, std::map<std::string, std::uint64_t>> expected_counts;
  for (const Row& row : table("counts.tsv")) {
    if (row[1].starts_with("http")) expected_counts[row[0]][name_of(row[1])] += std::stoull(row[2]);
  }
  ASSERT_FALSE(expected_counts.empty());
  const std::vector<Row> stacks = table("legacy-stacks.tsv");
  std::set<std::string> with_stacks;
  for (const Row& row : stacks) with_stacks.insert(row[1]);

  for (const auto& [file, expected] : expected_counts) {
    SCOPED_TRACE(file);
    auto tallies = tally(file, with_stacks);
    std::map<std::string, std::uint64_t> counts;
    for (const auto& [name, found] : tallies) counts[name] = found.events;
    // Each record of settings gives an event for each setting.
    if (const auto records = expected.find("jdk.ActiveSetting"); records != expected.end()) {
      const std::uint64_t events = std::exchange(counts["jdk.ActiveSetting"], records->second);
      EXPECT_GT(events, records->second);
      EXPECT_LE(events, 4 * records->second);
    }
    EXPECT_EQ(counts, expected);
    for (const Row& row : stacks) {
      if (row[0] != file) continue;
      Tally& found = tallies[row[1]];
      EXPECT_EQ((Row{file, row[1], std::to_string(found.events), std::to_string(distinct_thread_names(found)),
                     std::to_string(found.frames), std::to_string(found.characters), row[6],
                     std::to_string(found.top_methods[row[6]])}),
                row);
    }
  }
}

}  // namespace
}  // namespace jfr::test
