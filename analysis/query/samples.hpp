#pragma once

// The root `samples/KIND`, whose rows are the places of a profile.

#include <vector>

#include "analysis/profiles/profile.hpp"
#include "analysis/profiles/stack_reader.hpp"
#include "analysis/query/row_context.hpp"

namespace jfr::query {

// Throws QueryError unless the selector names a kind of profile.
profiles::ProfileRequest profile_named(const jfrpath::Selector& selector);

// Adds to `detail` what the query reads of stacks.
void add_stack_detail(const jfrpath::Query& query, profiles::StackDetail& detail);

// They refer to the profile.
std::vector<Datum> sample_rows(const profiles::Profile& profile, const jfrpath::Query& query, Arena& arena);
Shape sample_shape();

}  // namespace jfr::query
