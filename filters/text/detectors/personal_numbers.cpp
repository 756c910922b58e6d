// Numbers that their form or their checksum gives away.

#include <numeric>

#include "filters/text/detector.hpp"

namespace jfr::filters {
namespace {

bool in_grouped_number(char c) { return is_digit(c) || c == ' ' || c == '-'; }

// One pattern serves cards and IBANs.
BytePattern grouped_number() { return BytePattern::run(capitals + digits + " -", 13); }

// Calls `visit(Span)` for each run of characters that pass `test`, in the stretches that can hold such a number.
template <class Test, class Visit>
void for_each_group(std::string_view padded, std::ptrdiff_t fewest_digits, Test test, Visit visit) {
  static const RunFinder stretches(grouped_number());
  for (Span all = stretches.next(padded); !all.empty(); all = stretches.next(padded, all.end)) {
    if (std::ranges::count_if(all.of(padded), [](char c) { return is_digit(c); }) < fewest_digits) continue;
    for_each_run(all.of(padded), test, [&](Span run) { visit(Span{all.begin + run.begin, all.begin + run.end}); });
  }
}

bool passes_luhn(std::string_view number) {
  int sum = 0;
  for (std::size_t place = 0; place < number.size(); ++place) {
    const int product = (number[number.size() - 1 - place] - '0') << place % 2;
    sum += product / 10 + product % 10;
  }
  return sum % 10 == 0;
}

// One in ten numbers passes the checksum, so the issuer must fit the length too. Longs of 19 digits are everywhere.
bool fits_an_issuer(std::string_view number, bool grouped) {
  const int two = (number[0] - '0') * 10 + (number[1] - '0');
  switch (number.size()) {
    case 13: return two / 10 == 4;
    case 14: return two == 30 || two == 36 || two == 38;
    case 15: return two == 34 || two == 37;
    case 16: return two / 10 == 4 || two / 10 == 5 || two / 10 == 6 || two == 35 || (two >= 22 && two <= 27);
    default: return grouped && number.size() > 16 && two >= 40 && two < 70;
  }
}

// The longest card number that starts at `begin`, in one piece or in groups of three to six digits.
Span card_at(std::string_view text, std::size_t begin) {
  Span card;
  std::string number;
  for (std::size_t at = begin;;) {
    const Span group{at, skip(text.substr(0, at + 20), at, is_digit)};
    const bool grouped = at > begin;
    if (group.size() < 3 || number.size() + group.size() > 19 || (grouped && group.size() > 6)) return card;
    number += group.of(text);
    const char next = char_at(text, group.end);
    const bool ends = !is_alnum(next) && (next != '.' || !is_digit(char_at(text, group.end + 1)));
    if (ends && fits_an_issuer(number, grouped) && passes_luhn(number)) card = {begin, group.end};
    if (!is_one_of(next, " -") || (!grouped && group.size() != 4)) return card;
    at = group.end + 1;
  }
}

void find_cards(const Scan& scan, RuleIndex rule) {
  for_each_group(scan.text, 13, is_digit, [&](Span group) {
    const char before = char_at(scan.text, group.begin - 1);
    const bool in_other_number =
        is_letter(before) ||
        (is_one_of(before, ".-") && is_hex(char_at(scan.text, group.begin - 2)) &&
         is_hex(char_at(scan.text, group.begin - 3)) && is_hex(char_at(scan.text, group.begin - 4))) ||
        (before == '.' && is_digit(char_at(scan.text, group.begin - 2)));
    if (!in_other_number) scan.add(card_at(scan.text, group.begin), rule);
  });
}

// Each country's IBANs have one length, from 15 to 34.
std::size_t iban_size(std::string_view country) {
  constexpr std::string_view sizes =
      "AD24 AE23 AL28 AT20 AZ28 BA20 BE16 BG22 BH22 BR29 BY28 CH21 CR22 CY28 CZ24 DE22 DK18 DO28 EE20 EG29 ES24 FI18 "
      "FO18 "
      "FR27 GB22 GE22 GI23 GL18 GR27 GT28 HR21 HU28 IE22 IL23 IQ23 IS26 IT27 JO30 KW30 KZ20 LB28 LC32 LI21 LT20 LU20 "
      "LV21 "
      "LY25 MC27 MD24 ME22 MK19 MN20 MR27 MT31 MU30 NL18 NO15 OM23 PK24 PL28 PS29 PT25 QA29 RO24 RS22 RU33 SA24 SC31 "
      "SD18 "
      "SE24 SI19 SK24 SM27 ST25 SV28 TL23 TN24 TR26 UA29 VA22 VG24 XK20";
  const std::size_t at = sizes.find(country);
  return at == npos ? 0 : (sizes[at + 2] - '0') * 10 + (sizes[at + 3] - '0');
}

Span iban_at(std::string_view text, std::size_t begin) {
  const std::size_t size = iban_size(text.substr(begin, 2));
  std::string number;
  std::size_t at = begin;
  for (; number.size() < size; ++at) {
    if (number.size() % 4 == 0 && is_one_of(char_at(text, at), " -")) ++at;
    if (!is_upper(char_at(text, at)) && !is_digit(char_at(text, at))) return {};
    number += text[at];
  }
  if (size == 0 || is_alnum(char_at(text, at))) return {};
  std::ranges::rotate(number, number.begin() + 4);
  const auto add = [](int rest, char c) {
    return (is_digit(c) ? rest * 10 + (c - '0') : rest * 100 + (c - 'A' + 10)) % 97;
  };
  return std::accumulate(number.begin(), number.end(), 0, add) == 1 ? Span{begin, at} : Span{};
}

void find_ibans(const Scan& scan, RuleIndex rule) {
  for_each_group(scan.text, 2, is_upper, [&](Span country) {
    const bool has_check_digits =
        is_digit(char_at(scan.text, country.end)) && is_digit(char_at(scan.text, country.end + 1));
    if (country.size() >= 2 && has_check_digits) scan.add(iban_at(scan.text, country.end - 2), rule);
  });
}

// `+44 20 7946 0958`, and North America's `(415) 555-0123` and `415-555-0123`.
Span phone_at(std::string_view text, std::size_t begin) {
  const std::string_view near = text.substr(0, begin + 26);
  const std::size_t limit = skip(near, begin + 1, [](char c) { return in_grouped_number(c) || is_one_of(c, "()."); });
  const Span phone{begin, skip_back(text, limit, [](char c) { return !is_digit(c); }, limit - begin)};
  std::string form(phone.of(text));
  std::ranges::replace_if(form, is_digit, '0');
  if (is_word_char(char_at(text, phone.end)) || char_at(text, phone.end) == ':') return {};
  if (text[begin] != '+') {
    for (const std::string_view usual : {"(000) 000-0000", "000-000-0000"})
      if (form.starts_with(usual) && !is_one_of(char_at(form, usual.size()), "0-"))
        return {begin, begin + usual.size()};
    return {};
  }
  const auto count = std::ranges::count(form, '0');
  const bool is_decimal = std::ranges::count(form, '.') == 1;
  const bool starts_well = is_digit(char_at(text, begin + 1)) && text[begin + 1] != '0';
  return starts_well && count >= 9 && count <= 15 && !is_decimal ? phone : Span{};
}

void find_phones(const Scan& scan, RuleIndex rule) {
  const std::string_view text = scan.text;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool may_start = text[at] == '+' || text[at] == '(' || (is_digit(text[at]) && char_at(text, at + 3) == '-');
    if (may_start && !is_name_char(char_at(text, at - 1))) scan.add(phone_at(text, at), rule, Subject::user);
  }
}

}  // namespace

Detector card_numbers(RuleIndex rule) {
  return {{.patterns = {grouped_number()}}, [rule](const Scan& scan) { find_cards(scan, rule); }};
}

Detector bank_accounts(RuleIndex rule) {
  return {{.patterns = {grouped_number()}}, [rule](const Scan& scan) { find_ibans(scan, rule); }};
}

Detector phone_numbers(RuleIndex rule) {
  return {{.patterns = {BytePattern::run(digits + " -().", 9)}}, [rule](const Scan& scan) { find_phones(scan, rule); }};
}

}  // namespace jfr::filters
