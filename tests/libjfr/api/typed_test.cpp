#include <gmock/gmock.h>

#include "tests/libjfr/api/recordings.hpp"

namespace jfr::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

// In another order than the file's.
struct Everything {
  std::string text;
  bool flag;
  std::int8_t tiny;
  int small;
  std::int64_t medium;
  std::int64_t large;
  std::uint64_t huge;
  char16_t letter;
  float single;
  double precise;
  std::optional<std::string_view> nothing;
  std::chrono::milliseconds timeout;
  std::chrono::duration<double> timeout_seconds;
  std::int64_t timeout_as_stored;
  std::optional<std::chrono::nanoseconds> absent;
  std::chrono::sys_seconds opened;
  std::optional<int> undeclared;
  View worker;
};
JFR_EVENT(Everything, "shop.Everything", text, flag, tiny, small, medium, large, (huge, "unsigned"), letter, single,
          precise, nothing, timeout, (timeout_seconds, "timeout"), (timeout_as_stored, "timeout"), absent, opened,
          undeclared, worker);

struct Method {
  std::string_view name;
};
JFR_STRUCT(Method, name);

struct Frame {
  Ref<Method> method;
  int lineNumber;
};
JFR_STRUCT(Frame, method, lineNumber);

struct Stack {
  Array<Frame> lazy;
  std::vector<Frame> eager;
};
JFR_STRUCT(Stack, (lazy, "frames"), (eager, "frames"));

struct Pair {
  std::string_view name;
  int count;
};
JFR_STRUCT(Pair, name, count);

struct Trace {
  Timestamp startTime;
  std::chrono::nanoseconds duration;
  Ticks start_ticks;
  Key stack_key;
  Ref<Stack> stackTrace;
  std::optional<Stack> stack;
  Pair pair;
  Ref<Pair> lazy_pair;
  Array<int> numbers;
  std::string_view state;
};
JFR_EVENT(Trace, "t.Trace", startTime, duration, (start_ticks, "startTime"), (stack_key, "stackTrace"), stackTrace,
          (stack, "stackTrace"), pair, (lazy_pair, "pair"), numbers, state);

struct Node {
  int id;
  Ref<Node> next;
};
JFR_STRUCT(Node, id, next);

struct Tree {
  std::vector<Tree> children;
};
JFR_STRUCT(Tree, children);

// A struct with one member, for a field called `x`.
template <class T>
struct X {
  T x;
};
template <class T>
void jfr_describe(Tag<X<T>> /*tag*/, auto& members) {
  members.add("x", &X<T>::x);
}

std::string with_x(const std::string& declaration, const Payload& value, const std::vector<Pool>& pools = {}) {
  ChunkBuilder builder;
  builder.type("t.Node", {"id int", "next t.Node pooled", "children t.Node pooled array"});
  return builder.event_type("t.E", {declaration}, {}, true).event("t.E", value).checkpoint(pools).build();
}

template <class T>
std::vector<T> values_of(const std::string& bytes) {
  std::vector<T> values;
  Recording recording = open_bytes(bytes);
  recording.on<X<T>>("t.E", [&](const X<T>& event) { values.push_back(event.x); });
  recording.run();
  return values;
}

template <class T>
std::string mismatch(const std::string& declaration) {
  return message_of<BindingError>([&] { values_of<T>(with_x(declaration, Payload().number(0))); });
}

