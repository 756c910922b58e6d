#pragma once

#include "tests/apps/core/tool.hpp"

namespace jfr::test {

class Formats : public Tool {
 protected:
  // Stack 1 is `inner` called by `outer`, in the class a/B; class 2 is int[].
  static ChunkBuilder with_stack(const std::string& inner = "inner") {
    const auto frame = [](Payload& stack, int method, int line) {
      stack.number(method).number(line).number(0).number(0);
    };
    Payload stack = Payload().byte(0).number(2);
    frame(stack, 1, 7);
    frame(stack, 2, 9);
    const auto method = [](int name) { return Payload().number(1).number(name).number(4).number(0).byte(0); };
    ChunkBuilder chunk;
    chunk.checkpoint({{"jdk.types.Symbol",
                       {{1, Payload().text("a/B")},
                        {2, Payload().text(inner)},
                        {3, Payload().text("outer")},
                        {4, Payload().text("(Ljava/lang/String;[[J)V")},
                        {5, Payload().text("[I")}}},
                      {"java.lang.Class", {{1, Payload().number(1)}, {2, Payload().number(5)}}},
                      {"java.lang.Thread", {{1, thread_entry("main")}}},
                      {"jdk.types.Method", {{1, method(2)}, {2, method(3)}}},
                      {"jdk.types.StackTrace", {{1, stack}}}});
    return chunk;
  }
};

}  // namespace jfr::test
