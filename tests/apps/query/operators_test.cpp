// Grouping, ordering, times and templates, on recordings whose right answers can be seen at a glance.

#include "tests/apps/query/querying.hpp"

namespace jfr::test {
namespace {

class Operators : public Querying {
 protected:
  // Six reads on two threads in two chunks. The file has them out of the order of time.
  void SetUp() override {
    Querying::SetUp();
    std::string recording;
    for (const std::uint64_t second : {0, 1}) {
      ChunkBuilder chunk = chunk_at(second, 10 * second);
      chunk.event_type("t.Read", {"port int", "bytes long", "host String"}).event_type("t.Pause", {"name String"});
      const auto read = [&](std::uint64_t at, std::uint64_t thread, std::uint32_t port, std::uint64_t bytes,
                            const char* host) {
        chunk.event("t.Read", Payload()
                                  .number(second * 1'000'000'000 + at)
                                  .number(10)
                                  .number(10 * second + thread)
                                  .number(0)
                                  .number(port)
                                  .number(bytes)
                                  .text(host));
      };
      read(300, 1, 80, 1 + second, second == 0 ? "b" : "c");
      read(100, 1, 80, 10 + second, second == 0 ? "a" : "b");
      read(200, 2, second == 0 ? 443 : 0x80000000, 100 + second, "z");
      if (second == 0) chunk.event("t.Pause", Payload().number(195).number(10).number(1).number(0).text("young"));
      recording += chunk.build();
    }
    folder.write("a.jfr", recording);
  }

  std::string csv(const std::string& query, const std::string& inputs = "a.jfr") const {
    return output_of("jfr-tool query --format csv " + inputs + " " + shell_quoted(query));
  }
};

TEST_F(Operators, GroupsBySeveralKeysWithSeveralAggregates) {
  EXPECT_EQ(
      csv("Read | groupBy(thread/name as who, port, count() as n, sum(bytes) as total, p99(bytes), distinct(host))"),
      "who,port,n,total,p99(bytes),distinct(host)\none,80,4,24,11,3\ntwo,443,1,100,100,1\ntwo,,1,101,101,1\n");
  EXPECT_EQ(csv("Read | groupBy(thread/name, port, sortBy=key, asc=true) | filter(thread/name='two')"),
            "thread.name,port,count\ntwo,443,1\ntwo,,1\n");
  EXPECT_EQ(csv("Read | groupBy(host, sum(bytes)) | sortBy(sum(bytes), asc=true) | head(2)"),
            "host,sum(bytes)\nc,2\na,10\n");
  EXPECT_EQ(csv("Read | groupBy(count(), count(port), min(host), max(thread))"),
            "count,count(port),min(host),max(thread)\n6,5,a,two\n");
}

TEST_F(Operators, OneKeyKeepsItsColumns) {
  EXPECT_EQ(csv("Read | groupBy(thread/name)"), "key,count\none,4\ntwo,2\n");
  EXPECT_EQ(csv("Read | groupBy(thread/name, agg=sum, value=bytes)"), "key,sum\ntwo,201\none,24\n");
}

TEST_F(Operators, FirstAndLastGoByTimeUnlessRowsAreSorted) {
  EXPECT_EQ(csv("Read[port=80] | groupBy(first(bytes) as f, last(bytes) as l)"), "f,l\n10,2\n");
  EXPECT_EQ(csv("Read[port=80] | sortBy(bytes) | groupBy(first(bytes) as f, last(bytes) as l)"), "f,l\n11,1\n");
}

TEST_F(Operators, NotAvailableIsNullEverywhere) {
  EXPECT_EQ(csv("Read | stats(port) | select(count, min)"), "count,min\n5,80\n");
  const std::string last = " --include-events Read --fields port a.jfr | tail -1";
  EXPECT_THAT(output_of("jfr-tool convert" + last), HasSubstr(R"({"port":null})"));
  EXPECT_THAT(output_of("jfr-tool convert --shape jdk" + last), HasSubstr(R"({"port":-2147483648})"));
}

TEST_F(Operators, ChoosesAndOrdersRows) {
  EXPECT_EQ(csv("Read | head(2) | select(bytes)"), "bytes\n1\n10\n");
  EXPECT_EQ(csv("Read | tail(2) | select(bytes)"), "bytes\n11\n101\n");
  EXPECT_EQ(csv("Read | sortBy(host, bytes, asc=true) | select(bytes)"), "bytes\n10\n1\n11\n2\n100\n101\n");
  EXPECT_EQ(csv("Read | sortBy(bytes) | tail(2) | select(bytes)"), "bytes\n2\n1\n");
  EXPECT_EQ(csv("Read | distinct(thread) | select(bytes)"), "bytes\n1\n100\n");
  EXPECT_EQ(csv("Read | select(thread/name) | distinct()"), "thread.name\none\ntwo\n");
  EXPECT_EQ(csv("Read | select(host) | sortBy(bytes) | top(3)"), "host\nz\nz\nb\n");
}

TEST_F(Operators, SpellsOutTimes) {
  EXPECT_EQ(csv("Read | timerange(duration=duration, format='HH:mm:ss') | select(count, minTime, maxTime, "
                "durationNanos, duration)"),
            "count,minTime,maxTime,durationNanos,duration\n6,22:13:20,22:13:21,1000000210,1.00s\n");
  EXPECT_EQ(
      csv(R"(Read | head(1) | select(asDateTime(truncate(startTime, "week")) as w, asDateTime(startTime, "EEE d MMM yy 'at' h a") as t))"),
      "w,t\n2023-11-13T00:00:00,Tue 14 Nov 23 at 10 PM\n");
  EXPECT_EQ(
      csv("Read | head(1) | select(formatDuration(123) as a, formatDuration(4560) as b, formatDuration(8130s) as c)"),
      "a,b,c\n123ns,4.56us,2h 15m 30s\n");
  EXPECT_EQ(csv(R"(Read[after(startTime, "2023-11-14T22:13:21") and on(startTime, "2023-11-14")] | count())"),
            "count\n3\n");
  EXPECT_EQ(csv(R"(Read[before(startTime, "2023-11-14T23:13:21+01:00")] | count())"), "count\n3\n");
  EXPECT_THAT(refusal_of(R"(jfr-tool query a.jfr 'Read | select(truncate(startTime, "eon"))')"), HasSubstr("minute"));
}

TEST_F(Operators, FillsTemplatesOnlyInColumns) {
  const std::string query = R"(Read[host!="${x}"] | head(1) | select("${upper(host)}:${port + 1} \${a}" as t))";
  EXPECT_EQ(csv(query), "t\nB:81 ${a}\n");
  folder.write("s.jfrs", "open a.jfr\nset v = 7\nRead | head(1) | select(\"${host}${v}\" as t) --format csv\n");
  EXPECT_EQ(output_of("jfr-tool script s.jfrs"), "t\nb7\n");
}

TEST_F(Operators, JoinsOnAnyThreadOfTheSameRecording) {
  EXPECT_EQ(csv("Read | decorateByTime(Pause, fields=name) | filter(exists($decorator.name)) | count()"), "count\n0\n");
  EXPECT_EQ(
      csv("Read | decorateByTime(Pause, fields=name, thread=any) | filter(exists($decorator.name)) | select(bytes)"),
      "bytes\n100\n");
}

TEST_F(Operators, EventsKnowTheirRecording) {
  EXPECT_EQ(csv("(Read|Request) | groupBy(recording)", "a.jfr in.jfr"), "key,count\nin.jfr,80\na.jfr,6\n");
  EXPECT_THAT(csv("Pause", "a.jfr in.jfr"), testing::StartsWith("recording,startTime,"));
  EXPECT_EQ(output_of("mkdir r && cp a.jfr r/1.jfr && jfr-tool query --repository r 'Pause/recording' --format csv"),
            "value\nr\n");
}

TEST_F(Operators, NamesAreJavas) {
  EXPECT_THAT(csv("ObjectAllocationSample | groupBy(objectClass)", "in.jfr"), HasSubstr("\nint[],"));
  EXPECT_THAT(csv("ExecutionSample | groupBy(stackTrace/frames/0/method)", "in.jfr"),
              HasSubstr("Integer.getChars(int, int, byte[])"));
  for (const char* method : {"java.lang.Integer.getChars", "java.lang.Integer.getChars(int, int, byte[])"})
    EXPECT_EQ(csv("ExecutionSample[stackTrace/frames/0/method='" + std::string(method) + "'] | count()", "in.jfr"),
              "count\n2\n");

  ChunkBuilder chunk;
  chunk.event_type("com.oracle.jdk.Old", {})
      .checkpoint({{"java.lang.Thread", {{1, Payload().text("").number(0).text("").number(21)}}}});
  folder.write("b.jfr", chunk.event("com.oracle.jdk.Old", Payload().number(0).number(0).number(1).number(0)).build());
  EXPECT_EQ(csv("events | select(eventType, thread, thread/name as name)", "b.jfr"),
            "eventType,thread,name\njdk.Old,#21,#21\n");
  EXPECT_EQ(output_of("jfr-tool convert --split-by-type b.jfr old && ls old"), "jdk.Old.jsonl\n");
}

TEST_F(Operators, APolicyCoversEveryRoot) {
  for (const char* query : {"Read/host", "Read | groupBy(host)", "constants/java.lang.Thread",
                            "Read | decorateByTime(Read, fields=host)"}) {
    const std::string result = csv(query, "a.jfr --redact Read/host --redact cp/java.lang.Thread/javaName");
    EXPECT_THAT(result, testing::Not(testing::ContainsRegex("(^|,|\n)(z|two)(,|\n)"))) << query;
  }
}

TEST_F(Operators, CrossrefCountsTheEntriesThatEventsReach) {
  ChunkBuilder chunk;
  chunk.event_type("t.E", {"type java.lang.Class pooled"}, {}, true);
  chunk.checkpoint({{"jdk.types.Symbol", {{1, Payload().text("A")}, {2, Payload().text("B")}}},
                    {"java.lang.Class", {{1, Payload().number(1)}, {2, Payload().number(2)}}}});
  for (const int key : {1, 1, 0}) chunk.event("t.E", Payload().number(key));
  folder.write("b.jfr", chunk.build());
  EXPECT_EQ(rows("constants/Symbol | crossref()", "b.jfr"),
            R"({"type":"jdk.types.Symbol","total":2,"referenced":1,"unreferenced":1,"referencedPercent":50.0,)"
            R"("unreferencedPercent":50.0,"referencingEventTypes":[{"eventType":"t.E","events":2,"uniqueRefs":1,)"
            R"("directRefs":0}]})"
            "\n");
  EXPECT_THAT(refusal_of("jfr-tool query b.jfr 'events | crossref()'"), HasSubstr("must directly follow"));
}

TEST_F(Operators, TheShellRedirects) {
  folder.write("s.jfrs",
               "open a.jfr\nRead[bytes>100] | select(bytes) > out.csv\nPause | select(name) >> out.csv\necho 1 > 0\n");
  EXPECT_EQ(output_of("jfr-tool script s.jfrs"), "1 > 0\n");
  EXPECT_EQ(folder.read("out.csv"), "bytes\n101\nname\nyoung\n");
  EXPECT_THAT(refusal_of("echo 'Read/nonesuch > out.csv' | jfr-tool shell a.jfr"), HasSubstr("no field"));
  EXPECT_THAT(refusal_of("echo 'Read > a.jfr' | jfr-tool shell a.jfr"), HasSubstr("is a recording"));
  EXPECT_EQ(folder.read("out.csv"), "bytes\n101\nname\nyoung\n");
}

TEST_F(Operators, AStackNeedNotHaveFrames) {
  ChunkBuilder chunk;
  chunk.type("com.oracle.jfr.types.StackTrace", {"truncated boolean"})
      .event_type("t.E", {"s com.oracle.jfr.types.StackTrace"}, {}, true);
  folder.write("b.jfr", chunk.event("t.E", Payload().number(0)).build());
  EXPECT_EQ(csv("t.E", "b.jfr"), "s\n{truncated=false}\n");
}

TEST_F(Operators, ATableOfManyTypesGrowsInStepWithThem) {
  ChunkBuilder chunk;
  for (int type = 0; type < 2000; ++type) {
    const std::string name = "t.E" + std::to_string(type);
    const std::string field = "f" + std::to_string(type) + " int";
    chunk.event_type(name, {field}, {}, true).event(name, Payload().number(1));
  }
  folder.write("b.jfr", chunk.build());
  EXPECT_LT(output_of("jfr-tool query b.jfr events").size(), 2000 * 50);
}

}  // namespace
}  // namespace jfr::test
