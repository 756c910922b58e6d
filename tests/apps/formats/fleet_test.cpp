// Several recordings in one output. tests/readers judges what is inside Parquet files.

#include "tests/apps/formats/formats_test.hpp"

namespace jfr::test {
namespace {

class Fleet : public Formats {
 protected:
  void SetUp() override {
    Formats::SetUp();
    folder.write("a.jfr", ChunkBuilder()
                              .event_type("t.E", {"x int", "y long"}, {}, true)
                              .event("t.E", Payload().number(1).number(2))
                              .build());
    folder.write("b.jfr", ChunkBuilder()
                              .event_type("t.E", {"z boolean", "x String"}, {}, true)
                              .event("t.E", Payload().number(1).text("k"))
                              .build());
    // Its records are sound, and only a reading of the event's fields fails.
    folder.write("bad.jfr", ChunkBuilder()
                                .event_type("t.E", {"x int", "s String"}, {}, true)
                                .event("t.E", Payload().number(1).number(9))
                                .build());
  }

  static constexpr const char* parquet = "jfr-tool convert --format parquet ";
  std::string to_parquet(const std::string& arguments) const { return output_of(parquet + arguments); }
  std::string files_in(const std::string& name) const {
    return output_of("cd " + name + " && find . -type f | LC_ALL=C sort");
  }
};

TEST_F(Fleet, TextRowsSayWhichRecordingTheyAreFrom) {
  EXPECT_EQ(output_of("jfr-tool convert a.jfr b.jfr -o -"),
            R"({"recording":"a.jfr","type":"t.E","values":{"x":1,"y":2}})"
            "\n"
            R"({"recording":"b.jfr","type":"t.E","values":{"z":true,"x":"k"}})"
            "\n");
  EXPECT_EQ(output_of("jfr-tool convert a.jfr b.jfr -o all.csv && cat all.csv"),
            "recording,x,y,z\na.jfr,1,2,\nb.jfr,k,,true\n");
  EXPECT_EQ(output_of("jfr-tool convert --format csv --split-by-type a.jfr b.jfr -o t && cat t/t.E.csv"),
            folder.read("all.csv"));
}

TEST_F(Fleet, FieldsArePaths) {
  const std::string convert =
      "jfr-tool convert --include-events Request --fields "
      "status,thread/name,stackTrace/frames/0/lineNumber,stackTrace.truncated in.jfr ";
  EXPECT_EQ(output_of(convert + "--format csv | head -2"),
            "status,thread.name,stackTrace.frames.0.lineNumber,stackTrace.truncated\n200,batch-1,68,false\n");
  EXPECT_EQ(
      output_of(convert + "| head -1 | jq -c .values"),
      R"({"status":200,"thread":{"name":"batch-1"},"stackTrace":{"frames":{"0":{"lineNumber":68}},"truncated":false}})"
      "\n");
}

TEST_F(Fleet, ADataSetHasAFolderForEachTable) {
  to_parquet("a.jfr b.jfr -o data");
  EXPECT_EQ(files_in("data"),
            "./recordings/part-00000.parquet\n./stacks/part-00000.parquet\n./t.E/part-00000.parquet\n");
}

TEST_F(Fleet, ADataSetIsTheSameForAnyNumberOfThreads) {
  to_parquet("in.jfr a.jfr -j1 -o one");
  to_parquet("in.jfr a.jfr -j4 -o four");
  output_of("diff -r one four");
}

TEST_F(Fleet, ADataSetReplacesOnlyAnEarlierOne) {
  to_parquet("in.jfr -o data");
  to_parquet("a.jfr -o data/");
  EXPECT_EQ(output_of("LC_ALL=C ls -A data"), "recordings\nstacks\nt.E\n");
  output_of("touch data/t.E/notes.txt");
  EXPECT_THAT(error_of(parquet + std::string("in.jfr -o data")), HasSubstr("no part of an earlier data set"));
  EXPECT_THAT(files_in("data"), HasSubstr("notes.txt"));
}

TEST_F(Fleet, OneOutputAppearsWholeOrNotAtAll) {
  const std::string before = output_of("ls -A");
  for (const char* format : {"parquet", "csv", "jsonl"}) {
    const std::string message = error_of("jfr-tool convert a.jfr bad.jfr b.jfr -o out --format " + std::string(format));
    EXPECT_THAT(message, testing::AllOf(HasSubstr("bad.jfr"), HasSubstr("--skip-damaged")));
    EXPECT_EQ(output_of("ls -A"), before);
  }
}

TEST_F(Fleet, ASkippedRecordingLeavesNoRow) {
  folder.write("half.jfr", folder.read("a.jfr") + folder.read("bad.jfr"));
  EXPECT_THAT(error_of("cat b.jfr | jfr-tool convert --skip-damaged - half.jfr a.jfr -o out.jsonl"),
              HasSubstr("1 of 3"));
  EXPECT_EQ(output_of("jq -c .values.x out.jsonl"), "\"k\"\n1\n");
}

TEST_F(Fleet, SeparateRunsCanShareASchema) {
  output_of("for r in a b; do jfr-tool convert --format csv --print-schema $r.jfr; done >schema");
  EXPECT_EQ(output_of("jfr-tool convert --format csv --schema schema b.jfr"), "x,y,z\nk,,true\n");
  EXPECT_THAT(error_of(parquet + std::string("--schema schema in.jfr -o data")), HasSubstr("does not fit"));
  EXPECT_THAT(error_of(parquet + std::string("--schema a.jfr a.jfr -o data")), HasSubstr("a.jfr"));
}

TEST_F(Fleet, NoTableOfAnEarlierRunStaysAmongNewOnes) {
  output_of("jfr-tool convert --split-by-type in.jfr t && jfr-tool convert --split-by-type in.jfr t");
  const std::string before = output_of("cat t/* | md5sum");
  EXPECT_THAT(error_of("jfr-tool convert --split-by-type --stack-depth 1 --exclude-events Query in.jfr t"),
              HasSubstr("shop.Query.jsonl"));
  EXPECT_EQ(output_of("cat t/* | md5sum"), before);
}

}  // namespace
}  // namespace jfr::test
