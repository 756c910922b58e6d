#include <fmt/core.h>

#include <set>

#include "filters/text/pseudonyms.hpp"
#include "jfr/value.hpp"
#include "tests/apps/redaction/recordings.hpp"
#include "tests/support/redacting.hpp"

namespace jfr::test {
namespace {

const filters::PseudonymKey& key() {
  static const auto key = filters::PseudonymKey::from_secret(fixed_key);
  return key;
}

std::string renamed(std::string_view part) {
  std::string name;
  key().append_name(name, part);
  return name;
}

std::string sealed(std::string_view value) {
  std::string text;
  key().append_text(text, value);
  return text;
}

class Sealing : public Scrubbing {
 protected:
  // Scrubs in.jfr to out.jfr, which must pass an audit and open in the JDK. Returns it as `print` shows it.
  std::string seal(const std::string& recording, const std::string& policy = "--policy sealed",
                   const std::string& more = "") {
    scratch_.write("in.jfr", recording);
    scratch_.write("key", std::string(fixed_key));
    const Outcome outcome = scratch_.shell(fmt::format(
        "jfr-tool scrub --key-file key in.jfr -o out.jfr {0} {1} && jfr-tool audit out.jfr {0}", policy, more));
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    const Outcome printed = scratch_.shell(jdk_program("jfr") + " print " + print_options_ + " out.jfr");
    EXPECT_EQ(printed.status, 0) << printed.err;
    return printed.out;
  }

