// --where and the time windows.

#include "tests/apps/query/querying.hpp"

namespace jfr::test {
namespace {

// Three chunks of a second each from 2023-11-14T22:13:20Z, with a t.Tick every quarter, numbered from 0.
class Windows : public Querying {
 protected:
  Windows() {
    std::string recording;
    for (int second = 0; second < 3; ++second) {
      ChunkBuilder chunk = chunk_at(second);
      chunk.event_type("t.Tick", {"n int"});
      for (int n = 4 * second; n < 4 * second + 4; ++n)
        chunk.event("t.Tick", event_start(n * 250'000'000LL, 1).number(n));
      recording += chunk.build();
    }
    folder.write("in.jfr", recording);
  }

  // From all three commands, which must agree.
  std::string ticks(const std::string& options) const {
    const std::string listed = " | paste -sd ' ' | tr -d '\\n'";
    std::string converted = output_of("cat in.jfr | jfr-tool convert - " + options + " | jq .values.n" + listed);
    EXPECT_EQ(output_of("jfr-tool query in.jfr Tick/n --format jsonl " + options + " | jq .value" + listed), converted);
    EXPECT_EQ(output_of("jfr-tool scrub in.jfr - " + options + " | jfr-tool convert - | jq .values.n" + listed),
              converted);
    return converted;
  }
};

TEST_F(Windows, TakeTimesAndOffsets) {
  EXPECT_EQ(ticks("--since 700ms --until 1.25s"), "3 4 5");
  EXPECT_EQ(ticks("--since -1s --until -500ms"), "8 9 10");
  EXPECT_EQ(ticks("--last 600ms"), "10 11");
  EXPECT_EQ(ticks("--since '2023-11-14 22:13:22.5'"), "10 11");
  EXPECT_EQ(ticks("--until 2023-11-15T00:13:20.3+02:00"), "0 1");
}

TEST_F(Windows, KeepWhatIsNearAMatchAcrossChunkBorders) {
  EXPECT_EQ(ticks("--around 'Tick[n=4 or n=11]' --before 500ms --after 250ms"), "2 3 4 5 9 10 11");
  EXPECT_EQ(ticks("--around n=7 --after 300ms --where 'n!=7'"), "8");
  EXPECT_THAT(run("jfr-tool convert in.jfr --around n=99").err, HasSubstr("matches no event"));
  EXPECT_THAT(run("jfr-tool convert in.jfr --since 1h").err, HasSubstr("runs from 2023-11-14T22:13:20"));
}

TEST_F(Windows, KeepTheSetupOfTheChunksThatTheyTouch) {
  std::string recording;
  for (int second = 0; second < 3; ++second) {
    ChunkBuilder chunk = chunk_at(second);
    chunk.event_type("t.Tick", {"n int"}).event_type("jdk.JVMInformation", {"n int"});
    chunk.event("jdk.JVMInformation", event_start(second * 1'000'000'000LL, 1).number(100 + second));
    recording += chunk.event("t.Tick", event_start(second * 1'000'000'000LL + 500'000'000, 1).number(second)).build();
  }
  folder.write("in.jfr", recording);
  for (const auto& [options, kept] :
       std::map<std::string, std::string>{{"--last 600ms", "2\n"},
                                          {"--last 600ms --keep-setup", "102\n2\n"},
                                          {"--around 'Tick[n=1]' --after 1ms --keep-setup", "101\n1\n"}}) {
    EXPECT_EQ(output_of("jfr-tool scrub in.jfr - " + options + " | jfr-tool convert - | jq .values.n"), kept);
  }
}

TEST_F(Windows, RefuseWhatIsUnclear) {
  for (const auto& [options, message] :
       std::vector<std::pair<std::string, std::string>>{{"--since 30", "such as 30s"},
                                                        {"--last -5s", "a length of time"},
                                                        {"--since 2s --until 1s", "ends before it starts"},
                                                        {"--last 1s --since 1s", "together"},
                                                        {"--before 1s", "need --around"},
                                                        {"--keep-setup", "for a time window"},
                                                        {"--around 'Tik[n=1]'", "did you mean 't.Tick'?"},
                                                        {"--around 'Tick[m=1]'", "no field m"}}) {
    EXPECT_THAT(refusal_of("jfr-tool convert in.jfr " + options), HasSubstr(message));
  }
}

TEST_F(Querying, WhereKeepsOnlyMatchesOrLeavesOtherTypesAlone) {
  EXPECT_EQ(kept("--where status=500", ".type, .values.status"), "500 shop.Request");
  EXPECT_EQ(kept("--include-events 'shop.*' --where 'Request[status=500]'", ".type, .values.status"),
            "500 null shop.Everything shop.Query shop.Request");
  EXPECT_EQ(
      kept("--where 'eventThread[javaName=\"web-2\"]' --where 'exists(url)'", ".type, .values.eventThread.javaName"),
      "shop.Request web-2");
  EXPECT_EQ(kept("--where 'all:stackTrace/frames/0/method/name=\"serve\"' --where 'rows>=0'"), "shop.Query");
}

TEST_F(Querying, WhereDoesNotLetATypoLeaveEventsIn) {
  EXPECT_THAT(refusal_of("jfr-tool convert in.jfr --where 'Reqest[status=500]'"),
              HasSubstr("did you mean 'shop.Request'"));
  EXPECT_THAT(refusal_of("jfr-tool convert in.jfr --where 'not stauts=500'"), HasSubstr("did you mean 'status'"));
  EXPECT_THAT(refusal_of("jfr-tool convert in.jfr --where 'Request[status=]'"), HasSubstr("\n                 ^"));
  EXPECT_EQ(scrub("--where 'Request[stauts=500]'").status, 2);
  EXPECT_THAT(folder.list(), ElementsAre("in.jfr"));
  EXPECT_THAT(scrub("--where 'other.Kind[x=1]'").err, HasSubstr("matches no event type"));
}

}  // namespace
}  // namespace jfr::test
