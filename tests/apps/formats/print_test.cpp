#include "tests/apps/formats/formats_test.hpp"

namespace jfr::test {
namespace {

using Print = Formats;

TEST_F(Print, JsonIsTheJdksDocumentInItsOrder) {
  // JDK 25 dates every chunk by the first one's clock, so each is printed alone.
  output_of("jfr-tool disassemble -q --max-chunks 1 in.jfr");
  const std::string arguments =
      " print --json --stack-depth 3 --categories 'Shop,Java App*,Heap' in_1.jfr | jq -c "
      "'.recording.events[] | select(.type != \"shop.Everything\")'";
  const std::string ours = output_of("jfr-tool" + arguments);
  EXPECT_THAT(ours, HasSubstr("shop.Request"));
  EXPECT_TRUE(ours == output_of(jdk_program("jfr") + arguments));
}

TEST_F(Print, DocumentsWithoutEventsAreWhole) {
  EXPECT_EQ(output_of("jfr-tool print --json --events FileForce in.jfr | jq -c ."),
            "{\"recording\":{\"events\":[]}}\n");
  EXPECT_THAT(output_of("jfr-tool print --xml --events FileForce in.jfr"),
              testing::EndsWith("<events>\n  </events>\n</recording>\n"));
}

TEST_F(Print, TextHasTheJdksLayoutInOrderOfEndTime) {
  ChunkBuilder chunk = with_stack();
  chunk.event_type("t.E", {"text String"})
      .event("t.E", event_start(0, 1, 1, 2'500'000).text("two\nlines\x1b[2J"))
      .event("t.E", event_start(1'000'000).null());
  folder.write("a.jfr", chunk.build());
  EXPECT_THAT(output_of("jfr-tool print --stack-depth 1 a.jfr | sed -E 's/Id = [0-9]+/Id = N/'"), R"(t.E {
  startTime = 22:13:20.001 (2023-11-14)
  text = N/A
}

t.E {
  startTime = 22:13:20.000 (2023-11-14)
  duration = 2.50 ms
  text = "two
lines\u001b[2J"
  eventThread = "main" (javaThreadId = N)
  stackTrace = [
    a.B.inner(String, long[][]) line: 7
    ...
  ]
}

)");
  EXPECT_THAT(output_of("jfr-tool print --xml a.jfr"),
              HasSubstr(R"(<value name="text">two&#10;lines\u001b[2J</value>)"));
}

TEST_F(Print, LengthsOfTimeAreRounded) {
  ChunkBuilder chunk;
  chunk.event_type("t.E", {"t long timespan=NANOSECONDS"}, {}, true);
  for (const std::int64_t nanos :
       std::vector<std::int64_t>{0, 7, 5754, 999'600'000, -1'500'000'000, 61'000'000'000, 3'599'700'000'000,
                                 90'061'000'000'000, INT64_MAX, INT64_MIN}) {
    chunk.event("t.E", Payload().number(nanos));
  }
  folder.write("a.jfr", chunk.build());
  EXPECT_EQ(output_of("jfr-tool print a.jfr | sed -n 's/  t = //p' | paste -sd ,"),
            "0 s,0.000007 ms,0.00575 ms,1.00 s,-1.50 s,1 m 1 s,1 h 0 m,1 d 1 h,Forever,N/A\n");
}

TEST_F(Print, AConstantThatHoldsItselfIsCutShort) {
  ChunkBuilder chunk;
  chunk.type("t.Node", {"next t.Node pooled"}).event_type("t.E", {"node t.Node pooled"}, {}, true);
  chunk.checkpoint({{"t.Node", {{1, Payload().number(1)}}}}).event("t.E", Payload().number(1));
  folder.write("a.jfr", chunk.build());
  EXPECT_EQ(output_of("jfr-tool print a.jfr"), "t.E {\n  node = {\n    next = ...\n  }\n}\n\n");
  EXPECT_THAT(output_of("jfr-tool print --xml a.jfr"), HasSubstr(R"(<struct name="next" xsi:nil="true"/>)"));
  EXPECT_THAT(output_of("jfr-tool convert --format csv a.jfr"), testing::StartsWith("node.next\n"));
}

TEST_F(Print, MetadataIsTheJdks) {
  const std::string arguments = " metadata --events 'Request,CPULoad,GCHeap*' in.jfr";
  EXPECT_EQ(output_of("jfr-tool" + arguments), output_of(jdk_program("jfr") + arguments));
  EXPECT_EQ(output_of("jfr-tool metadata in.jfr | grep -c '^class Thread '"), "1\n");
}

}  // namespace
}  // namespace jfr::test
