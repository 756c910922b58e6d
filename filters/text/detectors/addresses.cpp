#include <arpa/inet.h>

#include <array>
#include <optional>

#include "filters/text/detector.hpp"
#include "filters/text/detectors/addresses.hpp"

namespace jfr::filters {
namespace {

using Octets = std::array<int, 4>;

std::optional<Octets> read_ipv4(std::string_view text) {
  Octets octets{};
  std::size_t index = 0;
  int length = 0;
  for (const char c : text) {
    if (c == '.') {
      if (length == 0 || ++index == octets.size()) return {};
      length = 0;
      continue;
    }
    const bool leading_zero = length > 0 && octets[index] == 0;
    octets[index] = octets[index] * 10 + (c - '0');
    ++length;
    if (leading_zero || octets[index] > 255) return {};
  }
  return index == 3 && length > 0 ? std::optional(octets) : std::nullopt;
}

bool is_private(const Octets& octets) {
  const auto [a, b, c, d] = octets;
  return a == 10 || a == 127 || (a == 172 && b / 16 == 1) || (a == 192 && b == 168);
}

// The arcs of X.500, of elliptic curves and of the CA/Browser Forum have identifiers of four numbers.
bool is_object_id(const Octets& octets) {
  const auto [a, b, c, d] = octets;
  return (a == 2 && (b == 5 || (b == 23 && c == 140))) ||
         (a == 1 && b == 3 && (c == 6 || c == 14 || c == 101 || c == 132));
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
  if (name.ends_with("version") || is_among(name, {"build", "release", "oid", "objectid", "extension"})) return true;
  if (is_object_id(octets)) return true;
  if (is_private(octets)) return false;
  const bool product = before == '/' && is_letter(char_at(text, span.begin - 2));
  if (product && octets[2] == 0 && octets[3] == 0) return true;  // Chrome/120.0.0.0
  const bool in_name = is_one_of(before, "-_") || (is_one_of(after, "-_.") && is_alnum(next));
  const bool in_path = is_one_of(before, "/\\@") && is_one_of(after, "/\\)") && !has_before(text, span.begin, "//");
  return octets[0] < 32 && (in_name || in_path);
}

void find_ipv4(const Scan& scan, RuleIndex rule) {
  const std::string_view text = scan.text;
  const auto in_number = [](char c) { return is_digit(c) || c == '.'; };
  for (std::size_t dot = text.find('.'); dot != npos; dot = text.find('.', dot + 1)) {
    if (!is_digit(char_at(text, dot - 1))) continue;
    Span span{skip_back(text, dot, is_digit), skip(text, dot, in_number)};
    dot = span.end - 1;
    span.end = skip_back(text, span.end, [](char c) { return c == '.'; });
    if (span.size() < 7 || span.size() > 15 || is_letter(char_at(text, span.end))) continue;
    const auto octets = read_ipv4(span.of(text));
    if (!octets || (*octets)[0] == 0 || (*octets)[0] == 255 || *octets == Octets{127, 0, 0, 1}) continue;
    if (!is_version(text, span, *octets)) scan.add(span, rule, Subject::host);
  }
}

std::optional<in6_addr> read_ipv6(std::string_view text) {
  in6_addr address{};
  if (text.size() >= INET6_ADDRSTRLEN || inet_pton(AF_INET6, std::string(text).c_str(), &address) != 1) return {};
  return address;
}

bool is_in_pairs(std::string_view run, char separator) {
  for (std::size_t at = 0; at < run.size(); ++at)
    if (at % 3 == 2 ? run[at] != separator : !is_hex(run[at])) return false;
  return run.size() % 3 == 2;
}

void find_macs(const Scan& scan, RuleIndex rule) {
  constexpr std::size_t size = 17;
  for (const char separator : {':', '-'}) {
    if (!contains(scan.text, separator)) continue;
    for_each_run(
        scan.text, [&](char c) { return is_alnum(c) || c == separator; },
        [&](Span run) {
          // `mac:52:54:…` and `52:54:…: no route`
          const std::size_t first_end = skip(scan.text, run.begin, is_alnum);
          if (first_end - run.begin > 2) run.begin = std::min(first_end + 1, run.end);
          const std::string_view address = core_of(scan.text, run).of(scan.text);
          const bool is_blank_address = all_are(address, [&](char c) { return is_one_of(c, "0fF") || c == separator; });
          const bool may_be_a_time = separator == '-' && !any_is(address, is_letter);
          if (address.size() == size && is_in_pairs(address, separator) && !is_blank_address && !may_be_a_time)
            scan.add(core_of(scan.text, run), rule, Subject::user);
        });
  }
}

void find_ipv6(const Scan& scan, RuleIndex rule) {
  const std::string_view text = scan.text;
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
    // Pairs of digits are a fingerprint or a serial number, and `Face::add` is C++.
    if (std::ranges::count(run, ':') < 2 || !any_is(run, is_digit) || is_in_pairs(run, ':')) continue;
    auto address = read_ipv6(run);
    if (!address) {  // Java appends the port without brackets.
      span.end = span.begin + run.rfind(':');
      address = read_ipv6(span.of(text));
    }
    if (address && !IN6_IS_ADDR_LOOPBACK(&*address) && !IN6_IS_ADDR_UNSPECIFIED(&*address))
      scan.add(span, rule, Subject::host);
  }
}

}  // namespace

Detector ip_addresses(RuleIndex rule) {
  // An IPv6 address has `::`, or groups on both sides of a colon.
  return {{.patterns = {{{digits, ".", digits}}, {{":", ":"}}, {{hex_digits, ":", hex_digits}}}},
          [rule](const Scan& scan) {
            if (scan.context.name.version) return;
            find_ipv4(scan, rule);
            find_ipv6(scan, rule);
          }};
}

Detector mac_addresses(RuleIndex rule) {
  const BytePattern pairs = BytePattern::run(hex_digits + ":-", 16);
  return {{.patterns = {{{":-", hex_digits, hex_digits}}}}, [rule, finder = RunFinder(pairs)](const Scan& scan) {
            if (!scan.context.name.version && !finder.next(scan.text).empty()) find_macs(scan, rule);
          }};
}

bool is_address_after_name(std::string_view text, std::size_t at) {
  if (has_at(text, at, "<unresolved>")) return true;
  if (char_at(text, skip(text.substr(0, at + 3), at, is_digit)) != '.') return false;
  const Span address{at, skip(text.substr(0, at + 16), at, [](char c) { return is_digit(c) || c == '.'; })};
  const auto octets = read_ipv4(address.of(text));
  // `Agent/11.2.3.4` is a product and its version.
  return octets && char_at(text, address.end) != '/' && (is_private(*octets) || char_at(text, address.end) == ':');
}

std::string canonical_host(std::string_view host) {
  const auto address = contains(host, ":") ? read_ipv6(host) : std::nullopt;
  if (!address) return lowered(host);
  std::array<char, INET6_ADDRSTRLEN> shortest{};
  return inet_ntop(AF_INET6, &*address, shortest.data(), shortest.size());
}

}  // namespace jfr::filters
