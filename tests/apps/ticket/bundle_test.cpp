#include "tests/apps/redaction/recordings.hpp"

namespace jfr::test {
namespace {

class Bundling : public testing::Test {
 protected:
  Bundling() {
    ChunkBuilder chunk = service_chunk();
    add_variable(chunk, "DB_PASSWORD", secret);
    add_variable(chunk, "USER", "annlee42");
    add_message(chunk, "tried Fig-Stoat-33z");
    scratch_.write("in/app.jfr", chunk.build());
    scratch_.write("in/logs/app.log", "annlee42 tried " + secret + "\r\napi_key=Fig-Stoat-33z\r\n");
  }

  std::string succeeds(const std::string& command) const {
    const Outcome outcome = scratch_.shell("set -e; " + command);
    EXPECT_EQ(outcome.status, 0) << command << '\n' << outcome.out << outcome.err;
    return outcome.out;
  }

  // The message of a run that must leave nothing behind, in either form.
  std::string refusal(const std::string& arguments) const {
    const std::string before = succeeds("ls -A");
    EXPECT_EQ(scratch_.shell("jfr-tool bundle --output-dir out " + arguments).status, 2);
    const Outcome outcome = scratch_.shell("jfr-tool bundle -o t.zip " + arguments);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(succeeds("ls -A"), before);
    return outcome.err;
  }

  std::string files_in(const std::string& folder) const {
    return succeeds("cd " + folder + "; find . -type f -printf '%P\\n' | LC_ALL=C sort | paste -sd ' '");
  }

