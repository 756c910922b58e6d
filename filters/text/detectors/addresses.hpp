#pragma once

#include <string>
#include <string_view>

namespace jfr::filters {

// Whether what stands at `at` is what Java prints after the name in `db-1/10.0.0.7:5432`.
bool is_address_after_name(std::string_view text, std::size_t at);

// One spelling for each host: lower case, and an IPv6 address in its shortest form.
std::string canonical_host(std::string_view host);

}  // namespace jfr::filters
