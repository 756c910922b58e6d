#include "apps/shell/workspace.hpp"

#include <fmt/core.h>

#include "filters/jfrpath/label.hpp"
#include "filters/selection/names.hpp"
#include "filters/selection/suggestions.hpp"
#include "libjfr/io/recording_names.hpp"

namespace jfr::app {

using jfrpath::Datum;

Scalar Scalar::of(const Datum& datum) {
  jfrpath::Arena arena;
  Scalar scalar{{.unit = datum.unit()}, std::string(label(datum, arena))};
  if (datum.kind() == Datum::Kind::boolean) {
    scalar.value.value = datum.boolean();
  } else if (datum.kind() == Datum::Kind::integer) {
    scalar.value.value = datum.integer();
  } else if (datum.kind() == Datum::Kind::real) {
    scalar.value.value = datum.number();
  } else if (!datum.is_null()) {
    scalar.value.value = scalar.text;
  }
  return scalar;
}

Scalar Scalar::from_word(const std::string& word) {
  if (word == "true" || word == "false") return {{word == "true"}, word};
  return {jfrpath::parse_number(word).value_or(jfrpath::Literal{word}), word};
}

const query::Rows& Variable::rows(std::size_t count, const query::Reach& reach) {
  constexpr std::size_t usual_count = 1000;
  const bool reached = reach.depth <= cached_reach.depth && std::ranges::includes(cached_reach.names, reach.names);
  if (cached && reached && cached->first.size() >= std::min(count, cached->count)) return *cached;
  const std::shared_ptr<Session> open = session.lock();
  if (!open) throw Error("the recording that this variable is about has been closed");
  query::Reach wider = cached_reach;
  wider.add(reach);
  cached =
      std::make_shared<query::Rows>(query::Query(query).keep(open->recordings, std::max(count, usual_count), wider));
  cached_reach = wider;
  return *cached;
}

Session::Session(std::size_t id, const std::string& path, std::string alias, const Invocation& invocation,
                 const InputOptions& input)
    : id(id), path(path), alias(std::move(alias)), recordings({path}, invocation, {input, nullptr, true}) {
  if (recordings.size() > 1)
    throw Error(fmt::format("{} holds {} recordings; open one of them", path, recordings.size()));
  query::read_chunks(recordings, false, [](const auto&... /*chunk*/) {}, [] { return true; });
}

const std::vector<std::shared_ptr<const Metadata>>& Session::metadata() {
  if (!metadata_.empty()) return metadata_;
  std::vector<std::shared_ptr<const Metadata>> found;
  const auto note = [&](const Chunk& chunk, const query::Origin& /*origin*/) {
    const auto metadata = chunk.metadata().shared_from_this();
    if (std::ranges::find(found, metadata) == found.end()) found.push_back(metadata);
  };
  query::read_chunks(recordings, false, note);
  return metadata_ = std::move(found);
}

const Summary& Session::summary() {
  if (!summary_) {
    const auto pass = std::make_shared<SummaryPass>();
    recordings.read({[&](const auto&...) { return std::shared_ptr<Pass>(pass); }});
    summary_ = pass->summary();
  }
  return *summary_;
}

bool Session::has_events(std::string_view type_glob) {
  return std::ranges::any_of(summary().events, [&](const auto& row) {
    return row.second.count > 0 && filters::type_name_matches(type_glob, row.first);
  });
}

Session& Workspace::open(const std::string& path, const std::optional<std::string>& alias, const InputOptions& input) {
  const auto taken = [&](const std::string& name) {
    return std::ranges::any_of(sessions_, [&](const auto& session) { return session->alias == name; });
  };
  if (alias && taken(*alias)) throw Error(fmt::format("a recording is already open as {}", *alias));
  std::string name =
      alias.value_or(path == "-" ? "stdin" : recording_stem(std::filesystem::path(path).filename().string()));
  if (name.empty() || taken(name)) name += fmt::format("-{}", last_id_ + 1);
  current_ = std::make_shared<Session>(last_id_ + 1, path, name, invocation_, input);
  ++last_id_;
  sessions_.push_back(current_);
  return *current_;
}

std::shared_ptr<Session> Workspace::find(const std::string& name) const {
  std::vector<std::string> aliases;
  for (const auto& session : sessions_) {
    if (session->alias == name) return session;
    aliases.push_back(session->alias);
  }
  for (const auto& session : sessions_) {
    if (std::to_string(session->id) == name || session->path == name) return session;
  }
  throw Error(fmt::format("no open recording is called {}{}", name, filters::suggestion(name, aliases)));
}

void Workspace::close(const Session& session) {
  const bool was_current = current_.get() == &session;
  std::erase_if(sessions_, [closing = &session](const auto& open) { return open.get() == closing; });
  if (was_current) current_ = sessions_.empty() ? nullptr : sessions_.back();
}

const std::shared_ptr<Session>& Workspace::current() const {
  if (!current_) throw Error("no recording is open; use 'open PATH'");
  return current_;
}

Variable* Workspace::find_variable(std::string_view name) {
  for (const bool global : {false, true}) {
    if (const auto found = scope(global).find(name); found != scope(global).end()) return &found->second;
  }
  return nullptr;
}

Variable& Workspace::variable(std::string_view name) {
  if (Variable* found = find_variable(name)) return *found;
  throw Error(fmt::format("there is no variable {}{}", name, filters::suggestion(name, variable_names())));
}

std::vector<std::string> Workspace::variable_names() {
  std::vector<std::string> names;
  for (const bool global : {false, true}) {
    for (const auto& [name, variable] : scope(global)) names.push_back(name);
  }
  return names;
}

}  // namespace jfr::app
