#include "libjfr/reading/selection.hpp"

#include <algorithm>

namespace jfr {

bool EventSelector::passes_tests(const Type& type, Record event) const {
  const std::vector<Test>& tests = tests_[type.index];
  return std::all_of(tests.begin(), tests.end(), [&](const Test& test) { return test(event); });
}

}  // namespace jfr