  Scratch scratch_;
};

TEST_F(Bundling, WhatOneFileNamesGoesFromAll) {
  succeeds("jfr-tool bundle in -o t.zip; mkdir x; cd x; jar xf ../t.zip; sha256sum --check SHA256SUMS");
  EXPECT_EQ(files_in("x"), "SHA256SUMS app.jfr logs/app.log summary.txt\n");
  EXPECT_EQ(scratch_.read("x/logs/app.log"), "annlee42 tried [REDACTED]\r\napi_key=[REDACTED]\r\n");
  EXPECT_THAT(scratch_.read("x/app.jfr"), Not(testing::AnyOf(HasSubstr(secret), HasSubstr("Fig-Stoat"))));
  EXPECT_THAT(succeeds("jfr print x/app.jfr"), HasSubstr("tried [REDACTED]"));
  EXPECT_THAT(scratch_.read("x/summary.txt"), testing::ContainsRegex("app.Message +1 "));
  succeeds("jfr-tool audit t.zip x; jfr-tool bundle in --output-dir out; diff -r x out");
  succeeds("jfr-tool bundle in -o one.zip --jobs 1; cmp one.zip t.zip; python3 -m zipfile --test t.zip");
}

TEST_F(Bundling, NamesAreRedactedWithTheSamePseudonyms) {
  scratch_.write("in/annlee42/" + secret + ".log", "a\n");
  scratch_.write("in/annlee42/Fig-Stoat-33z.log", "b\n");
  scratch_.write("in/summary.txt", "mine\n");
  const Outcome outcome =
      scratch_.shell("jfr-tool bundle --policy strict in --output-dir out && jfr-tool audit --policy strict out");
  ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.err, Not(HasSubstr(secret)));
  const std::string user = scratch_.read("out/logs/app.log").substr(0, 25);
  EXPECT_EQ(files_in("out"), "2~summary.txt SHA256SUMS app.jfr logs/app.log summary.txt " + user +
                                 "/2~[REDACTED].log " + user + "/[REDACTED].log\n");
  EXPECT_THAT(scratch_.read("out/app.jfr"), HasSubstr(user));
  EXPECT_EQ(scratch_.shell("grep -r -e annlee42 -e Otter -e Stoat out").status, 1);
}

TEST_F(Bundling, CompressedAndArchivedFilesAreUnpacked) {
  succeeds(
      "cd in; for tool in gzip zstd lz4; do $tool <logs/app.log >$tool.log.${tool/gzip/gz}; done; "
      "zip -qr more.zip logs app.jfr; zstd -q --rm app.jfr; rm -r logs; cd ..; "
      "jfr-tool bundle in --output-dir out; jfr-tool audit out");
  EXPECT_EQ(files_in("out"), "SHA256SUMS app.jfr gzip.log lz4.log more.jfr more/logs/app.log summary.txt zstd.log\n");
  EXPECT_EQ(succeeds("cat out/*.log out/more/logs/* | grep -c 'tried .REDACTED'"), "4\n");
  succeeds(
      "jfr-tool bundle in --output-dir packed --compress zst; jfr-tool audit packed; zstd -dc packed/lz4.log.zst | cmp "
      "- out/lz4.log");
  succeeds("head -c 30 in/gzip.log.gz >in/cut.log.gz");
  succeeds("rm -r out");
  EXPECT_THAT(refusal("in"), HasSubstr("in/cut.log.gz: the gzip data is cut short"));
}

TEST_F(Bundling, AFileThatCannotBeInspectedMeansNoBundle) {
  scratch_.write("in/heap.hprof", std::string("JAVA PROFILE 1.0.2\0\0\0\0\10", 23));
  succeeds("tar cf in/logs.tar in/logs");
  EXPECT_THAT(refusal("in"), testing::AllOf(HasSubstr("in/heap.hprof: "), HasSubstr("in/logs.tar: ")));
  succeeds("jfr-tool bundle in --exclude '*.hprof,*.tar' -o fine.zip; rm in/heap.hprof in/logs.tar");
  succeeds("head -c 200 in/app.jfr >in/cut.jfr");
  EXPECT_THAT(refusal("in"), HasSubstr("in/cut.jfr"));
}

TEST_F(Bundling, ASealCoversRecordingsAndTheirNamesButNoText) {
  EXPECT_THAT(refusal("--policy sealed in"), HasSubstr("in/logs/app.log: it is text"));
  succeeds(
      "jfr-tool bundle --policy sealed --only-recordings in --output-dir out --map m; jfr-tool audit --policy sealed "
      "out");
  EXPECT_THAT(files_in("out"), testing::MatchesRegex("SHA256SUMS summary.txt text-[0-9a-f]{20}.jfr\n"));
  EXPECT_THAT(scratch_.read("out/summary.txt"), Not(HasSubstr("app")));
  EXPECT_THAT(succeeds("jfr-tool reveal --map m out/SHA256SUMS"), HasSubstr("  app.jfr\n"));
  EXPECT_EQ(scratch_.shell("echo walnut >>out/summary.txt; jfr-tool audit --policy sealed out").status, 1);
  EXPECT_EQ(scratch_.shell("jfr-tool bundle in/logs -o t.zip; jfr-tool audit --policy sealed t.zip").status, 1);
}

TEST_F(Bundling, TheKeyAndTheMapStayBehind) {
  const std::string key = "seven quiet herons fly north";
  scratch_.write("in/key", key + "\n");
  scratch_.write("in/history.txt", "echo " + key + " >key\n");
  scratch_.write("in/values", "walnut\n");
  const std::string bundle = "jfr-tool bundle --policy strict --key-file in/key --secrets-from in/values in ";
  succeeds(bundle + "--map in/first.map -o in/t.zip; " + bundle + "-o in/t.zip; mkdir x; cd x; jar xf ../in/t.zip");
  EXPECT_EQ(files_in("x"), "SHA256SUMS app.jfr history.txt logs/app.log summary.txt\n");
  EXPECT_EQ(scratch_.read("x/history.txt"), "echo [REDACTED] >key\n");
  for (const char* flag : {"--map", "--report"})
    EXPECT_THAT(scratch_.shell(bundle + "--output-dir out " + flag + " out/a").err, HasSubstr("would go out with"));
}

TEST_F(Bundling, NothingIsOverwrittenByAccident) {
  succeeds("zip -qj in/old.zip in/logs/app.log; cp in/old.zip copy");
  for (const char* output : {"-o in/old.zip", "-o in/app.jfr", "--output-dir in/logs", "", "-o a.zip --output-dir b"})
    EXPECT_EQ(scratch_.shell(std::string("jfr-tool bundle in ") + output).status, 2) << output;
  succeeds("cmp in/old.zip copy; chmod 600 in/logs/app.log; jfr-tool bundle in -o t.zip");
  EXPECT_EQ(succeeds("stat -c %a t.zip"), "600\n");
}

TEST_F(Bundling, AnAuditVouchesOnlyForWhatItHasRead) {
  succeeds("jfr-tool bundle in --output-dir out; jfr-tool bundle in/logs -o logs.zip; jfr-tool audit logs.zip");
  const auto status_after = [&](const std::string& change) {
    const Outcome folder =
        scratch_.shell("rm -rf c c.zip; cp -r out c; cd c; " + change + "; zip -qry ../c.zip .; jfr-tool audit .");
    EXPECT_EQ(scratch_.shell("jfr-tool audit c.zip").status, folder.status) << change;
    return folder.status;
  };
  EXPECT_EQ(status_after("true"), 0);
  for (const char* change :
       {"echo password=Plum-Otter-91x >>logs/app.log", "echo harmless >notes.txt", "rm SHA256SUMS",
        "head -c 2000 /bin/sh >logs/app.log", "ln -s app.jfr link", "echo password=abc >>SHA256SUMS",
        "mv logs/app.log password=Elm-52q; sed -i s,logs/app.log,password=Elm-52q, SHA256SUMS"})
    EXPECT_EQ(status_after(change), 1) << change;
  EXPECT_EQ(scratch_.shell("echo more | zip -qz logs.zip; jfr-tool audit logs.zip").status, 1);
}

TEST_F(Bundling, ScrubPointsHereWhenGivenText) {
  for (const char* arguments : {"in/logs/app.log", "in/app.jfr in/logs/app.log --output-dir a", "in --output-dir b"})
    EXPECT_THAT(scratch_.shell(std::string("jfr-tool scrub ") + arguments).err,
                HasSubstr("app.log is text; 'jfr-tool bundle'"));
}

TEST_F(Bundling, ScrubsOptionsApply) {
  scratch_.write("in/logs/more.log", "it tried Fig-Stoat-33z, as com.acme.Cart says\n");
  const Outcome outcome = scratch_.shell(
      "jfr-tool bundle in --output-dir out --policy none --redact app.Message/text --exclude-events "
      "'Initial*' --last 1h --hide-code 'com.acme.*' --report r.json");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("more.log: values that a field rule redacted remain"));
  EXPECT_THAT(scratch_.read("out/app.jfr"), Not(HasSubstr(secret)));
  EXPECT_THAT(scratch_.read("out/logs/more.log"), Not(HasSubstr("acme")));
  EXPECT_EQ(succeeds("jq -r '.recordings[].output' r.json"), "app.jfr\nlogs/app.log\nlogs/more.log\n");
}

