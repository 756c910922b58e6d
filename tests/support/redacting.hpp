#pragma once

#include <string>
#include <vector>

#include "filters/redaction/redactor.hpp"
#include "tests/support/chunk_builder.hpp"

namespace jfr::test {

inline constexpr std::string_view fixed_key = "0123456789abcdef";
inline constexpr std::string_view base62 = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
inline constexpr std::string_view base16 = "0123456789abcdef";

// Random characters that no scanner will take for a real key, since they are in no source file.
std::string drawn(std::size_t size, std::uint32_t seed = 1, std::string_view alphabet = base62);

std::string rewritten(const std::string& recording, const Treatment& treatment, std::size_t threads = 1);
std::string scrubbed(const std::string& recording, const filters::Redactor& redactor, std::size_t threads = 1);

// That field of each event that has it, in file order.
std::vector<std::string> field_texts(const std::string& recording, std::string_view field);

// One policy, with the sieve and on the plain path.
struct Redactors {
  explicit Redactors(const filters::Policy& policy) : sifted(policy), plain(policy, filters::Redactor::Path::plain) {}

  // The test fails unless both write the same bytes, and those pass an audit.
  std::string checked_scrub(const std::string& recording) const;
  // The rule and place of each finding; empty if it is clean.
  std::string audit(const std::string& recording) const;

  filters::Redactor sifted;
  filters::Redactor plain;
};

}  // namespace jfr::test
