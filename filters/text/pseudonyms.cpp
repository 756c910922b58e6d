#include "filters/text/pseudonyms.hpp"

#include <sodium.h>

#include <bit>
#include <cstring>

#include "filters/text/detectors/addresses.hpp"
#include "filters/text/pseudonym_log.hpp"
#include "jfr/error.hpp"

namespace jfr::filters {
namespace {

constexpr std::size_t digit_count = 20;
constexpr std::string_view host_prefix = "host";
constexpr std::string_view host_suffix = ".invalid";
constexpr std::string_view text_prefix = "text-";
constexpr std::string_view base32 = "abcdefghijklmnopqrstuvwxyz234567";
constexpr std::size_t name_size = 10;

void start_sodium() {
  if (sodium_init() < 0) throw Error("cannot start libsodium, which derives pseudonyms");
}

void append_digits(std::string& out, const std::uint8_t* hash) {
  out.resize(out.size() + digit_count);
  char* hex = &out[out.size() - digit_count];
  for (const std::uint8_t byte : std::span(hash, digit_count / 2)) {
    *hex++ = "0123456789abcdef"[byte >> 4];
    *hex++ = "0123456789abcdef"[byte & 15];
  }
}

bool are_digits(std::string_view text) {
  if (text.size() != digit_count || !is_hex(text.back())) return false;
  bool all = true;
  for (const char c : text) all &= static_cast<int>(is_hex(c)) > static_cast<int>(is_upper(c));
  return all;
}

std::uint64_t short_hash(Bytes message, const std::array<std::uint8_t, 16>& key) {
  std::array<std::uint8_t, 8> hash;
  crypto_shorthash_siphash24(hash.data(), message.data(), message.size(), key.data());
  return std::bit_cast<std::uint64_t>(hash);
}

}  // namespace

PseudonymKey::PseudonymKey(const std::array<std::uint8_t, 32>& bytes) : bytes_(bytes) {
  for (const auto& [key, label] : {std::pair(&text_key_, "text"), {&name_key_, "name"}, {&number_key_, "number"}})
    crypto_generichash(key->data(), key->size(), as_bytes(label).data(), std::strlen(label), bytes_.data(),
                       bytes_.size());
}

PseudonymKey PseudonymKey::random() {
  start_sodium();
  std::array<std::uint8_t, 32> bytes;
  randombytes_buf(bytes.data(), bytes.size());
  return PseudonymKey(bytes);
}

PseudonymKey PseudonymKey::from_secret(std::string_view secret) {
  start_sodium();
  std::array<std::uint8_t, 32> bytes;
  crypto_generichash(bytes.data(), bytes.size(), as_bytes(secret).data(), secret.size(), nullptr, 0);
  return PseudonymKey(bytes);
}

void PseudonymKey::conceal_in_log(const std::vector<std::string>& values) const {
  if (log_) log_->conceal(values);
}

std::string PseudonymKey::pseudonym(std::string_view prefix, std::string_view value) const {
  const bool host = prefix == host_prefix;
  const std::string message = std::string(prefix) + '\0' + (host ? canonical_host(value) : std::string(value));
  std::array<std::uint8_t, 32> hash;
  crypto_generichash(hash.data(), hash.size(), as_bytes(message).data(), message.size(), bytes_.data(), bytes_.size());
  std::string result = std::string(prefix) + '-';
  append_digits(result, hash.data());
  if (host) result += host_suffix;
  if (log_) log_->add(result, value);
  return result;
}

void PseudonymKey::append_text(std::string& out, std::string_view value) const {
  std::array<std::uint8_t, 16> hash;
  crypto_shorthash_siphashx24(hash.data(), as_bytes(value).data(), value.size(), text_key_.data());
  const std::size_t begin = out.size();
  append_digits(out += text_prefix, hash.data());
  if (log_) log_->add(std::string_view(out).substr(begin), value);
}

void PseudonymKey::append_name(std::string& out, std::string_view part) const {
  const std::uint64_t hash = short_hash(as_bytes(part), name_key_);
  const std::size_t begin = out.size();
  out += is_upper(char_at(part, 0)) ? "X_" : "x_";
  for (std::size_t shift = 0; out.size() < begin + name_size; shift += 5) out += base32[hash >> shift & 31];
  if (log_) log_->add(std::string_view(out).substr(begin), part);
}

std::uint64_t PseudonymKey::number(std::int64_t value, std::uint64_t first, std::uint64_t count) const {
  const std::uint64_t keyed =
      first + short_hash(std::bit_cast<std::array<std::uint8_t, 8>>(value), number_key_) % count;
  if (log_) log_->add(std::to_string(keyed), std::to_string(value));
  return keyed;
}

bool is_renamed(std::string_view part) {
  return part.size() == name_size && to_lower(part[0]) == 'x' && part[1] == '_' &&
         all_are(part.substr(2), [](char c) { return contains(base32, c); });
}

bool is_text_pseudonym(std::string_view text) {
  return text.starts_with(text_prefix) && are_digits(text.substr(text_prefix.size()));
}

std::size_t count_pseudonyms(std::string_view text) {
  std::size_t count = 0;
  for_each_run(
      text, [](char c) { return is_alnum(c) || c == '_'; },
      [&](Span run) {
        const bool has_prefix = char_at(text, run.begin - 1) == '-' && is_letter(char_at(text, run.begin - 2));
        count += is_renamed(run.of(text)) || (has_prefix && are_digits(run.of(text))) ? 1 : 0;
      });
  return count;
}

ReservedTexts::ReservedTexts(const RuleSet& rules) {
  for (const Rule& rule : rules.rules) {
    renames_code_ |= rule.action.kind == Action::Kind::rename;
    if (rule.action.kind == Action::Kind::mask || rule.action.text.empty()) continue;
    auto& texts = rule.action.kind == Action::Kind::text ? fixed_texts_ : prefixes_;
    if (std::find(texts.begin(), texts.end(), rule.action.text) == texts.end()) texts.push_back(rule.action.text);
  }
}

Span ReservedTexts::pseudonym_at(std::string_view text, std::size_t joint) const {
  if (text[joint] == '_') {
    const Span part{joint - 1, joint - 1 + name_size};
    const bool stands_alone =
        joint > 0 && !is_alnum(char_at(text, part.begin - 1)) && !is_alnum(char_at(text, part.end));
    return renames_code_ && stands_alone && is_renamed(part.of(text)) ? part : Span{};
  }
  const std::size_t end = joint + 1 + digit_count;
  if (!are_digits(text.substr(joint + 1, digit_count))) return {};
  const auto prefix =
      std::ranges::find_if(prefixes_, [&](const std::string& known) { return has_before(text, joint, known); });
  if (prefix == prefixes_.end()) return {};
  if (*prefix != host_prefix) return Span{joint - prefix->size(), end};
  return has_at(text, end, host_suffix) ? Span{joint - prefix->size(), end + host_suffix.size()} : Span{};
}

void ReservedTexts::find(std::string_view text, std::vector<Span>& spans) const {
  spans.clear();
  for (const char sign : std::string_view("[-_", renames_code_ ? 3 : 2)) {
    const auto earlier = std::ssize(spans);
    for (std::size_t at = text.find(sign); at != npos; at = text.find(sign, at + 1)) {
      const Span found = sign != '['                   ? pseudonym_at(text, at)
                         : has_at(text, at, mask_text) ? Span{at, at + mask_text.size()}
                                                       : Span{};
      if (!found.empty()) spans.push_back(found);
    }
    std::ranges::inplace_merge(spans, spans.begin() + earlier, {}, &Span::begin);
  }
  spans.erase(std::unique(spans.begin(), spans.end(), [](Span first, Span next) { return next.begin < first.end; }),
              spans.end());
}

bool ReservedTexts::in_fixed_text(std::string_view text, Span span) const {
  return std::any_of(fixed_texts_.begin(), fixed_texts_.end(), [&](const std::string& fixed) {
    if (span.size() > fixed.size()) return false;
    const std::size_t from = span.end - std::min(span.end, fixed.size());
    return contains(text.substr(from, span.begin + fixed.size() - from), fixed);
  });
}

}  // namespace jfr::filters
