#pragma once

// The types that stand for things in a Java program, and what Java calls those things.

#include <string>
#include <string_view>

#include "jfr/value.hpp"

namespace jfr {

enum class Role : std::uint8_t { other, thread, java_class, class_loader, method, frame, stack_trace, old_object };

// By its name alone: a writer may give such a type any fields.
Role role_of(const Type& type);

// As source code spells it: `java.lang.String`, and `int[][]` for `[[I`. Empty if it has no name.
std::string class_name(const Value& java_class);

// `java.util.Arrays.sort`, or just the name of a native function. Empty if it has none.
std::string method_name(const Value& method);
// `java.util.Arrays.sort(int[])`, which tells overloads apart. A native function has no parameters.
std::string method_signature(const Value& method);
// `String, int[]` for the descriptor `(Ljava/lang/String;[I)V`.
std::string parameter_list(std::string_view descriptor);

// The Java name, or else the OS name: a string or null.
Value thread_name(const Value& thread);
// The same as text, but `#21` for a thread with a Java id and no name, as most virtual threads are.
std::string thread_label(const Value& thread);

}  // namespace jfr
