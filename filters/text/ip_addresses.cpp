#include "filters/text/ip_addresses.hpp"

#include <arpa/inet.h>

#include <array>
#include <optional>

#include "filters/text/identities.hpp"

namespace jfr::filters {
namespace {

constexpr std::size_t npos = std::string_view::npos;

using Octets = std::array<int, 4>;

std::optional<Octets> read_ipv4(std::string_view text) {
  Octets octets{};
  std::size_t index = 0;
  int digits = 0;
  for (const char c : text) {
    if (c == '.') {
      if (digits == 0 || ++index == octets.size()) return {};
      digits = 0;
      continue;
    }
    const bool leading_zero = digits > 0 && octets[index] == 0;
    octets[index] = octets[index] * 10 + (c - '0');
    ++digits;
    if (leading_zero || octets[index] > 255) return {};
  }
  return index == 3 ? std::optional(octets) : std::nullopt;
}

bool is_private(const Octets& octets) {
  const auto [a, b, c, d] = octets;
  return a == 10 || a == 127 || (a == 172 && b / 16 == 1) || (a == 192 && b == 168);
}

// `19.3.0.1` can be either. Versions have a small first number, and their own neighbours.
bool is_version(std::string_view text, Span span, const Octets& octets) {
  const char before = char_at(text, span.begin - 1);
  const char after = char_at(text, span.end);
  const char next = char_at(text, span.end + 1);
  if (after == ':' && is_digit(next)) return false;
  if (has_at(text, span.end, ".jar") || after == '+' || is_letter(before)) return true;
  const std::size_t name_end = skip_back(text, span.begin, [](char c) { return is_one_of(c, "=: \"'("); }, 4);
  const std::string name = lowered(Span{skip_back(text, name_end, is_letter, 12), name_end}.of(text));
  if (name.ends_with("version") || name == "build" || name == "release") return true;
  if (is_private(octets)) return false;
  const bool product = before == '/' && is_letter(char_at(text, span.begin - 2));
  if (product && octets[2] == 0 && octets[3] == 0) return true;  // Chrome/120.0.0.0
  const bool in_name = is_one_of(before, "-_") || (is_one_of(after, "-_.") && is_alnum(next));
  const bool in_path = is_one_of(before, "/\\@") && is_one_of(after, "/\\)") && !has_before(text, span.begin, "//");
  return octets[0] < 32 && (in_name || in_path);
}

void find_ipv4(std::string_view text, RuleIndex rule, Findings& findings) {
  const auto in_number = [](char c) { return is_digit(c) || c == '.'; };
  for (std::size_t dot = text.find('.'); dot != npos; dot = text.find('.', dot + 1)) {
    if (!is_digit(char_at(text, dot - 1))) continue;
    Span span{skip_back(text, dot, is_digit), skip(text, dot, in_number)};
    dot = span.end - 1;
    span.end = skip_back(text, span.end, [](char c) { return c == '.'; });
    if (span.size() < 7 || span.size() > 15 || is_letter(char_at(text, span.end))) continue;
    const auto octets = read_ipv4(span.of(text));
    if (!octets || (*octets)[0] == 0 || (*octets)[0] == 255 || *octets == Octets{127, 0, 0, 1}) continue;
    if (!is_version(text, span, *octets)) findings.push_back({span, rule, Subject::host, Spread::no});
  }
}

std::optional<in6_addr> read_ipv6(std::string_view text) {
  in6_addr address{};
  if (text.size() >= INET6_ADDRSTRLEN || inet_pton(AF_INET6, std::string(text).c_str(), &address) != 1) return {};
  return address;
}

void find_ipv6(std::string_view text, RuleIndex rule, Findings& findings) {
  const auto in_address = [](char c) { return is_hex(c) || c == ':'; };
  for (std::size_t colon = text.find(':'); colon != npos; colon = text.find(':', colon)) {
    Span span{skip_back(text, colon, is_hex), skip(text, colon, in_address)};
    colon = span.end;
    if (span.size() < 5 || is_alnum(char_at(text, span.end))) continue;
    if (char_at(text, span.end) == '.' && is_digit(char_at(text, span.end + 1))) continue;  // It ends as IPv4.
    if (is_alnum(char_at(text, span.begin - 1)) || (text[span.begin] == ':' && text[span.begin + 1] != ':'))
      span.begin = text.find(':', span.begin) + 1;  // `addr:2001:db8::1`
    if (text[span.end - 1] == ':' && text[span.end - 2] != ':') --span.end;
    const std::string_view run = span.of(text);
    // Eight pairs of digits are a fingerprint, and `Face::add` is C++.
    if (std::count(run.begin(), run.end(), ':') < 2 || !any_is(run, is_digit) || (run.size() == 23 && run[2] == ':'))
      continue;
    auto address = read_ipv6(run);
    if (!address) {  // Java appends the port without brackets.
      span.end = span.begin + run.rfind(':');
      address = read_ipv6(span.of(text));
    }
    if (address && !IN6_IS_ADDR_LOOPBACK(&*address) && !IN6_IS_ADDR_UNSPECIFIED(&*address))
      findings.push_back({span, rule, Subject::host, Spread::no});
  }
}

}  // namespace

void find_ip_addresses(std::string_view text, RuleIndex rule, Findings& findings) {
  find_ipv4(text, rule, findings);
  find_ipv6(text, rule, findings);
}

void find_resolved_hosts(std::string_view text, RuleIndex rule, const ValueWords& words, Findings& findings) {
  for (std::size_t slash = text.find('/'); slash != npos; slash = text.find('/', slash + 1)) {
    const auto in_number = [](char c) { return is_digit(c) || c == '.'; };
    const Span address{slash + 1, skip(text.substr(0, slash + 17), slash + 1, in_number)};
    const auto octets = read_ipv4(address.of(text));
    if (!octets && !has_at(text, address.begin, "<unresolved>")) continue;
    const Span host{skip_back(text, slash, is_name_char), slash};
    const char before = char_at(text, host.begin - 1);
    const bool stands_alone = is_space(before) || is_quote(before) || is_one_of(before, "[(=,:");
    if (!stands_alone || char_at(text, address.end) == '/' || !any_is(host.of(text), is_letter)) continue;
    // `Agent/11.2.3.4` is a product and its version.
    if (octets && !is_private(*octets) && char_at(text, address.end) != ':') continue;
    if (!is_anonymous_host(host.of(text), words)) findings.push_back({host, rule, Subject::host});
  }
}

std::string canonical_host(std::string_view host) {
  const auto address = contains(host, ":") ? read_ipv6(host) : std::nullopt;
  if (!address) return lowered(host);
  std::array<char, INET6_ADDRSTRLEN> shortest{};
  return inet_ntop(AF_INET6, &*address, shortest.data(), shortest.size());
}

}  // namespace jfr::filters