TEST_F(Bundling, ARealCrashLogKeepsItsStacksAndLosesItsSecrets) {
  scratch_.write("Crash.java", R"(public class Crash {
    public static void main(String[] arguments) throws Exception {
      var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
      field.setAccessible(true);
      ((sun.misc.Unsafe) field.get(null)).putLong(null, 0, 1);
    }
  })");
  succeeds(
      "javac Crash.java; ! env -i JAVA_TOOL_OPTIONS=-Dtrust=Kiwi-Heron-55q $(command -v java) "
      "-XX:-CreateCoredumpOnCrash "
      "-XX:ErrorFile=crash.log Crash -p Elm-Vole-52q; jfr-tool bundle crash.log --output-dir out; jfr-tool audit out");
  const std::string log = scratch_.read("out/crash.log");
  for (const char* gone : {"Kiwi-Heron", "Elm-Vole", "is pointing into", "stack at sp"}) {
    EXPECT_THAT(scratch_.read("crash.log"), HasSubstr(gone));
    EXPECT_THAT(log, Not(HasSubstr(gone)));
  }
  EXPECT_EQ(scratch_.shell("grep -E '^ *0x[0-9a-f]+: ' out/crash.log").out, "");
  for (const char* kept : {"j  Crash.main(", "SIGSEGV", "Java Threads:", "Dynamic libraries:", "END."})
    EXPECT_THAT(log, HasSubstr(kept));
}

}  // namespace
}  // namespace jfr::test