  std::string print_options_ = "--stack-depth 20";
};

// An event with a stack of these methods, each given as its class, name and descriptor.
ChunkBuilder chunk_with_stack(const std::vector<std::array<std::string, 3>>& methods) {
  ChunkBuilder chunk = service_chunk();
  Pool symbols{"jdk.types.Symbol", {}};
  Pool classes{"java.lang.Class", {}};
  Pool method_pool{"jdk.types.Method", {}};
  Payload stack = Payload().byte(0).number(methods.size());
  std::map<std::string, std::uint64_t> keys;
  const auto symbol = [&](const std::string& text) {
    const auto [entry, added] = keys.try_emplace(text, keys.size() + 1);
    if (added) symbols.entries.emplace_back(entry->second, Payload().text(text));
    return entry->second;
  };
  for (const auto& [owner, name, descriptor] : methods) {
    const std::uint64_t id = classes.entries.size() + 1;
    classes.entries.emplace_back(id, Payload().number(symbol(owner)));
    method_pool.entries.emplace_back(
        id, Payload().number(id).number(symbol(name)).number(symbol(descriptor)).number(1).byte(0));
    stack.number(id).number(12).number(0).number(0);
  }
  chunk.event_type("jdk.ExecutionSample", {}).event("jdk.ExecutionSample", event_start(0, 0, 1));
  chunk.checkpoint({symbols, classes, method_pool, {"jdk.types.StackTrace", {{1, stack}}}});
  return chunk;
}

ChunkBuilder chunk_with_code() {
  return chunk_with_stack({{"fernco/Order$Line$1", "lambda$run$0", "([Lfernco/Order;Ljava/lang/String;I)V"},
                           {"jdk/proxy2/$Proxy12", "pay", "()V"},
                           {"vendor/Agent", "run", "()V"},
                           {"java/lang/Thread", "run", "()V"}});
}

TEST(Derivation, MatchesTheDocumentedVectors) {
  EXPECT_EQ(sealed("order 17 failed"), "text-49da28857f661a951ddd");
  EXPECT_EQ(renamed("OrderService"), "X_yjpejbkw");
  EXPECT_EQ(renamed("acme"), "x_cudtbp6v");
  EXPECT_EQ(key().number(4711000, 9'000'000'000'000'000, 7'000'000'000'000), 9003007371497682);
  EXPECT_EQ(key().number(4711000, 2'000'000'000, 147'483'647), 2048858711);
}

TEST_F(Sealing, RenamesCodePartByPartAndKeepsTheJdks) {
  const std::string order = renamed("fernco") + "." + renamed("Order");
  const std::string printed = seal(chunk_with_code().build());
  EXPECT_THAT(printed, HasSubstr(fmt::format("{}${}$1.lambda${}$0({}[], String, int)", order, renamed("Line"),
                                             renamed("run"), renamed("Order"))));
  EXPECT_THAT(printed, AllOf(HasSubstr("java.lang.Thread.run()"), HasSubstr("$Proxy12." + renamed("pay"))));
  EXPECT_THAT(output(), AllOf(Not(HasSubstr("fernco")), Not(HasSubstr("Order")), Not(HasSubstr("vendor"))));
  EXPECT_THAT(seal(chunk_with_code().build(), "--policy sealed --keep-code vendor"), HasSubstr("vendor.Agent.run()"));
  EXPECT_EQ(scratch_.shell("jfr-tool audit --policy sealed out.jfr").status, 1);
  EXPECT_THAT(refusal(chunk_with_code().build(), "--keep-code vendor"), HasSubstr("only the policy 'sealed'"));
}

TEST_F(Sealing, CodeThatIsNamedLikeALibraryIsNone) {
  ChunkBuilder chunk = chunk_with_stack({{"fernco/jvm", "settle", "(Lfernco/ld;)V"}, {"libjvm.so", "JavaMain", "()V"}});
  chunk.type("jdk.types.Package", {"name String"}).event_type("app.Export", {"from jdk.types.Package"});
  chunk.event("app.Export", event_start().text("fernco/tools/jvm"));
  EXPECT_THAT(seal(chunk.build()), HasSubstr("libjvm.so.JavaMain()"));
  EXPECT_THAT(output(), AllOf(Not(HasSubstr("fernco")), Not(HasSubstr("settle"))));
}

TEST_F(Sealing, HiddenCodeGoesUnderAnyPolicyWithItsCopies) {
  ChunkBuilder chunk = chunk_with_stack({{"fernco/OrderBook", "pay", "()V"}, {"vendor/Agent", "pay", "()V"}});
  add_message(chunk,
              "OrderBook-7 failed at fernco.OrderBook.pay(OrderBook.java:12) in vendor.Agent.pay([Lfernco/OrderBook;)");
  chunk.event_type("fernco.Sale", {"margin int"}, {"Retail"}).event("fernco.Sale", event_start().number(7));
  const std::string book = renamed("OrderBook");
  const std::string printed = seal(chunk.build(), "--policy none --hide-code 'fernco.*'");
  EXPECT_THAT(printed, HasSubstr(fmt::format("{1}-7 failed at {0}.{1}.{2}({1}.java:12) in vendor.Agent.pay([L{0}/{1};)",
                                             renamed("fernco"), book, renamed("pay"))));
  EXPECT_THAT(printed, AllOf(HasSubstr(book + "." + renamed("pay") + "()"), HasSubstr("vendor.Agent.pay()"),
                             HasSubstr(renamed("margin") + " = 7")));
  for (const char* part : {"fernco", "OrderBook", "Sale", "Retail"}) EXPECT_THAT(output(), Not(HasSubstr(part)));

  EXPECT_THAT(refusal(chunk.build(), "--hide-code 'Fernco.*'"), HasSubstr("did you mean 'fernco'"));
  EXPECT_THAT(scratch_.shell("jfr-tool scrub --dry-run --hide-code org.other in.jfr").err,
              HasSubstr("matches no class"));
}

TEST_F(Sealing, KeepsWhatDescribesTheJvm) {
  ChunkBuilder chunk = service_chunk();
  chunk.event_type("jdk.JVMInformation", {"jvmName String", "jvmArguments String", "javaArguments String"});
  chunk.event_type("jdk.InitialSystemProperty", {"key String", "value String"})
      .event_type("jdk.ThreadDump", {"result String"});
  chunk.event("jdk.JVMInformation",
              event_start(0, 1)
                  .text("OpenJDK 64-Bit Server VM")
                  .text("-Xmx4g -XX:+UseG1GC -XX:HeapDumpPath=/srv -Dtenant=7 -Djdk.attach.allowAttachSelf=true")
                  .text("Main 7"));
  for (const auto& [name, value] :
       {std::pair("java.version", "21.0.2"), {"java.home", "/srv"}, {"db.password", "4711"}})
    chunk.event("jdk.InitialSystemProperty", event_start(0, 2).text(name).text(value));
  chunk.event("jdk.ThreadDump",
              event_start().text("\"billing \"A\"\" #21 prio=5 tid=0x7f01 waiting for monitor entry\n   "
                                 "java.lang.Thread.State: BLOCKED (on object monitor)\n"
                                 "\tat fernco.Order.pay(Order.java:12)\n\t- waiting to lock <0x07> (a Order)\n\tat "
                                 "java.lang.Thread.run(java.base@21.0.2/Thread.java:1583)\n"));
  chunk.checkpoint({{"java.lang.Thread", {{1, thread_entry("pool-3-thread-12")}, {2, thread_entry("tenant-7")}}}});
  const std::string printed = seal(chunk.build());
  for (const std::string& part : std::vector<std::string>{
           "OpenJDK 64-Bit Server VM",
           "-Xmx4g -XX:+UseG1GC -XX:HeapDumpPath=" + sealed("/srv") + " " + sealed("-Dtenant=7") +
               " -Djdk.attach.allowAttachSelf=true",
           sealed("Main 7"), "\"21.0.2\"", "\"java.home\"", sealed("db.password"), "value = \"[REDACTED]\"",
           "pool-3-thread-12", sealed("tenant-7"),
           "\"" + sealed("billing \"A\"") +
               "\" #21 prio=5 tid=0x7f01 waiting for monitor entry\n   java.lang.Thread.State: BLOCKED (on object "
               "monitor)",
           fmt::format("at {}.{}.{}({}.java:12)", renamed("fernco"), renamed("Order"), renamed("pay"),
                       renamed("Order")),
           "lock <0x07> (a " + renamed("Order") + ")", "java.lang.Thread.run(java.base@21.0.2/Thread.java:1583)"})
    EXPECT_THAT(printed, HasSubstr(part));
}

TEST_F(Sealing, AnApplicationsNumbersStayOnlyIfSmallOrMeasured) {
  ChunkBuilder chunk;
  chunk.event_type("app.Pay", {"items int", "account long", "branch int", "waited long timespan=MILLISECONDS",
                               "total double", "rate double", "note byte array"});
  chunk.event("app.Pay", event_start()
                             .number(99'999)
                             .number(4711000)
                             .number(4711000)
                             .number(7'200'000)
                             .real(4711000)
                             .real(123456.5)
                             .number(3)
                             .byte('a')
                             .byte('n')
                             .byte('n'));
  print_options_ = "--json";
  const std::string printed = seal(chunk.build());
  for (const char* part : {": 99999", ": 9003007371497682", ": 2048858711", "PT2H", ": 123456.5", "[0, 0, 0]"})
    EXPECT_THAT(printed, HasSubstr(part));
  EXPECT_THAT(printed + output(), AllOf(Not(HasSubstr("4711000")), Not(HasSubstr("ann\1"))));
  EXPECT_THAT(scratch_.shell("jfr-tool audit --policy sealed in.jfr").out,
              AllOf(HasSubstr("app.Pay/account"), HasSubstr("app.Pay/note"), Not(HasSubstr("items"))));
}

// Puts a word of its own beside every text of a real recording, and beside each name and label of its metadata.
class Planter : public Editor {
 public:
  explicit Planter(std::uint32_t seed) : seed_(seed) {}
  std::unique_ptr<ChunkEditor> bind(const Chunk& chunk) override { return std::make_unique<Bound>(*this, chunk); }

  std::vector<std::string> words;

 private:
  std::string planted(std::string_view text) {
    const std::string& word = words.emplace_back(
        "qz" + drawn(9, seed_ * 1'000'000 + words.size(), words.size() % 2 == 0 ? base62.substr(0, 26) : base62));
    // In the JDK's own packages, a name is taken to be the JDK's.
    const bool is_code = text.find_first_of("/.") != std::string_view::npos || text.find(' ') == std::string_view::npos;
    return is_code || words.size() % 3 == 0 ? word
           : words.size() % 3 == 1          ? word + " " + std::string(text)
                                            : std::string(text) + " " + word;
  }

  struct Bound : ChunkEditor, RecordEditor {
    Bound(Planter& owner, const Chunk& bound) : planter(owner), chunk(bound) {}
    bool edits(const Type& /*type*/) const override { return true; }
    std::unique_ptr<RecordEditor> open() override { return std::make_unique<Bound>(planter, chunk); }
    void edit_event(const Type& type, const std::uint8_t* /*record*/, Bytes payload, Edits& edits) override {
      plant(Value(chunk, type, payload), edits);
    }
    void edit_constant(const Type& type, const Constant& constant, Edits& edits) override {
      std::string scratch;
      if (const Value value(chunk, type, constant);
          value.kind() == Value::Kind::string && (type.kind == TypeKind::string || !type.fields[0].pooled))
        edits.replace_text(constant.value(), planter.planted(value.text(scratch)));
      else
        plant(value, edits);
    }
    void plant(const Value& whole, Edits& edits) {
      if (whole.kind() != Value::Kind::structure) return;
      std::string scratch;
      whole.for_each_field([&](const Field& field, const Value& value) {
        if (!field.pooled && value.kind() == Value::Kind::string)
          edits.replace_text(value.stored(), planter.planted(value.text(scratch)));
        if (!field.pooled) plant(value, edits);
      });
    }
    std::shared_ptr<const Buffer> metadata_body() override {
      ElementTree tree;
      tree.root = chunk.metadata().tree().root;
      plant(tree.root, tree, false);
      return std::make_shared<Buffer>(encode_elements(tree.root));
    }
    void plant(Element& element, ElementTree& tree, bool in_event) {
      in_event |= element.attribute("superType") != nullptr && *element.attribute("superType") == "jdk.jfr.Event" &&
                  planter.words.size() % 2 == 0;
      for (auto& [name, value] : element.attributes) {
        const bool is_label = element.name == "annotation" && value.find(' ') != std::string_view::npos;
        if (is_label || (in_event && name == "name" && value != "startTime" && value != "duration") ||
            name == "locale" || name == "defaultValue")
          value = tree.own(planter.planted(value));
      }
      if (element.name == "field")
        element.attributes.emplace_back(tree.own(planter.planted("")), tree.own(planter.planted("")));
      for (Element& child : element.children) plant(child, tree, in_event);
    }

    Planter& planter;
    const Chunk& chunk;
  };

  std::uint32_t seed_;
};

TEST_F(Sealing, LeavesNoWordThatWasPutInAnyText) {
  print_options_ = "--json --stack-depth 1";
  const std::string sample = read_file(source_dir() / "testdata/sample.jfr");
  for (std::uint32_t seed = 1; seed <= 3; ++seed) {
    const auto planter = std::make_shared<Planter>(seed);
    const std::string recording = rewritten(sample, {.editor = planter});
    ASSERT_GT(planter->words.size(), 2000);
    ASSERT_THAT(recording, HasSubstr(planter->words.back()));
    seal(recording);
    const std::string copy = output();
    for (std::size_t at = 0; (at = copy.find("qz", at)) != std::string::npos; ++at)
      EXPECT_THAT(planter->words, Not(testing::Contains(copy.substr(at, 11))));
    EXPECT_EQ(scratch_.shell("jfr-tool audit --policy sealed in.jfr").status, 1);
  }
}

TEST_F(Sealing, AnAuditFindsEachKindOfTextThatIsNotOnTheList) {
  const auto is_found = [&](ChunkBuilder& chunk, const std::string& place) {
    scratch_.write("in.jfr", chunk.build());
    return scratch_.shell("jfr-tool audit --policy sealed in.jfr").out.find(place) != std::string::npos;
  };
  ChunkBuilder chunk = chunk_with_code();
  chunk.event_type("jdk.JavaExceptionThrow", {"message String"})
      .event("jdk.JavaExceptionThrow", event_start(0, 1).text("invalid key size"));
  chunk.event_type("jdk.ThreadDump", {"result String"})
      .event("jdk.ThreadDump", event_start().text("\tat fernco.Order.pay(Order.java:1)"));
  chunk.checkpoint(
      {{"java.lang.Thread", {{1, thread_entry("tenant-7")}}}, {"jdk.types.Symbol", {{99, Payload().text("unused")}}}});
  for (const char* place : {"Throw/message", "Dump/result", "Thread/javaName", "Class/name", "Method/name",
                            "Method/descriptor", "cp/jdk.types.Symbol", "metadata"})
    EXPECT_TRUE(is_found(chunk, place)) << place;
}

TEST_F(Sealing, TheMapRevealsAnAnswerAndHoldsNothingMasked) {
  ChunkBuilder chunk = chunk_with_code();
  add_variable(chunk, "DB_PASSWORD", secret);
  add_variable(chunk, "MQ_PASSWORD", "tiger");
  add_message(chunk, "login with " + secret + " or tiger failed");
  seal(chunk.build(), "--policy sealed", "--map app.map");
  EXPECT_THAT(scratch_.read("app.map"), AllOf(Not(HasSubstr("Otter")), Not(HasSubstr("tiger"))));
  EXPECT_EQ(std::filesystem::status(scratch_ / "app.map").permissions(), std::filesystem::perms(0600));
  const std::string stacks = "jfr-tool convert --format collapsed --profile cpu ";
  EXPECT_EQ(scratch_.shell(stacks + "out.jfr | jfr-tool reveal --map app.map").out,
            scratch_.shell(stacks + "in.jfr").out);
  EXPECT_THAT(scratch_.shell("jfr-tool print out.jfr >answer && jfr-tool reveal --map app.map answer").out,
              HasSubstr("login with [REDACTED] or [REDACTED] failed"));

  EXPECT_EQ(scratch_.shell("jfr-tool reveal --map app.map answer").err, "");
  EXPECT_THAT(scratch_.shell("echo X_abcdefgh | jfr-tool reveal --map app.map").err,
              HasSubstr("1 pseudonym(s) are not in"));

  const std::string map = scratch_.read("app.map");
  EXPECT_THAT(refusal(chunk.build(), "--policy sealed --map app.map"), HasSubstr("app.map exists"));
  EXPECT_EQ(scratch_.read("app.map"), map);
  EXPECT_THAT(scratch_.shell("mkdir sent; jfr-tool scrub in.jfr --output-dir sent --map sent/m").err,
              HasSubstr("would go out with"));
  EXPECT_THAT(scratch_.shell("jfr-tool reveal --map key answer").err, HasSubstr("key:1: this is no line of a map"));
  EXPECT_THAT(scratch_.shell("jfr-tool reveal --map app.map out.jfr").err, HasSubstr("not text"));
}

TEST_F(Sealing, TheCorpusOpensInTheJdkWithTheSameCounts) {
  std::vector<std::filesystem::path> copies;
  for (const CorpusFile& file : corpus()) {
    if (file.damaged) continue;
    const std::string name = std::to_string(copies.size());
    const Outcome outcome =
        scratch_.shell(fmt::format("jfr-tool scrub -q --policy none {0} -o plain{1}.jfr && jfr-tool scrub -q --policy "
                                   "sealed {0} -o sealed{1}.jfr && jfr-tool audit --policy sealed sealed{1}.jfr",
                                   shell_quoted(file.path), name));
    ASSERT_EQ(outcome.status, 0) << file.path << outcome.out << outcome.err;
    copies.insert(copies.end(), {scratch_ / ("plain" + name + ".jfr"), scratch_ / ("sealed" + name + ".jfr")});
  }
  if (copies.empty()) GTEST_SKIP() << "JFR_CORPUS is not set";
  const auto counts = [](const Digests& digests) {
    std::multiset<std::uint64_t> all;
    for (const auto& [type, digest] : digests) all.insert(digest.count);
    return all;
  };
  const std::vector<Digests> digests = jdk_digests(copies);
  for (std::size_t index = 0; index < copies.size(); index += 2) {
    EXPECT_EQ(counts(digests[index]), counts(digests[index + 1])) << copies[index];
    for (const char* type : {"jdk.GCHeapSummary", "jdk.GCHeapMemoryPoolUsage", "jdk.GCConfiguration",
                             "jdk.GCReferenceStatistics", "jdk.CompilerStatistics", "jdk.CPULoad"})
      if (digests[index].contains(type)) {
        EXPECT_EQ(digests[index].at(type), digests[index + 1].at(type)) << copies[index];
      }
  }
}

}  // namespace
}  // namespace jfr::test
