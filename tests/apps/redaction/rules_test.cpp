#include "tests/apps/redaction/recordings.hpp"

namespace jfr::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;

// Two logins share a pooled user name.
std::string logins() {
  ChunkBuilder chunk = service_chunk();
  chunk.event("app.Login", event_start(0, 1).pooled(7).null().number(5432).real(1.5));
  chunk.event("app.Login", event_start(0, 1).pooled(7).null().number(80).real(2.5));
  add_variable(chunk, "ACME_REGION", "north");
  add_variable(chunk, "DEMO_PASSWORD", "demo");
  add_message(chunk, "order 1234-5678 for blue");
  chunk.checkpoint({{"java.lang.Thread", {{1, thread_entry("tenant-blue", "tenant-blue")}}},
                    {"java.lang.String", {{7, Payload().text("ann.the.administrator")}}}});
  return chunk.build();
}

TEST_F(Scrubbing, AFieldRuleChangesOnlyMatchingEvents) {
  const std::string json = scrub(logins(), "--redact 'app.Login[port=5432]/user' --redact 'Login[port=5432]/load'");
  EXPECT_THAT(json, HasSubstr(R"("user":"[REDACTED]","password":null,"port":5432,"load":0.0)"));
  EXPECT_THAT(json, HasSubstr(R"("user":"ann.the.administrator","password":null,"port":80,"load":2.5)"));
  EXPECT_THAT(messages_, ContainsRegex("remain.*\n.*app.Login/user +1"));
}

TEST_F(Scrubbing, APoolEntryGoesWithItsLastUser) {
  const std::string json =
      scrub(logins(), "--redact app.Login/user --redact app.Login/port", "--where 'app.Login[port=80]'");
  EXPECT_THAT(json, AllOf(HasSubstr(R"("port":0,"load":2.5)"), Not(HasSubstr("1.5"))));
  EXPECT_THAT(output(), Not(HasSubstr("ann.the")));
  EXPECT_THAT(messages_, Not(HasSubstr("remain")));
}

TEST_F(Scrubbing, TheReportSaysWhereAThreadsNameRemains) {
  EXPECT_THAT(scrub(logins(), "--redact cp/java.lang.Thread/javaName"), HasSubstr(R"("javaName":"[REDACTED]")"));
  EXPECT_THAT(messages_, ContainsRegex("remain.*\n.*cp/java.lang.Thread/osName"));
  scrub(logins(), "--redact '*/eventThread'");
  EXPECT_THAT(output(), Not(HasSubstr("tenant-blue")));
}

TEST_F(Scrubbing, AWrongPathIsRefusedBeforeAnythingIsWritten) {
  EXPECT_THAT(refusal(logins(), "--redact app.Login/eventThread/javaName"), HasSubstr("cp/java.lang.Thread/javaName"));
  EXPECT_THAT(refusal(logins(), "--redact app.Login/stackTrace/frames/method/name"),
              HasSubstr("cp/jdk.types.Method/name"));
  EXPECT_THAT(refusal(logins(), "--redact app.Login/usr"), HasSubstr("did you mean 'user'"));
  EXPECT_THAT(refusal(logins(), "--redact 'app.Login[prot=1]/user'"), HasSubstr("did you mean 'port'"));
  EXPECT_THAT(refusal(logins(), "--redact other.Thing/user"), HasSubstr("no event type"));
  EXPECT_THAT(refusal(logins(), "--redact app.Login"), HasSubstr("name a field"));
}

