#include <gmock/gmock.h>

#include <thread>

#include "tests/libjfr/api/recordings.hpp"

namespace jfr::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Write, SavesWhatThePredicateAcceptsForTheJdk) {
  const Scratch scratch;
  const WriteReport report = Recording(sample_path()).write(scratch / "out.jfr", [](const Event& event) {
    return event.type_name() == "shop.Request";
  });
  const auto digests = jdk_digests({sample_path(), scratch / "out.jfr"});
  EXPECT_EQ(digests[1], (Digests{{"shop.Request", digests[0].at("shop.Request")}}));
  EXPECT_EQ(report.kept, 80);
  EXPECT_GT(report.removed, 1000);
  EXPECT_THAT(scratch.read("out.jfr"), testing::Not(HasSubstr("not-a-real-password")));
}

TEST(Write, AsksOnceForEachEventInOrderOnTheCallersThread) {
  std::ostringstream out;
  int asked = 0;
  open_bytes(steps(20, 10), {.context = Context(4)}).write(out, [&, caller = std::this_thread::get_id()](const Event&) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    return asked++ % 100 == 0;
  });
  EXPECT_EQ(asked, 400);
  std::vector<int> numbers;
  for (const Event& event : open_bytes(out.str()).events()) numbers.push_back(*event.get<int>("number"));
  EXPECT_THAT(numbers, ElementsAre(0, 50, 100, 150));
}

TEST(Write, LeavesFilesAloneWhenItFails) {
  const Scratch scratch;
  const std::string bytes = steps(3, 2);
  Recording recording(scratch.write("in.jfr", bytes));
  const auto failing = [](const Event& event) { return event.chunk().index() < 2 ? true : throw Error("mine"); };
  EXPECT_EQ(message_of([&] { recording.write(scratch / "out.jfr", failing); }), "mine");
  EXPECT_THROW(recording.write(scratch / "in.jfr"), Error);
  EXPECT_THAT(scratch.list(), ElementsAre("in.jfr"));
  EXPECT_EQ(scratch.read("in.jfr"), bytes);

  std::ostream broken(nullptr);
  EXPECT_THAT(message_of([&] { recording.write(broken); }), HasSubstr("cannot write"));
}

}  // namespace
}  // namespace jfr::test
