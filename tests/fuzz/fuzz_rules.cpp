// Rule files, and what they do to a recording.

#include "filters/redaction/redactor.hpp"
#include "tests/fuzz/invariant.hpp"
#include "tests/fuzz/seed_recordings.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using jfr::filters::Policy;
  static const std::string recording = jfr::fuzz::modern_recording();
  jfr::Treatment treatment;
  try {
    jfr::filters::Redactor(
        Policy::none().set_key(jfr::fuzz::fixed_key).add_rules(std::string(jfr::as_text({data, size}))))
        .add_to(treatment);
  } catch (const jfr::Error&) {
    return 0;
  }
  jfr::fuzz::check_scrub(jfr::as_bytes(recording), treatment);
  return 0;
}
