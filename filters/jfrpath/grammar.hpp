#pragma once

// JfrPath's grammar. Only parse.cpp includes this. No rule goes back over a bracket, so parsing takes linear time.

#include <algorithm>
#include <tao/pegtl.hpp>
#include <tao/pegtl/contrib/parse_tree.hpp>

#include "filters/jfrpath/syntax.hpp"

namespace jfr::jfrpath::grammar {

using namespace tao::pegtl;

struct Input : memory_input<> {
  explicit Input(const std::shared_ptr<const std::string>& text) : memory_input<>(*text, ""), text(text) {}
  [[noreturn]] void fail(std::string_view cause) const { Place{text, byte(), 0}.fail(cause); }

  std::shared_ptr<const std::string> text;
  std::size_t depth = 0;
};

template <std::size_t size>
struct Words {
  constexpr Words(const char (&words)[size]) { std::copy_n(words, size, text); }
  char text[size];
};

template <Words cause>
struct refuse : success {
  [[noreturn]] static bool match(Input& in) { in.fail(cause.text); }
};

template <class Rule, Words what>
struct expect : sor<Rule, refuse<what>> {};

template <class Rule>
struct nested : seq<Rule> {
  template <apply_mode apply, rewind_mode rewind, template <class...> class Action, template <class...> class Control,
            class... States>
  static bool match(Input& in, States&&... states) {
    if (++in.depth > nesting_limit) in.fail("the query is nested too deeply");
    const bool matched = Control<Rule>::template match<apply, rewind, Action, Control>(in, states...);
    --in.depth;
    return matched;
  }
};

// clang-format off
struct gap : star<space> {};
struct letter : sor<ranges<'a', 'z', 'A', 'Z'>, one<'_', '$'>, utf8::range<0xa1, 0x10ffff>> {};
struct word_part : sor<letter, digit> {};
struct word : seq<letter, star<word_part>> {};
template <class Text> struct key : seq<Text, not_at<word_part>> {};
#define JFR_KEY(text) key<TAO_PEGTL_STRING(text)>

template <char quote> struct quoted_by
    : seq<one<quote>, star<sor<seq<one<'\\'>, utf8::any>, utf8::not_one<quote>>>, expect<one<quote>, "the string has no closing quote, or is not UTF-8">> {};
struct text : sor<quoted_by<'"'>, quoted_by<'\''>> {};
struct time : seq<rep<4, digit>, rep<2, one<'-'>, digit, digit>, opt<one<'T', 't'>, plus<sor<digit, one<':', '.'>>>,
                  opt<sor<one<'Z', 'z'>, seq<one<'+', '-'>, digit, digit, opt<one<':'>>, digit, digit>>>>> {};
// With an operand after it, `%` is the remainder.
struct percent : seq<one<'%'>, at<gap, sor<eof, one<']', ')', ',', '|', '&', '<', '>', '='>, JFR_KEY("and"), JFR_KEY("or"), JFR_KEY("AND"), JFR_KEY("OR")>>> {};
struct number : seq<opt<one<'.'>>, digit, star<sor<seq<one<'e', 'E'>, one<'+', '-'>, digit>, word_part, one<'.'>>>, opt<percent>> {};
struct constant : sor<JFR_KEY("true"), JFR_KEY("false"), JFR_KEY("null")> {};
struct variable : seq<one<'$'>, sor<seq<one<'{'>, star<not_one<'}'>>, expect<one<'}'>, "expected }">>, plus<digit>, one<'@'>>> {};

struct disjunction;
struct inner : seq<gap, expect<nested<disjunction>, "expected a field or a value">, gap> {};
struct closing : expect<one<')'>, "expected )"> {};

struct any_name : seq<one<'`'>, plus<utf8::not_one<'`'>>, one<'`'>> {};
struct field : sor<any_name, seq<opt<TAO_PEGTL_STRING("$decorator.")>, word>> {};
struct dotted_field : word {};
struct elements : sor<seq<plus<digit>, opt<one<':'>, star<digit>>>, seq<one<':'>, plus<digit>>> {};
struct predicate : seq<one<'['>, inner, expect<one<']'>, "expected ], an operator, `and` or `or`">> {};
struct segment : expect<sor<elements, field>, "expected a field name, an index or a slice"> {};
// A slash with a space beside it divides.
struct steps : star<sor<seq<one<'/'>, not_at<space>, segment>, seq<one<'.'>, sor<dotted_field, elements>>, seq<gap, predicate>>> {};
struct path : seq<field, steps> {};

struct name : word {};
struct call : seq<name, gap, one<'('>, gap, sor<one<')'>, seq<list<inner, one<','>>, closing>>> {};
struct primary : sor<text, time, number, constant, variable, seq<one<'('>, inner, closing>, call, path> {};
template <class Rule> struct operand : seq<gap, expect<Rule, "expected a field or a value">> {};

struct unary;
struct minus : seq<one<'-'>, operand<nested<unary>>> {};
struct unary : sor<minus, primary> {};
struct times : one<'*', '/', '%'> {};
struct product : seq<unary, star<gap, times, operand<unary>>> {};
struct sign : one<'+', '-'> {};
struct sum : seq<product, star<gap, sign, operand<product>>> {};
struct relation : sor<seq<one<'=', '!', '<', '>'>, one<'='>>, string<'=', '~'>, one<'=', '<', '>', '~'>, JFR_KEY("contains")> {};
struct comparison : seq<sum, opt<gap, relation, operand<sum>>> {};
struct quantifier : sor<JFR_KEY("any"), JFR_KEY("all"), JFR_KEY("none")> {};
struct quantified : seq<quantifier, gap, one<':'>, operand<comparison>> {};
struct test;
struct negation : seq<sor<JFR_KEY("not"), one<'!'>>, operand<nested<test>>> {};
struct test : sor<negation, quantified, comparison> {};
struct conjunction : seq<test, star<gap, sor<JFR_KEY("and"), JFR_KEY("AND"), two<'&'>>, operand<test>>> {};
struct disjunction : seq<conjunction, star<gap, sor<JFR_KEY("or"), JFR_KEY("OR"), two<'|'>>, operand<conjunction>>> {};

struct glob : plus<sor<word_part, one<'.', '*', '?', '-'>>> {};
struct type : expect<sor<glob, text>, "expected a type name"> {};
struct types : sor<seq<one<'('>, list<pad<type, space>, one<'|'>>, closing>, type> {};
template <class Name> struct root_name : seq<Name, not_at<glob>> {};
struct chunks_root : root_name<TAO_PEGTL_STRING("chunks")> {};
struct root : root_name<sor<TAO_PEGTL_STRING("events"), TAO_PEGTL_STRING("metadata"), TAO_PEGTL_STRING("constants"), TAO_PEGTL_STRING("cp"), seq<TAO_PEGTL_STRING("samples"), at<one<'/'>>>>> {};
struct selector : seq<sor<chunks_root, seq<root, opt<one<'/'>, types>>, types>, steps> {};

struct alias : sor<text, name> {};
struct argument : seq<inner, opt<JFR_KEY("as"), gap, expect<alias, "expected a column name">, gap>> {};
struct end_of_arguments : expect<one<')'>, "expected a comma or )"> {};
struct join : seq<at<TAO_PEGTL_STRING("decorateBy")>, name, gap, one<'('>, gap, selector, gap, star<one<','>, argument>, end_of_arguments> {};
struct arguments : seq<one<'('>, gap, sor<one<')'>, seq<list<argument, one<','>>, end_of_arguments>>> {};
struct operation : sor<join, seq<expect<name, "expected an operator">, opt<gap, arguments>>> {};

struct whole_query : seq<gap, selector, gap, star<one<'|'>, gap, operation, gap>, expect<eof, "expected /, [, | or the end of the query">> {};
struct whole_selector : seq<gap, selector, gap, expect<eof, "expected /, [ or the end of the path">> {};
struct whole_expression : seq<inner, expect<eof, "expected an operator, `and`, `or` or the end">> {};
#undef JFR_KEY

// A node of a chain gives way to its only child.
struct fold : parse_tree::apply<fold> {
  template <class Node> static void transform(std::unique_ptr<Node>& node) {
    if (node->children.size() == 1) node = std::move(node->children.front());
  }
};

template <class Rule>
using Nodes = parse_tree::selector<Rule,
    parse_tree::store_content::on<text, time, number, constant, variable, field, dotted_field, elements, predicate, path,
        name, call, minus, times, sign, relation, quantifier, quantified, negation, glob, chunks_root, root, selector,
        argument, operation>,
    fold::on<product, sum, comparison, conjunction, disjunction>>;
// clang-format on

}  // namespace jfr::jfrpath::grammar
