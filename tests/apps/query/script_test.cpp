#include "tests/apps/query/querying.hpp"

namespace jfr::test {
namespace {

class Scripts : public Querying {
 protected:
  Outcome script(const std::string& text, const std::string& arguments = "") const {
    folder.write("s.jfrs", text);
    return run("jfr-tool script s.jfrs " + arguments);
  }

  std::string printed(const std::string& text, const std::string& arguments = "") const {
    const Outcome outcome = script(text, arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  }
};

TEST_F(Scripts, UseScalarsAndQueryResults) {
  EXPECT_EQ(printed(R"(open in.jfr
set slow = 10ms
let name = "web-1"
set n = events/shop.Request[thread/name="${name}" and duration>${slow}] | count()
set threads = Request | groupBy(thread) | top(9, by=key, asc=true)
set twice = ${n.count} * 2
echo ${slow} ${n} ${twice} ${threads.size} ${threads[1].key.javaName} ${threads.count}
show ${threads} | sum(count) --format csv
unset slow
echo "${slow:-gone} \${slow}"
)"),
            "10ms 20 40 4 batch-2 20\nsum,count\n80,4\ngone ${slow}\n");
}

TEST_F(Scripts, RunAQueryVariableOnFirstUseUntilItIsInvalidated) {
  EXPECT_EQ(printed("open in.jfr\nset v = Query\nvars --format csv\necho ${v.size}\nvars --format csv\ninvalidate "
                    "v\nvars --format csv"),
            "name,scope,kind,value\nv,in,\"query, not run\",Query\n80\nname,scope,kind,value\nv,in,\"query, cached, 80 "
            "rows\",Query\n"
            "name,scope,kind,value\nv,in,\"query, not run\",Query\n");
}

TEST_F(Scripts, KeepVariablesWithTheirRecording) {
  folder.write("other.jfr", chunk_at(0).build());
  EXPECT_EQ(printed(R"(open in.jfr --alias a
set mine = 1
set --global chunk_count = chunks | count()
open other.jfr
if !exists(mine)
  echo ${chunk_count}
endif
chunks | count() --format jsonl
use a
echo ${mine}
close
sessions --format csv
)"),
            "2\n{\"count\":1}\n1\nid,name,path,current\n2,other,other.jfr,*\n");
}

TEST_F(Scripts, ChooseBranches) {
  const std::string text = R"(set x = $1
if exists(y) && ${y} > 0
  echo ${y}
elif ${x} * 2 + 1 >= 7 || "$2" == "a \"b"
  if empty(x)
    echo empty
  else
    echo large
  endif
else
  echo small # of $@
endif
)";
  EXPECT_EQ(printed(text, "3"), "large\n");
  EXPECT_EQ(printed(text, "1 'a \"b'"), "large\n");
  EXPECT_EQ(printed(text, "1 c"), "small # of 1 c\n");
}

TEST_F(Scripts, StopAtTheFirstErrorAndNameItsLine) {
  const std::string text = "echo a\n\nopen $1\nif ${nope} > 1\necho b\nelse\necho c\nendif\necho d\n";
  Outcome outcome = script(text);
  EXPECT_EQ(outcome.out, "a\n");
  EXPECT_THAT(outcome.err, HasSubstr("s.jfrs, line 3: the script needs an argument $1"));
  EXPECT_EQ(outcome.status, 2);
  outcome = script(text, "--continue-on-error");
  EXPECT_EQ(outcome.out, "a\nd\n");
  EXPECT_THAT(outcome.err, HasSubstr("line 4: there is no variable nope"));
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(script("if 1\n").err, HasSubstr("line 1: this if has no endif"));
  EXPECT_THAT(script("script s.jfrs").err, HasSubstr("more than 16 deep"));
  EXPECT_THAT(script("opne in.jfr").err, HasSubstr("did you mean 'open'"));
}

TEST_F(Scripts, RunAsPeopleSaveAndStartThem) {
  folder.write("my file.jfr", folder.read("in.jfr"));
  const std::string body = "open $1  # the recording\r\n\r\nQuery | count() --format jsonl";
  EXPECT_EQ(printed("\xef\xbb\xbf" + body, "'my file.jfr'"), "{\"count\":80}\n");
  EXPECT_EQ(output_of("jfr-tool script - in.jfr <s.jfrs"), "{\"count\":80}\n");
  for (const char* start : {"#!/usr/bin/env -S jfr-tool script\n", "#!/usr/bin/env -S jfr-tool script -\n"}) {
    folder.write("s.jfrs", start + body);
    EXPECT_EQ(output_of("chmod +x s.jfrs; ./s.jfrs in.jfr"), "{\"count\":80}\n");
  }
  EXPECT_THAT(script(std::string("\xff\xfe"
                                 "e\0c\0",
                                 6))
                  .err,
              HasSubstr("UTF-16"));
}

TEST_F(Scripts, ReplayWhatWasRecorded) {
  folder.write("typed",
               "set t = \"a$1\"\nset q = Query | count()\nrecord start r.jfrs\nmistake\necho ${t} Outer$1 ${q}\nrecord "
               "stop\necho late\n");
  EXPECT_THAT(run("jfr-tool shell in.jfr <typed").out, HasSubstr("a$1 Outer$1 80\n"));
  EXPECT_EQ(output_of("./r.jfrs"), "a$1 Outer$1 80\n");
  EXPECT_EQ(output_of("stat -c %a r.jfrs"), "700\n");
}

TEST_F(Scripts, AreNotReplacedByRecording) {
  folder.write("keep.jfrs", "echo kept\n");
  EXPECT_THAT(run("echo record start keep.jfrs | jfr-tool shell").err, HasSubstr("keep.jfrs exists"));
  EXPECT_EQ(folder.read("keep.jfrs"), "echo kept\n");
}

TEST_F(Scripts, HaveNames) {
  for (const auto& [name, finding] :
       std::vector<std::pair<std::string, std::string>>{{"overview", "shop.Request"},
                                                        {"hot-methods", "java.util."},
                                                        {"allocation-by-class", "java.lang.String"},
                                                        {"gc-pauses", "System.gc()"},
                                                        {"lock-contention", "Sample.serve"},
                                                        {"slow-io", "No events found for 'Time by Peer'"}}) {
    EXPECT_THAT(output_of("jfr-tool script run " + name + " in.jfr"), HasSubstr(finding));
    folder.write("empty.jfr", chunk_at(0).build());
    EXPECT_EQ(run("echo script run " + name + " | jfr-tool shell empty.jfr").status, 0) << name;
  }
  EXPECT_EQ(run("mkdir -p config/jfr-tool/scripts; printf '\\xef\\xbb\\xbf# Mine\\necho $1' "
                ">config/jfr-tool/scripts/mine.jfrs; "
                "jfr-tool script run mine x")
                .out,
            "x\n");
  EXPECT_THAT(run("jfr-tool script list").out, testing::ContainsRegex("mine +Mine"));
}

TEST_F(Scripts, FindSlowFilesAndPeers) {
  ChunkBuilder chunk = chunk_at(0);
  chunk.event_type("jdk.FileWrite", {"path String", "bytesWritten long"})
      .event_type("jdk.FileRead", {"path String", "bytesRead long"});
  chunk.event_type("jdk.SocketRead", {"host String", "address String", "port int", "bytesRead long"})
      .event_type("jdk.SocketWrite", {"bytesWritten long"});
  chunk.event("jdk.FileRead", event_start(0, 1, 0, 2'000'000).text("/a").number(5));
  chunk.event("jdk.FileWrite", event_start(0, 1, 0, 3'000'000).text("/a").number(6));
  chunk.event("jdk.SocketRead", event_start(0, 1, 0, 7'000'000).text("db").text("192.0.2.1").number(80).number(6));
  folder.write("io.jfr", chunk.build());
  EXPECT_THAT(output_of("jfr-tool script run slow-io io.jfr"),
              testing::ContainsRegex("/a +5.00 ms.*192.0.2.1:80 +7.00 ms"));
}

}  // namespace
}  // namespace jfr::test