TEST_F(Scrubbing, ARuleFileExtendsThePolicy) {
  scratch_.write("rules.toml",
                 "\xef\xbb\xbf"
                 "keep_names = ['DEMO_*']\r\n"
                 R"(
    [[names]]
    id = "acme"
    match = ["ACME_*"]
    text = "<region>"
    [[patterns]]
    regex = 'order (\d{4})-\d{4}'
    [[fields]]
    path = "app.Login/user"
    pseudonym = "login"
    [[fields]]
    path = "app.Login/addedLater"
    optional = true
    [[fields]]
    path = "jdk.JavaAgent/options")");
  const std::string json = scrub(logins(), "--rules rules.toml");
  EXPECT_THAT(json, AllOf(HasSubstr("<region>"), HasSubstr(R"("value":"demo")"), HasSubstr("order [REDACTED]-5678"),
                          ContainsRegex("\"login-[0-9a-f]{20}\"")));
  EXPECT_THAT(messages_, AllOf(HasSubstr("acme "), HasSubstr("rules.toml:7 "),
                               HasSubstr("'jdk.JavaAgent' matches no event type")));

  scratch_.write("rules.toml", "drop_events = ['Login']");
  EXPECT_THAT(scrub(logins(), "--rules rules.toml"), Not(HasSubstr("app.Login")));
  EXPECT_EQ(scratch_.shell("jfr-tool audit --policy none --rules rules.toml in.jfr").status, 1);
}

TEST_F(Scrubbing, AMistakeInARuleFileNamesItsLine) {
  for (const auto& [rules, message] : std::vector<std::pair<std::string, std::string>>{
           {"\nkeep_name = []", "r.toml:2: unknown key 'keep_name'; did you mean 'keep_names'?"},
           {"[[patterns]]\n\nregexp = 'a'", "r.toml:3: unknown key 'regexp'"},
           {"[[patterns]]\nregex = '('", "r.toml:2: the regular expression is not valid"},
           {"[[names]]\nmatch = [1]", "r.toml:2: 'match' must be a list of strings"},
           {"[[names]]\nmatch = 'a'\npseudonym = 'a b'", "r.toml:3: a pseudonym's prefix"},
           {"[[fields]]\npath = 'app.Login/addedLater'", "r.toml:2: there is no field addedLater"},
           {"[[fields]]\npath = 'app.Logn/user'", "did you mean 'app.Login'"},
           {"[[fields]]\npath = 'cp/java.lang.Thred/osName'", "did you mean 'java.lang.Thread'"},
           {"drop_events = ['app.Logn']", "did you mean 'app.Login'"},
           {"\n\nx = ", "r.toml:3:"}}) {
    scratch_.write("r.toml", rules);
    EXPECT_THAT(refusal(logins(), "--rules r.toml"), HasSubstr(message));
  }
}

TEST_F(Scrubbing, ThePrintedRulesAreThePolicy) {
  scratch_.write("key", "0123456789abcdef");
  ASSERT_EQ(scratch_.shell("jfr-tool rules > strict.toml").status, 0);
  const std::string json = scrub(logins(), "--policy strict --key-file key");
  EXPECT_THAT(json, AllOf(HasSubstr("[REDACTED]"), HasSubstr("\"user-")));
  EXPECT_EQ(scrub(logins(), "--policy none --rules strict.toml --key-file key"), json);
}

TEST_F(Scrubbing, NamesTheUsersRulesThatReplacedNothing) {
  ChunkBuilder chunk = service_chunk();
  add_message(chunk, "order 1234");
  scratch_.write("r.toml",
                 "[[patterns]]\nid = 'order'\nregex = 'order (\\d+)'\n"
                 "[[patterns]]\nid = 'invoice'\nregex = 'invoice (\\d+)'\n");
  EXPECT_THAT(scrub(chunk.build(), "--rules r.toml"), HasSubstr("order [REDACTED]"));
  EXPECT_THAT(messages_, HasSubstr("Your rules that replaced nothing: invoice\n"));
  scratch_.write("empty.jfr", service_chunk().build());
  EXPECT_THAT(scratch_.shell("jfr-tool scrub --rules r.toml in.jfr empty.jfr --output-dir out").err,
              testing::EndsWith("Your rules that replaced nothing: invoice\n"));
}

}  // namespace
}  // namespace jfr::test
