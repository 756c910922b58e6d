#include "tests/apps/query/querying.hpp"

namespace jfr::test {
namespace {

constexpr std::int64_t second = 1'000'000'000;

TEST_F(Querying, PointsAtAMistakeAndPrintsNoRow) {
  EXPECT_THAT(refusal_of("jfr-tool query in.jfr 'Request | select(url, stauts)'"),
              HasSubstr("did you mean 'status'?\n  Request | select(url, stauts)\n                        ^~~~~~\n"));
  for (const auto& [query, message] : std::vector<std::pair<std::string, std::string>>{
           {"events/shop.Reqest", "did you mean 'shop.Request'?"},
           {"Request | groupBy(stackTrace/frames[1]/lineNumber)", "an index follows a slash"},
           {"Request | groupBy(status, value=bytes)", "as in agg=sum"},
           {"(Query|Reqest)", "did you mean 'shop.Request'?"},
           {"Request[eventThread/javaNme='x']", "did you mean 'javaName'"},
           {"Request | grupBy(url)", "did you mean 'groupBy'?"},
           {"Request | groupBy(url) | top(3, by=cuont)", "did you mean 'count'?"},
           {"Request | groupBy(thread) | select(key/nmae)", "did you mean 'name'?"},
           {"Request | groupBy(url, vaule=bytes)", "did you mean 'value'?"},
           {"Request | sum(url)", "not a number"},
           {"Request | sum()", "name a field"},
           {"Request | top(3)", "what to sort by"},
           {"Request[duration>4KiB]", "a length of time"},
           {"Request[url~'(']", "regular expression"},
           {"Request[contians(url, 'x')]", "did you mean 'contains'?"},
           {"Query | decorateByTime(Request, fields=ulr)", "did you mean 'url'?"},
           {"Query | decorateByTime(Request, fields=url) | select($decorator.status)", "no field $decorator.status"},
           {"Query | decorateByTime(CPULoad, fields=jvmUser)", "no field thread"},
           {"chunks/2", "no chunk 2"},
           {"chunks[sise>1]", "did you mean 'size'?"},
           {"cp/Thred", "java.lang.Thread"}}) {
    EXPECT_THAT(refusal_of("jfr-tool query in.jfr " + shell_quoted(query)), HasSubstr(message)) << query;
  }
}

TEST_F(Querying, TreatsMissingValuesAsFalse) {
  for (const char* test : {"nothing='x'", "nothing!='x'", "nothing~'.*'", "absent<1s", "unknown!=0", "exists(nothing)",
                           "text=null", "all:nothing='x'"}) {
    EXPECT_EQ(rows(std::string("Everything[") + test + "] | count()"), "{\"count\":0}\n") << test;
  }
  for (const char* test :
       {"nothing=null", "not nothing='x'", "empty(nothing)", "text!=null", "flag", "single=0.1", "0>tiny", "letter='é'",
        "unsigned=18446744073709551615", "type='java.util.ArrayList'", "worker='main'", "timeout=25h1m1s1ms",
        "opened='2023-11-14 22:14:00'", "text~'Gr.*'", "len(text)=20"}) {
    EXPECT_EQ(rows(std::string("Everything[") + test + "] | count()"), "{\"count\":1}\n") << test;
  }
}

TEST_F(Querying, FindsNamesThatOnlyALaterChunkHas) {
  folder.write("two.jfr", chunk_at(0).event_type("t.A", {"x int"}).event("t.A", event_start().number(1)).build() +
                              chunk_at(1, 7)
                                  .event_type("t.A", {"y String", "x int"})
                                  .event("t.A", event_start().text("=b").number(2))
                                  .build());
  EXPECT_EQ(rows("A | select(x, y)", "two.jfr"), "{\"x\":1,\"y\":null}\n{\"x\":2,\"y\":\"=b\"}\n");
  EXPECT_EQ(output_of("cat two.jfr | jfr-tool query - A --format csv | cut -d, -f5-"), "x,y\n1,\n2,\"'=b\"\n");
  EXPECT_EQ(output_of("jfr-tool query two.jfr 'A[x>5] | select(x)' --format csv"), "x\n");
}

TEST_F(Querying, JoinsTheEarliestOverlapOnTheSameThreadAcrossChunks) {
  const auto with_types = [](ChunkBuilder chunk) {
    return std::move(chunk.event_type("t.Row", {"n int"}).event_type("t.Span", {"n int"}));
  };
  ChunkBuilder first = with_types(chunk_at(0));
  ChunkBuilder later = with_types(chunk_at(1, 7));
  first.event("t.Span", event_start(200, 1, 0, 100).number(1))
      .event("t.Span", event_start(2 * second + 50, 2, 0, 10).number(2));
  later.event("t.Span", event_start(100, 8, 0, second).number(3));
  first.event("t.Row", event_start(250, 1).number(1)).event("t.Row", event_start(250, 2).number(2));
  first.event("t.Row", event_start(0, 1, 0, 100).number(3)).event("t.Row", event_start(400, 1).number(4));
  later.event("t.Row", event_start(2 * second, 9, 0, 51).number(5)).event("t.Row", event_start(250).number(6));
  folder.write("j.jfr", first.build() + later.build());
  const auto joined = [&](const std::string& query) {
    return output_of("jfr-tool query j.jfr --format json '" + query + "' | jq -c 'map(.[\"$decorator.n\"])'");
  };
  EXPECT_EQ(joined("Row | decorateByTime(Span, fields=n)"), "[3,null,null,3,2,null]\n");
  EXPECT_EQ(joined("Row | top(2, by=n) | decorateByTime(Span, fields=n)"), "[null,2]\n");
  EXPECT_EQ(
      joined("Row | decorateByTime(Span[n<3], fields=n, threadPath=thread/javaThreadId) | top(2, by=n, asc=true)"),
      "[1,null]\n");
  EXPECT_EQ(joined("Row | decorateByKey(Span, key=thread, decoratorKey=thread, fields=n)"), "[3,2,3,3,2,null]\n");
}

TEST_F(Querying, DoesNotTakeThreadsOfTwoRecordingsForOne) {
  for (const int n : {1, 2}) {
    folder.write(std::to_string(n) + ".jfr",
                 chunk_at(0).event_type("t.A", {"n int"}).event("t.A", event_start(n, 1, 0, 100).number(n)).build());
  }
  for (const std::string before :
       {"A", "A | top(2, by=n, asc=true)", "A | top(2, by=n, asc=true) | select(startTime, thread)"}) {
    EXPECT_EQ(rows(before + " | decorateByTime(A, fields=n) | select($decorator.n as n)", "1.jfr 2.jfr"),
              "{\"n\":1}\n{\"n\":2}\n")
        << before;
  }
}

TEST_F(Querying, GivesTheSameBytesOnAnyNumberOfThreads) {
  ChunkBuilder chunk = chunk_at(0);
  chunk.event_type("t.A", {"k int", "x double"});
  for (int index = 0; index < 150'000; ++index) {
    chunk.event("t.A", event_start(index, 1).number(index % 7).real(1.0 / (index + 3)));
    if (index % 10'000 == 0) chunk.checkpoint({});
  }
  folder.write("big.jfr", chunk.build());
  for (const char* query :
       {"A | sketch(x)", "A | groupBy(k, agg=sum, value=x)", "A | top(5, by=k)", "A[x<0.00001]/k"}) {
    EXPECT_TRUE(rows(query, "big.jfr --jobs 1") == rows(query, "big.jfr --jobs 4")) << query;
  }
  EXPECT_EQ(rows("A | top(2, by=k) | select(round(1 / x) as n)", "big.jfr"), "{\"n\":9}\n{\"n\":16}\n");
}

TEST_F(Querying, StopsReadingAtTheLimit) {
  folder.write("cut.jfr", folder.read("in.jfr").substr(0, folder.read("in.jfr").size() - 100));
  EXPECT_EQ(output_of("jfr-tool query cut.jfr Request/status --limit 2 --format csv"), "value\n200\n200\n");
  EXPECT_EQ(run("jfr-tool query cut.jfr Request/status").status, 2);
}

TEST_F(Querying, TakesSeveralRecordingsAsOneAndReportsABadOne) {
  output_of("jfr-tool scrub -q in.jfr copy.jfr");
  EXPECT_EQ(rows("Request | count()", "in.jfr - <copy.jfr"), "{\"count\":160}\n");
  folder.write("bad.jfr", "no recording");
  const Outcome outcome = run("jfr-tool query in.jfr bad.jfr copy.jfr 'Request | count()' --format jsonl");
  EXPECT_EQ(outcome.out, "{\"count\":160}\n");
  EXPECT_THAT(outcome.err, HasSubstr("bad.jfr"));
  EXPECT_EQ(outcome.status, 2);
}

TEST_F(Querying, DescribesTypesChunksAndConstants) {
  EXPECT_EQ(rows("metadata/shop.Request/fields.bytes/type"), "{\"value\":\"long\"}\n");
  EXPECT_EQ(rows("metadata/jdk.types.StackTrace/fields/name"), "{\"value\":\"truncated\"}\n{\"value\":\"frames\"}\n");
  EXPECT_EQ(rows("metadata[starts_with(name, 'shop.')] | count()"), "{\"count\":3}\n");
  EXPECT_EQ(rows("chunks | sum(size)"), "{\"sum\":" + std::to_string(folder.read("in.jfr").size()) + ",\"count\":2}\n");
  EXPECT_EQ(rows("chunks/1/offset"), rows("chunks/0/size"));

  ChunkBuilder chunk = chunk_at(0);
  chunk.checkpoint({{"jdk.types.Symbol", {{5, Payload().text("shadowed")}, {5, Payload().text("shown")}}}});
  folder.write("pools.jfr", chunk.build());
  EXPECT_EQ(rows("cp", "pools.jfr"),
            "{\"name\":\"java.lang.Thread\",\"count\":2}\n{\"name\":\"jdk.types.Symbol\",\"count\":1}\n");
  EXPECT_EQ(rows("cp/jdk.types.Symbol[string~'sh.*']", "pools.jfr"), "{\"id\":5,\"string\":\"shown\"}\n");
  EXPECT_EQ(rows("cp/Thread[id=2]/name", "pools.jfr"), "{\"value\":\"two\"}\n");
}

TEST_F(Querying, KeepsARecordingsTextFromActingOnTheTerminal) {
  folder.write("t.jfr",
               chunk_at(0).event_type("t.A", {"s String"}).event("t.A", event_start().text("a\x1b[2J\nb")).build());
  EXPECT_THAT(output_of("jfr-tool query t.jfr A/s"), HasSubstr(R"(a\u001b[2J\nb)"));
  EXPECT_EQ(output_of("printf 'set v = A/s\\necho ${v}' | jfr-tool shell t.jfr"), "a\\u001b[2J\\nb\n");
}

TEST_F(Querying, APercentSignWithoutAnOperandMakesAFraction) {
  EXPECT_EQ(rows("chunks/0[95%=0.95 and 7%4=3 and 7% 4=3] | select(12.5%)", "in.jfr"), "{\"12.5%\":0.125}\n");
}

}  // namespace
}  // namespace jfr::test
