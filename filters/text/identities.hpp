#pragma once

#include <string>

#include "filters/text/finding.hpp"
#include "filters/text/word_set.hpp"

// Finds people and machines by the shape of their names.
namespace jfr::filters {

bool is_email(std::string_view text);

// `localhost`, and public sites that say nothing about who made the recording.
bool is_anonymous_host(std::string_view host, const ValueWords& words);

// Judges names on one thread, and remembers the last, since the next is usually the same.
class HostJudge {
 public:
  enum class Kind : std::uint8_t {
    anonymous,
    qualified,  // It has a dot and ends in a known domain. `java.io` and `jdk.internal` are packages.
    other,
  };

  explicit HostJudge(const ValueWords& words) : words_(words) {}
  Kind judge(std::string_view name);

 private:
  const ValueWords& words_;
  std::string last_name_;
  Kind last_kind_ = Kind::other;
};

// The user and the host of each address.
void find_emails(std::string_view text, RuleIndex rule, Findings& findings);

// Hosts and users in URLs.
void find_url_identities(std::string_view text, RuleIndex rule, HostJudge& hosts, Findings& findings);

void find_qualified_hosts(std::string_view text, RuleIndex rule, HostJudge& hosts, Findings& findings);

// The user in `/home/NAME`, `/Users/NAME` and `C:\Users\NAME`, where `folder` is `home` or `Users`.
void find_home_folder(std::string_view text, Span folder, RuleIndex rule, Findings& findings);

}  // namespace jfr::filters