TEST(Typed, ReadsEveryKindOfFieldThatHotSpotWrites) {
  Recording recording(sample_path());
  int calls = 0;
  recording.on<Everything>([&](const Everything& event) {
    ++calls;
    EXPECT_EQ(event.text, "Größe 注文 🔑 \"quoted\"\n");
    EXPECT_EQ(std::tuple(event.flag, event.tiny, event.small, event.medium), std::tuple(true, -1, -2, -3));
    EXPECT_EQ(std::tuple(event.large, event.huge), std::tuple(INT64_MIN + 1, UINT64_MAX));
    EXPECT_EQ(std::tuple(event.letter, event.single, event.precise), std::tuple(u'é', 0.1F, 1e-5));
    EXPECT_EQ(event.timeout, 90'061'001ms);
    EXPECT_DOUBLE_EQ(event.timeout_seconds.count(), 90'061.001);
    EXPECT_EQ(event.timeout_as_stored, 90'061'001);
    EXPECT_EQ(event.opened.time_since_epoch(), 1'700'000'040s);
    EXPECT_FALSE(event.nothing || event.absent || event.undeclared);
    EXPECT_EQ(event.worker.get<std::string>("javaName"), "main");
  });
  recording.run();
  EXPECT_EQ(calls, 1);
}

void expect_full(const Trace& trace, const ChunkInfo& chunk) {
  EXPECT_EQ(trace.startTime, chunk.start() + 1us);
  EXPECT_EQ(chunk.to_time(trace.start_ticks), trace.startTime);
  EXPECT_EQ(trace.duration, 250ns);
  EXPECT_EQ(trace.stack_key, Key{3});
  EXPECT_EQ(trace.stackTrace.key(), Key{3});
  EXPECT_EQ(trace.stackTrace->lazy[1].method->name, "äußere");
  std::vector<int> numbers;
  for (const Frame& frame : trace.stack->lazy) numbers.push_back(frame.lineNumber);
  for (const Frame& frame : trace.stack->eager) numbers.push_back(frame.lineNumber);
  for (const int number : trace.numbers) numbers.push_back(number);
  EXPECT_THAT(numbers, ElementsAre(10, 20, 10, 20, 5, 6));
  EXPECT_EQ(std::tuple(trace.pair.name, trace.lazy_pair->count, trace.state), std::tuple("café", 4, "Interpreted"));
}

void expect_bare(const Trace& trace, const ChunkInfo& chunk) {
  EXPECT_EQ(trace.startTime, chunk.start() - 500ns);
  EXPECT_FALSE(trace.stackTrace || trace.stack);
  EXPECT_TRUE(trace.lazy_pair);
  EXPECT_EQ(trace.stackTrace->lazy[0].method->name, "");
  EXPECT_TRUE(trace.numbers.empty() && trace.pair.name.empty() && trace.state.empty());
}

TEST(Typed, ReadsNestedLazyAndRawMembersAndLeavesNothingOfTheLastEvent) {
  Recording recording = open_bytes(traces().build());
  int calls = 0;
  recording.on<Trace>([&](const Trace& trace, Control& control) {
    (calls++ == 0 ? expect_full : expect_bare)(trace, control.chunk());
  });
  recording.run();
  EXPECT_EQ(calls, 2);
}

TEST(Typed, MatchesEachChunkByName) {
  const std::string bytes = with_x("x int", Payload().number(0xffff'ffff)) + with_x("y int", Payload().number(5)) +
                            with_x("x int unsigned", Payload().number(0xffff'ffff)) +
                            with_x("x long pooled", Payload().number(1), {{"long", {{1, Payload().number(8)}}}});
  EXPECT_THAT(values_of<std::optional<std::int64_t>>(bytes), ElementsAre(-1, std::nullopt, 0xffff'ffff, 8));
  EXPECT_THAT(message_of<BindingError>([&] { values_of<std::int64_t>(bytes); }),
              HasSubstr("chunk 2: t.E/x: t.E has no such field"));
}

TEST(Typed, KeepsOneChunksPooledTextOutOfTheNext) {
  const auto chunk = [](std::u16string_view text) {
    return with_x("x String", Payload().pooled(1), {{"String", {{1, Payload().utf16(text)}}}});
  };
  EXPECT_THAT(values_of<std::string>(chunk(u"ä") + chunk(u"ö") + chunk(u"a")), ElementsAre("ä", "ö", "a"));
}

TEST(Typed, ConvertsTextOfEveryLength) {
  std::string bytes;
  std::vector<std::string> expected;
  for (const std::size_t length : {0, 1, 63, 64, 127, 128, 129, 300}) {
    bytes += with_x("x String", Payload().utf16(std::u16string(length, u'a')));
    bytes += with_x("x String", Payload().utf16(std::u16string(length, u'a') + u"é"));
    expected.insert(expected.end(), {std::string(length, 'a'), std::string(length, 'a') + "é"});
  }
  EXPECT_EQ(values_of<std::string>(bytes), expected);
}

TEST(Typed, KnowsForeverAndNotAvailable) {
  const auto span = [](std::int64_t ticks) { return with_x("x long timespan=TICKS", Payload().number(ticks)); };
  const std::string bytes = span(INT64_MAX) + span(INT64_MIN) + span(-2'000'000) + span(3'000'000);
  EXPECT_THAT(values_of<std::chrono::milliseconds>(bytes),
              ElementsAre(std::chrono::milliseconds::max(), 0ms, -2ms, 3ms));
  EXPECT_EQ(values_of<std::optional<std::chrono::seconds>>(bytes).at(1), std::nullopt);
}

TEST(Typed, NamesTheFieldThatDoesNotFit) {
  EXPECT_THAT(mismatch<int>("x long"),
              HasSubstr("t.E/x: the field's type is long, but the member is an integer of 32"));
  EXPECT_THAT(mismatch<std::string>("x int"), HasSubstr("t.E/x: the field's type is int, but the member is a string"));
  EXPECT_THAT(mismatch<std::optional<bool>>("x int"), HasSubstr("t.E/x: "));
  EXPECT_THAT(mismatch<float>("x double"), HasSubstr("t.E/x: "));
  EXPECT_THAT(mismatch<int>("x int array"), HasSubstr("int[]"));
  EXPECT_THAT(mismatch<Timestamp>("x long timespan=TICKS"), HasSubstr("long (a timespan)"));
  EXPECT_THAT(mismatch<Ticks>("x long timespan=SECONDS"), HasSubstr("t.E/x: "));
  EXPECT_THAT(mismatch<Key>("x long"), HasSubstr("t.E/x: "));
  EXPECT_THAT(mismatch<std::vector<Pair>>("x t.Node array"), HasSubstr("t.E/x[]/name: t.Node has no such field"));
}

TEST(Typed, FollowsARingLazilyAndRefusesToCopyIt) {
  const auto node = [](int id, int next) { return Payload().number(id).number(next).number(1).number(next); };
  const std::string bytes =
      with_x("x t.Node pooled", Payload().number(1), {{"t.Node", {{1, node(10, 2)}, {2, node(20, 1)}}}});
  Recording recording = open_bytes(bytes);
  int id = 0;
  recording.on<X<Node>>("t.E", [&](const X<Node>& event) { id = event.x.next->next->next->id; });
  recording.run();
  EXPECT_EQ(id, 20);
  EXPECT_THAT(message_of<DamagedRecording>([&] { values_of<Tree>(bytes); }), HasSubstr("limit of 64"));
}

TEST(Typed, ReusesAContextsBindings) {
  const Context context(2);
  std::chrono::nanoseconds time{};
  for (int round = 0; round < 3; ++round) {
    Recording recording = open_bytes(steps(4, 1), {.context = context});
    recording.on<Step>([](const Step&) {});
    recording.run();
    EXPECT_EQ(context.compiled_bindings(), 2);
    EXPECT_GT(context.total_time(), time);
    time = context.total_time();
  }
}

}  // namespace
}  // namespace jfr::test
