#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cstdint>
#include <sstream>

namespace jfr::test {

// Checks a RapidCheck property from a fixed seed, so that a run can be repeated.
template <class Property>
testing::AssertionResult holds(Property property, int cases = 300) {
  rc::detail::TestParams parameters;
  parameters.seed = 20'240'229;
  parameters.maxSuccess = cases;
  const rc::detail::TestResult result = rc::detail::checkTestable(property, rc::detail::TestMetadata(), parameters);
  if (result.template is<rc::detail::SuccessResult>()) return testing::AssertionSuccess();
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  return testing::AssertionFailure() << message.str();
}

// Varints of every length are about equally likely.
inline rc::Gen<std::uint64_t> any_width_number() {
  return rc::gen::resize(100, rc::gen::apply([](std::uint64_t bits, int shift) { return bits >> shift; },
                                             rc::gen::arbitrary<std::uint64_t>(), rc::gen::inRange(0, 64)));
}

}  // namespace jfr::test
