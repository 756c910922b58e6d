#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/support/chunk_builder.hpp"
#include "tests/support/fixtures.hpp"

namespace jfr::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// With the system's macros in the way, and every struct bound to a handler.
Outcome compile(const Scratch& scratch, const std::string& name_space) {
  scratch.write("use.cpp", fmt::format(R"(#include <cerrno>
    #include <cinttypes>
    #include <csignal>
    #include <cstdio>
    #include <jfr/jfr.hpp>
    #include "types.hpp"
    template <class... Events> void use(jfr::Handlers& handlers, jfr::Tag<std::tuple<Events...>>) {{
      (handlers.on<Events>([](const Events&) {{}}), ...);
    }}
    void use(jfr::Handlers& handlers) {{ use(handlers, jfr::Tag<{}::event_types>{{}}); }})",
                                       name_space));
  return scratch.shell(fmt::format("g++ -std=gnu++20 -fsyntax-only -Wall -Wextra -Wpedantic -Werror -I{} use.cpp",
                                   shell_quoted(source_dir() / "libjfr/include")));
}

TEST(Codegen, SurvivesAnyNameOrLabel) {
  using namespace std::string_literals;
  const std::vector<std::string> names{"class", "Class", "errno", "linux", "NULL",    "EOF",    "PRId64", "sa_handler",
                                       "a.b",   "a_b",   "aB",    "9",     "注文",    "顧客",   "std",    "jfr",
                                       "\"\\",  "?\?/",  "*/\n#", "x\0y"s, "members", "\u202e", "\xff",   ""};
  std::vector<std::string> fields;
  ChunkBuilder builder;
  for (const std::string& name : names) {
    fields.push_back(fmt::format("{} {} pooled", name, name));
    builder.event_type(name, {name + " int", name + " long"});
  }
  builder.type("jdk.jfr.Label", {"value String"}).event_type("t.All", fields);
  const auto label = builder.tree.own(std::to_string(builder.id_of("jdk.jfr.Label")));
  builder.tree.root.children[0].children.back().children.push_back(
      {"annotation", {{"class", label}, {"value", "one\n#error two\r#error three \\"}}});
  const Scratch scratch;
  scratch.write("in.jfr", builder.build());
  ASSERT_EQ(scratch.shell("jfr-tool codegen in.jfr --namespace my::jfr::std -o types.hpp").status, 0);
  EXPECT_THAT(scratch.read("types.hpp"), AllOf(HasSubstr(" class_{}"), HasSubstr("// t.All: one")));
  const Outcome compiled = compile(scratch, "my::jfr::std");
  EXPECT_EQ(compiled.status, 0) << compiled.err;
}

TEST(Codegen, MergesChunksAndTellsPackagesApart) {
  const Scratch scratch;
  scratch.write("a.jfr", ChunkBuilder()
                             .event_type("jdk.ExecutionSample", {"size int", "old int", "odd int"})
                             .event_type("datadog.ExecutionSample", {"span_id long unsigned"})
                             .build());
  scratch.write("b.jfr",
                ChunkBuilder().event_type("jdk.ExecutionSample", {"odd String", "size long", "fresh char"}).build());
  EXPECT_THAT(scratch.shell("jfr-tool codegen a.jfr b.jfr").out,
              AllOf(HasSubstr("namespace jfr_types {"), HasSubstr("struct JdkExecutionSample {"),
                    HasSubstr("struct DatadogExecutionSample {"), HasSubstr("::std::uint64_t spanId{}"),
                    HasSubstr("::std::int64_t size{}"), HasSubstr("::std::optional<::std::int32_t> old{}"),
                    HasSubstr("::std::optional<char16_t> fresh{}"), HasSubstr("::jfr::View odd{}")));
}

TEST(Codegen, WritesOnlyTheChosenEventsAndWhatTheyReach) {
  const Scratch scratch;
  const std::string command = "jfr-tool codegen " + sample();
  EXPECT_THAT(scratch.shell(command + " --include-categories Shop --exclude-events Query").out,
              AllOf(HasSubstr("struct ShopRequest {"), HasSubstr("struct JdkTypesMethod {"),
                    Not(HasSubstr("ShopQuery")), Not(HasSubstr("JdkCPULoad")), Not(HasSubstr("JdkTypesVirtualSpace"))));
  for (const char* mistake : {" --exclude-events Requets", " --include-events Nothing", " --namespace a::new",
                              " --namespace 'a {'", " --namespace ''", " --include-threads main"}) {
    const Outcome outcome = scratch.shell(command + mistake);
    EXPECT_EQ(outcome.status, 2) << mistake;
    EXPECT_EQ(outcome.out, "") << mistake;
  }
}

TEST(Codegen, KeepsAnExistingHeaderUnlessForced) {
  const Scratch scratch;
  scratch.write("types.hpp", "mine");
  const std::string command = "jfr-tool codegen --output types.hpp " + sample();
  const Outcome refused = scratch.shell(command);
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("--force"));
  EXPECT_EQ(scratch.read("types.hpp"), "mine");
  EXPECT_EQ(scratch.shell(command + " --force").status, 0);
  EXPECT_THAT(scratch.read("types.hpp"), HasSubstr("struct JdkExecutionSample {"));
}

// api-check is api-bench with a struct, from jfr_generate_types(), for every type of the sample.
TEST(Codegen, StructsAndViewsReadWhatTheJdkReads) {
  const Scratch scratch;
  for (const char* task : {"samples", "fields"}) {
    const Outcome jdk =
        scratch.shell(fmt::format("{} {} {} {}", jdk_program("java"),
                                  shell_quoted(source_dir() / "tools/api-bench/ApiBench.java"), task, sample()));
    ASSERT_EQ(jdk.status, 0) << jdk.err;
    for (const char* form : {"typed", "untyped"}) {
      const std::string program = shell_quoted(binary_dir() / "tests/api-check");
      EXPECT_EQ(scratch.shell(fmt::format("{} {} {} {}", program, task, form, sample())).out, jdk.out) << form;
    }
  }
}

}  // namespace
}  // namespace jfr::test
