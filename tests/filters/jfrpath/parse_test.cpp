#include <gmock/gmock.h>

#include "filters/jfrpath/syntax.hpp"

namespace jfr::jfrpath {
namespace {

using testing::HasSubstr;

std::string shown(const Expression& expression);

std::string shown(const Path& path) {
  std::string text;
  for (const Step& step : path) text += step.predicate.empty() ? "/" + step.name : "[" + shown(step.predicate[0]) + "]";
  return text;
}

// Prefix notation, which makes the grouping plain.
std::string shown(const Expression& expression) {
  using Kind = Expression::Kind;
  std::string text = expression.quantifier == Quantifier::all ? "all:" : "";
  if (expression.kind == Kind::path) return text + shown(expression.path).substr(1);
  if (expression.operands.empty()) return std::string(expression.place.text());
  text += "(" + expression.name;
  if (expression.kind == Kind::conjunction) text += "and";
  if (expression.kind == Kind::disjunction) text += "or";
  if (expression.kind == Kind::negation) text += "not";
  for (const Expression& operand : expression.operands) text += " " + shown(operand);
  return text + ")";
}

std::string mistake(const std::string& query) {
  try {
    parse_query(query);
  } catch (const QueryError& error) {
    return error.what();
  }
  return "accepted";
}

std::string repeated(const std::string& text, int count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

TEST(Parse, GroupsByPrecedence) {
  for (const auto& [text, tree] : std::vector<std::pair<std::string, std::string>>{
           {"a=1 or b==2 and not c<3", "(or (= a 1) (and (= b 2) (not (< c 3))))"},
           {"(a || b) && !c", "(and (or a b) (not c))"},
           {"a - b - c * 2 >= a / 4", "(>= (- (- a b) (* c 2)) (/ a 4))"},
           {"a/4", "a/4"},
           {"all:s/frames[line>0]", "all:s/frames[(> line 0)]"},
           {"notes='x' and order~\"y\" and nullable and anyone", "(and (= notes 'x') (~ order \"y\") nullable anyone)"},
           {"between( len(a) , 1, 2KiB)", "(between (len a) 1 2KiB)"},
           {"$decorator.a/b = a.b", "(= $decorator.a/b a/b)"},
           {"${v[0].x} > $1", "(> ${v[0].x} $1)"}}) {
    EXPECT_EQ(shown(parse_expression(text)), tree);
  }
}

TEST(Parse, ReadsRootsTypesAndOperators) {
  const Query query = parse_query(" events/( A | jdk.B* )[x>1][y]/z/0:3 | top(3, by=x) | count ");
  EXPECT_TRUE(query.selector.types.matches("jdk.Bee"));
  EXPECT_TRUE(query.selector.types.matches("my.A"));
  EXPECT_FALSE(query.selector.types.matches("my.B"));
  EXPECT_EQ(shown(query.selector.path), "[(> x 1)][y]/z/0:3");
  ASSERT_EQ(query.operators.size(), 2U);
  EXPECT_EQ(shown(query.operators[0].arguments[1].value), "(= by x)");

  EXPECT_EQ(parse_query("cp/java.lang.Thread/javaName").selector.root, Root::constants);
  EXPECT_EQ(parse_query("cpu.Load").selector.root, Root::events);
  EXPECT_EQ(parse_query("chunks/2").selector.path[0].first, 2U);
  EXPECT_EQ(shown(parse_query("metadata/T/fields.frames/name").selector.path), "/fieldsByName/frames/name");
  EXPECT_TRUE(parse_query("A | decorateByTime(jdk.File*[x], fields=a,b)")
                  .operators[0]
                  .decorator[0]
                  .types.matches("jdk.FileRead"));
}

TEST(Parse, ReadsLiterals) {
  for (const auto& [text, value] :
       std::vector<std::pair<std::string, std::int64_t>>{{"10ms", 10'000'000},
                                                         {"1m30s", 90'000'000'000},
                                                         {"0.3s", 300'000'000},
                                                         {"4KiB", 4096},
                                                         {"1MB", 1'000'000},
                                                         {"-0x10", -16},
                                                         {"1970-01-01T00:00:01.5Z", 1'500'000'000},
                                                         {"1970-01-01T01:01+01:00", 60'000'000'000},
                                                         {"1970-01-02", 86'400'000'000'000}}) {
    EXPECT_TRUE(std::get<Integer>(parse_expression(text).literal.value) == value) << text;
  }
  EXPECT_EQ(std::get<double>(parse_expression("1.5e-3").literal.value), 0.0015);
  EXPECT_EQ(std::get<std::string>(parse_expression(R"('a\'b\d\\')").literal.value), R"(a'b\d\)");
  EXPECT_EQ(parse_time("1970-01-01 00:00:02 (UTC)"), 2'000'000'000);
}

TEST(Parse, PutsACaretUnderTheMistake) {
  EXPECT_EQ(mistake("Café[a>]"), "expected a field or a value\n  Café[a>]\n         ^");
  EXPECT_THAT(mistake("A[a>10xs]"), testing::EndsWith("\n      ^~~~"));
  EXPECT_THAT(mistake("A[a='b]"), HasSubstr("closing quote"));
  EXPECT_THAT(mistake("A | top(1 2)"), HasSubstr("expected a comma or )"));
  EXPECT_THAT(mistake("A[t>2025-13-01]"), HasSubstr("no valid time"));
  EXPECT_THAT(mistake(""), HasSubstr("expected a type name"));
}

TEST(Parse, RefusesWhatWouldExhaustTheStack) {
  for (const char* opening : {"(", "not ", "-", "a[", "f("}) {
    EXPECT_THAT(mistake("A[" + repeated(opening, 50'000)), HasSubstr("too deeply"));
  }
  EXPECT_THAT(mistake("A[" + repeated("1+", 1000) + "1]"), HasSubstr("too long"));
  EXPECT_THAT(mistake("A" + repeated("/a", 1000)), HasSubstr("too long"));
  EXPECT_EQ(mistake("A[" + repeated("a=1 or ", 1000) + "b]"), "accepted");
}

}  // namespace
}  // namespace jfr::jfrpath
