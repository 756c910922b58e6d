#include "libjfr/model/scalars.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "libjfr/encoding/utf8.hpp"

namespace jfr {

void put_real(Buffer& out, double number, bool single_precision) {
  if (std::isnan(number)) return out.append("NaN");
  if (std::isinf(number)) return out.append(number < 0 ? "-Infinity" : "Infinity");

  const double size = std::abs(number);
  const auto format =
      size == 0 || (size >= 1e-3 && size < 1e7) ? std::chars_format::fixed : std::chars_format::scientific;
  std::array<char, 32> digits;
  const char* end = single_precision
                        ? std::to_chars(digits.begin(), digits.end(), static_cast<float>(number), format).ptr
                        : std::to_chars(digits.begin(), digits.end(), number, format).ptr;
  const std::string_view text(digits.data(), end);
  const std::string_view mantissa = format == std::chars_format::fixed ? text : text.substr(0, text.find('e'));
  out.append(mantissa);
  if (mantissa.find('.') == std::string_view::npos) out.append(".0");
  if (mantissa.size() == text.size()) return;
  const std::string_view exponent = text.substr(mantissa.size() + 1);
  out.append(exponent.front() == '-' ? "E-" : "E");
  out.append(exponent.substr(exponent.find_first_not_of("+-0")));
}

std::string valid_utf8(std::string_view text) {
  Buffer padded;
  padded.append(text);
  std::string scratch;
  return std::string(StoredString{StringEncoding::utf8, padded.bytes()}.text(scratch));
}

std::string character_text(const Value& value) {
  std::string text;
  append_utf8(text, static_cast<char32_t>(value.integer()));
  return text;
}

}  // namespace jfr
