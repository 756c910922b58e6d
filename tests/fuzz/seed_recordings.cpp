#include "tests/fuzz/seed_recordings.hpp"

#include "tests/libjfr/legacy/legacy_builder.hpp"
#include "tests/support/chunk_builder.hpp"

namespace jfr::fuzz {

std::string modern_recording() {
  using test::event_start;
  using test::Payload;
  test::ChunkBuilder chunk;
  chunk.type("t.Node", {"name String", "next t.Node pooled", "children t.Node pooled array"})
      .type("t.Pair", {"key String", "weights double array"})
      .event_type("jdk.InitialEnvironmentVariable", {"key String", "value String"}, {"Operating System"})
      .event_type("jdk.JVMInformation", {"jvmArguments String"})
      .event_type("jdk.SocketRead", {"host String", "port int", "timeout long timespan=MILLISECONDS"})
      .event_type("t.Mixed", {"node t.Node pooled", "pairs t.Pair array", "letter char", "flag boolean",
                              "at long timestamp=MILLISECONDS_SINCE_EPOCH", "size short unsigned"});
  chunk.event("jdk.InitialEnvironmentVariable", event_start(1, 1).text("DB_PASSWORD").text("made-up-4711"))
      .event("jdk.JVMInformation", event_start(2, 1).utf16(u"-Dtoken=made-up-0815 -Durl=https://u:pw@example.com/?a=b"))
      .event("jdk.SocketRead", event_start(3, 1, 1, 9).pooled(1).number(5432).number(30))
      .event("t.Mixed", event_start(4, 1, 1)
                            .number(1)
                            .number(1)
                            .latin1("caf\xe9 10.1.2.3")
                            .number(1)
                            .real(0.5)
                            .number('x')
                            .byte(1)
                            .number(1'700'000'000'000)
                            .number(7));
  chunk.checkpoint(
      {{"java.lang.Thread", {{1, test::thread_entry("main made-up-4711")}}},
       {"java.lang.String", {{1, Payload().text("db.example.com")}}},
       {"jdk.types.Symbol", {{1, Payload().text("a/B")}, {2, Payload().text("(I)V")}}},
       {"jdk.types.FrameType", {{0, Payload().text("Interpreted")}}},
       {"java.lang.Class", {{1, Payload().number(1)}}},
       {"jdk.types.Method", {{1, Payload().number(1).number(1).number(2).number(1).byte(0)}}},
       {"jdk.types.StackTrace", {{1, Payload().byte(0).number(1).number(1).number(7).number(3).number(0)}}},
       {"t.Node",
        {{1, Payload().pooled(1).number(2).number(1).number(2)}, {2, Payload().null().number(1).number(0)}}}});
  return chunk.build();
}

std::string legacy_recording() {
  using namespace test::old;
  const std::string events =
      producer("http://www.oracle.com/hotspot/jdk/",
               {list({field("bytesRead", int64, 1), field("path", text)}),
                list({field("thrownClass", uint64, 10), field("message", utf8), field("causes", structures, 0, 0)})},
               {event_type(4100, "java/file_read", 0), event_type(4101, "java/exception_throw", 1)});
  const std::string read = i64(-1) + utf16(u"/tmp/\u00e9");
  const auto constants = [](std::int64_t ticks, const std::string& name) {
    return checkpoint(ticks, pool(7, {i32(77) + utf(name)}) + pool(8, {i64(ticks) + i32(77)}) +
                                 pool(9, {i64(1) + list({i64(5) + i32(42), i64(5) + i32(1)})}) +
                                 pool(32, {i64(5) + i64(6) + i64(1) + i64(2)}) +
                                 pool(10, {i64(6) + i64(6) + i64(1) + number<std::int16_t>(1)}) +
                                 pool(33, {i64(1) + utf("a/" + name), i64(2) + utf("()V")}));
  };
  return chunk(events, event(4100, 100, 77, 1, read) + constants(200, "first") +
                           event(4101, 300, 77, 1, i64(6) + utf("password=made-up") + list({read})) +
                           record(2, i64(350) + i32(77) + i32(4096)) + constants(400, "second"));
}

}  // namespace jfr::fuzz
