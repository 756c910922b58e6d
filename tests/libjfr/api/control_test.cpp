#include <gmock/gmock.h>

#include <numeric>
#include <set>
#include <thread>

#include "tests/libjfr/api/recordings.hpp"

namespace jfr::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

struct NoStandardException {
  std::int64_t number;
};

std::vector<std::int64_t> numbers_below(std::int64_t count) {
  std::vector<std::int64_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

TEST(Control, CallsHandlersInFileOrderOnTheCallersThread) {
  const std::string bytes = steps(30, 50);
  for (const std::size_t threads : {1, 4}) {
    Recording recording = open_bytes(bytes, {.context = Context(threads)});
    std::vector<std::int64_t> numbers;
    std::set<std::thread::id> callers;
    recording.on<Step>([&](const Step& step) { numbers.push_back(step.number); });
    recording.on_any(
        [&, move_only = std::make_unique<int>()](const Event&) { callers.insert(std::this_thread::get_id()); });
    EXPECT_TRUE(recording.run());
    EXPECT_EQ(numbers, numbers_below(1500));
    EXPECT_THAT(callers, ElementsAre(std::this_thread::get_id()));
  }
}

TEST(Control, RemovesHandlersDuringAndBetweenRuns) {
  Recording recording = open_bytes(steps(1, 3));
  std::string calls;
  Registration once;
  once = recording.on<Step>([&](const Step&) {
    calls += 'a';
    once.remove();
  });
  const Registration second = recording.on<Step>([&](const Step&) { calls += 'b'; });
  recording.on<Step>([&](const Step&) { calls += 'c'; });
  recording.run();
  second.remove();
  recording.run();
  second.remove();
  EXPECT_EQ(calls, "abcbcbcccc");
}

TEST(Control, StopsAtOnceAndIgnoresLaterDamage) {
  Recording recording = open_bytes(steps(20, 5) + "rubbish");
  int later_calls = 0;
  int ends = 0;
  recording.on<Step>([](const Step& step, Control& control) {
    if (step.number == 7) control.stop();
  });
  recording.on<Step>([&](const Step&) { ++later_calls; });
  recording.on_chunk_end([&](const ChunkInfo&) { ++ends; });
  EXPECT_FALSE(recording.run());
  EXPECT_EQ(later_calls, 7);
  EXPECT_EQ(ends, 1);
}

TEST(Control, PassesAHandlersExceptionOnAndCanRunAgain) {
  Recording recording = open_bytes(steps(20, 5));
  int calls = 0;
  const Registration thrower = recording.on<Step>([](const Step& step) {
    if (step.number >= 12) throw NoStandardException{step.number};
  });
  recording.on<Step>([&](const Step&) { ++calls; });
  EXPECT_THROW(recording.run(), NoStandardException);
  EXPECT_EQ(std::exchange(calls, 0), 12);
  thrower.remove();
  recording.run();
  EXPECT_EQ(calls, 100);
}

TEST(Control, RefusesNewHandlersAndRunsDuringARun) {
  Recording recording = open_bytes(steps(1, 1));
  std::vector<std::string> messages;
  recording.on<Step>([&](const Step&) {
    messages = {message_of([&] { recording.run(); }), message_of([&] { recording.on_any([](const Event&) {}); })};
  });
  recording.run();
  EXPECT_THAT(messages, ElementsAre(HasSubstr("its own recording"), HasSubstr("during a run")));
}

TEST(Control, HandlesTheEventsBeforeDamageAndSaysWhereItIs) {
  std::string bytes = steps(2, 10);
  std::uint64_t position = 0;
  for (const Event& event : open_bytes(bytes).events("t.Step")) {
    if (event.get<int>("number") == 14) position = event.position();
  }
  bytes[position] = 0;
  Recording recording = open_bytes(bytes);
  int calls = 0;
  recording.on<Step>([&](const Step&) { ++calls; });
  const auto says_where = HasSubstr(std::to_string(position));
  EXPECT_THAT(message_of<DamagedRecording>([&] { recording.run(); }), says_where);
  EXPECT_EQ(calls, 14);
  EXPECT_THAT(message_of<DamagedRecording>([&] { recording.run_parallel([](Handlers&) {}); }), says_where);
  EXPECT_THAT(message_of<DamagedRecording>([&] {
                for (EventRange events = recording.events(); events.next() != nullptr;) ++calls;
              }),
              says_where);
}

TEST(Control, TellsListenersOfEachPartInOrder) {
  const std::string bytes = steps(2, 1);
  Recording recording = open_bytes(bytes);
  std::string seen;
  std::uint64_t next_start = 0;
  recording.on_chunk_end([&](const ChunkInfo& chunk, Control& control) {
    seen += "end;";
    EXPECT_EQ(control.position(), next_start += chunk.size());
  });
  recording.on("t.Step", [&](const Event& event, Control& control) {
    seen += "event ";
    EXPECT_EQ(bytes.substr(control.position(), event.bytes().size()), as_text(event.bytes()));
  });
  recording.on_checkpoint([&](const Checkpoint& checkpoint) {
    checkpoint.for_each_constant([&](const Type& type, Key key, const View& value) {
      seen.append(type.name).append(std::to_string(key.value)).append(*value.get<std::string>("osName")) += ' ';
    });
  });
  recording.on_metadata([&](const Metadata& metadata) { seen.append(metadata.find_type("t.Other")->name) += ' '; });
  recording.on_chunk_start([&](const ChunkInfo& chunk) {
    seen += "start ";
    EXPECT_EQ(chunk.position(), next_start);
    EXPECT_EQ(chunk.start().time_since_epoch(), 1'700'000'000s + chunk.index() * 1s);
    EXPECT_EQ(chunk.duration(), 1s);
    EXPECT_EQ(chunk.to_duration(Ticks{5}), 5ns);
  });
  recording.run();
  const std::string each = "start t.Other java.lang.Thread1os-thread event end;";
  EXPECT_EQ(seen, each + each);
  EXPECT_EQ(next_start, bytes.size());
}

struct Part {
  std::vector<std::int64_t> numbers;
  std::set<std::thread::id> threads;
  int starts_and_ends = 0;
};

TEST(Parallel, GivesEachThreadItsOwnStateAndMergesThem) {
  Part total = open_bytes(steps(40, 50), {.context = Context(4)})
                   .run_parallel<Part>(
                       [](Handlers& handlers, Part& mine) {
                         handlers.on<Step>([&mine](const Step& step) {
                           mine.numbers.push_back(step.number);
                           mine.threads.insert(std::this_thread::get_id());
                         });
                         handlers.on_chunk_start([&mine](const ChunkInfo&) { ++mine.starts_and_ends; });
                         handlers.on_chunk_end([&mine](const ChunkInfo&) { ++mine.starts_and_ends; });
                       },
                       [](Part& all, const Part& part) {
                         EXPECT_LE(part.threads.size(), 1);
                         all.numbers.insert(all.numbers.end(), part.numbers.begin(), part.numbers.end());
                         all.starts_and_ends += part.starts_and_ends;
                       });
  std::sort(total.numbers.begin(), total.numbers.end());
  EXPECT_EQ(total.numbers, numbers_below(2000));
  EXPECT_EQ(total.starts_and_ends, 80);
}

TEST(Parallel, StopsAndThrows) {
  Recording recording = open_bytes(steps(40, 50), {.context = Context(4)});
  std::atomic<int> calls = 0;
  EXPECT_FALSE(recording.run_parallel([&](Handlers& handlers) {
    handlers.on<Step>([&](const Step&, Control& control) {
      ++calls;
      control.stop();
    });
  }));
  EXPECT_LE(calls, 8);
  const auto throwing = [](Handlers& handlers) {
    handlers.on<Step>([](const Step& step) {
      if (step.number == 1234) throw NoStandardException{step.number};
    });
  };
  EXPECT_THROW(recording.run_parallel(throwing), NoStandardException);
}

}  // namespace
}  // namespace jfr::test
