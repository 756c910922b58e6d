#include "tests/apps/formats/formats_test.hpp"

namespace jfr::test {
namespace {

using Csv = Formats;

TEST_F(Csv, FlattensStructsAndKeepsTextAsText) {
  ChunkBuilder chunk = with_stack();
  chunk.type("t.Point", {"x int", "y int"})
      .event_type("t.E", {"text String", "at t.Point", "list long array", "type java.lang.Class pooled"});
  chunk.event("t.E",
              event_start(0, 1).text("=1+1").number(UINT32_MAX).number(2).number(2).number(5).number(6).number(1));
  chunk.event("t.E", event_start().text("a,\"b\"\nc").number(0).number(0).number(0).number(0));
  folder.write("a.jfr", chunk.build());
  output_of("jfr-tool convert --fields type,text,at,list,eventThread,startTime a.jfr a.csv");
  EXPECT_THAT(folder.read("a.csv"),
              testing::MatchesRegex(
                  "type,text,at.x,at.y,list,eventThread.osName,eventThread.osThreadId,eventThread.javaName,eventThread."
                  "javaThreadId,startTime\n"
                  "a.B,\"'=1\\+1\",-1,2,\"\\[5,6]\",os-thread,[0-9]+,main,[0-9]+,2023-11-14T22:13:20.000000000Z\n"
                  ",\"a,\"\"b\"\"\nc\",0,0,\\[],,,,,2023-11-14T22:13:20.000000000Z\n"));
}

TEST_F(Csv, HasTheColumnsOfEveryChunk) {
  ChunkBuilder first;
  first.event_type("t.E", {"a int", "b String"}, {}, true).event("t.E", Payload().number(1).text("x,y"));
  ChunkBuilder second(50);
  second.event_type("t.E", {"c int", "b String"}, {}, true).event("t.E", Payload().number(2).text("\"z\","));
  folder.write("a.jfr", first.build() + second.build() + ChunkBuilder().event_type("t.E", {"unused int"}).build());
  EXPECT_EQ(output_of("cat a.jfr | jfr-tool convert --format csv -"), "a,b,c\n1,\"x,y\",\n,\"\"\"z\"\",\",2\n");
}

TEST_F(Csv, RefusesSeveralTypesBeforeWritingAnything) {
  const Outcome outcome = folder.shell("jfr-tool convert --format csv in.jfr");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, HasSubstr("--split-by-type"));
}

TEST_F(Csv, ATypeWithoutEventsHasItsHeader) {
  EXPECT_EQ(output_of("jfr-tool convert --format csv --include-events FileForce --fields path in.jfr"), "path\n");
}

TEST_F(Csv, SplitFilesHoldTheSameLines) {
  output_of(
      "jfr-tool convert --split-by-type in.jfr lines && jfr-tool convert --split-by-type --format csv in.jfr tables");
  EXPECT_EQ(output_of("cat lines/*.jsonl | sort | md5sum"), output_of("jfr-tool convert in.jfr | sort | md5sum"));
  EXPECT_EQ(folder.read("tables/shop.Query.csv"),
            output_of("jfr-tool convert --format csv --include-events Query in.jfr"));
}

TEST_F(Csv, SplitsIntoAFolderThatExistsAndForABatch) {
  const std::string split = "jfr-tool convert --split-by-type --include-events Query ";
  output_of("mkdir made && " + split + "in.jfr made/ && " + split + "in.jfr --output-dir all --compress zst");
  EXPECT_EQ(output_of("zstd -dc all/in/shop.Query.jsonl.zst"), folder.read("made/shop.Query.jsonl"));
}

TEST_F(Csv, ATypesNameCannotChooseItsFile) {
  ChunkBuilder chunk;
  for (const char* name : {"../../up", "t.A", "t.a"}) chunk.event_type(name, {}).event(name, event_start());
  folder.write("a.jfr", chunk.build());
  EXPECT_EQ(output_of("jfr-tool convert --split-by-type a.jfr out && LC_ALL=C ls -A out"),
            "_._.._up.jsonl\nt.A.jsonl\nt.a-2.jsonl\n");
}

TEST_F(Csv, OptionsOfAnotherFormatAreRefused) {
  EXPECT_THAT(error_of("jfr-tool convert --profile alloc in.jfr"), HasSubstr("--format collapsed"));
  EXPECT_THAT(error_of("jfr-tool convert --fields a in.jfr a.html"), HasSubstr("not for html"));
  EXPECT_THAT(error_of("jfr-tool convert --split-by-type in.jfr"), HasSubstr("needs a folder"));
}

}  // namespace
}  // namespace jfr::test
