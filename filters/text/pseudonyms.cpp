#include "filters/text/pseudonyms.hpp"

#include <sodium.h>

#include "filters/text/ip_addresses.hpp"
#include "jfr/bytes.hpp"
#include "jfr/error.hpp"

namespace jfr::filters {
namespace {

constexpr std::size_t digit_count = 20;
constexpr std::string_view host_prefix = "host";
constexpr std::string_view host_suffix = ".invalid";

void start_sodium() {
  if (sodium_init() < 0) throw Error("cannot start libsodium, which derives pseudonyms");
}

}  // namespace

PseudonymKey PseudonymKey::random() {
  start_sodium();
  PseudonymKey key;
  randombytes_buf(key.bytes_.data(), key.bytes_.size());
  return key;
}

PseudonymKey PseudonymKey::from_secret(std::string_view secret) {
  start_sodium();
  PseudonymKey key;
  crypto_generichash(key.bytes_.data(), key.bytes_.size(), as_bytes(secret).data(), secret.size(), nullptr, 0);
  return key;
}

std::string PseudonymKey::pseudonym(std::string_view prefix, std::string_view value) const {
  const bool host = prefix == host_prefix;
  const std::string message = std::string(prefix) + '\0' + (host ? canonical_host(value) : std::string(value));
  std::array<std::uint8_t, 32> hash;
  crypto_generichash(hash.data(), hash.size(), as_bytes(message).data(), message.size(), bytes_.data(), bytes_.size());
  std::array<char, digit_count + 1> digits;
  sodium_bin2hex(digits.data(), digits.size(), hash.data(), digit_count / 2);
  return std::string(prefix).append("-").append(digits.data()).append(host ? host_suffix : "");
}

ReservedTexts::ReservedTexts(const RuleSet& rules) {
  for (const Rule& rule : rules.rules) {
    if (rule.action.kind == Action::Kind::mask || rule.action.text.empty()) continue;
    auto& texts = rule.action.kind == Action::Kind::text ? fixed_texts_ : prefixes_;
    if (std::find(texts.begin(), texts.end(), rule.action.text) == texts.end()) texts.push_back(rule.action.text);
  }
}

void ReservedTexts::find(std::string_view text, std::vector<Span>& spans) const {
  spans.clear();
  for (std::size_t at = text.find(mask_text); at != std::string_view::npos; at = text.find(mask_text, at + 1))
    spans.push_back({at, at + mask_text.size()});
  const auto masks = std::ssize(spans);
  for (std::size_t dash = text.find('-'); dash != std::string_view::npos; dash = text.find('-', dash + 1)) {
    const std::size_t end = dash + 1 + digit_count;
    if (skip(text.substr(0, end), dash + 1, [](char c) { return is_hex(c) && !is_upper(c); }) != end) continue;
    const auto prefix = std::find_if(prefixes_.begin(), prefixes_.end(),
                                     [&](const std::string& candidate) { return has_before(text, dash, candidate); });
    if (prefix == prefixes_.end()) continue;
    if (*prefix != host_prefix)
      spans.push_back({dash - prefix->size(), end});
    else if (has_at(text, end, host_suffix))
      spans.push_back({dash - prefix->size(), end + host_suffix.size()});
  }
  std::inplace_merge(spans.begin(), spans.begin() + masks, spans.end(),
                     [](Span a, Span b) { return a.begin < b.begin; });
}

bool ReservedTexts::in_fixed_text(std::string_view text, Span span) const {
  return std::any_of(fixed_texts_.begin(), fixed_texts_.end(), [&](const std::string& fixed) {
    if (span.size() > fixed.size()) return false;
    const std::size_t from = span.end - std::min(span.end, fixed.size());
    return contains(text.substr(from, span.begin + fixed.size() - from), fixed);
  });
}

}  // namespace jfr::filters
