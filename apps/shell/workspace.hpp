#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/query/query.hpp"
#include "analysis/sizes/summary.hpp"
#include "apps/shell/recording_set.hpp"

namespace jfr::app {

class Session;

// A value that the shell can paste into a line, or calculate with.
struct Scalar {
  static Scalar of(const jfrpath::Datum& datum);
  // A number if it spells one, and text otherwise.
  static Scalar from_word(const std::string& word);

  jfrpath::Literal value;
  std::string text;
};

struct Variable {
  bool is_query() const { return !query.empty(); }
  // Runs the query, unless what it gave last time has the first `count` rows and what `reach` names.
  const query::Rows& rows(std::size_t count = 1, const query::Reach& reach = {});

  Scalar scalar;
  std::string query;
  std::weak_ptr<Session> session;  // That the query is about.
  std::shared_ptr<const query::Rows> cached;
  query::Reach cached_reach;
};

using Variables = std::map<std::string, Variable, std::less<>>;

// An open recording.
class Session {
 public:
  // Reads the first chunk, and throws if there is none.
  Session(std::size_t id, const std::string& path, std::string alias, const Invocation& invocation,
          const InputOptions& input);

  // These read the recording when they are first asked.
  const std::vector<std::shared_ptr<const Metadata>>& metadata();
  const Summary& summary();
  bool has_events(std::string_view type_glob);

  const std::size_t id;
  const std::string path;
  const std::string alias;
  RecordingSet recordings;
  Variables variables;

 private:
  std::vector<std::shared_ptr<const Metadata>> metadata_;
  std::optional<Summary> summary_;
};

// The shell's open recordings and variables. Mistakes throw Error.
class Workspace {
 public:
  explicit Workspace(Invocation invocation) : invocation_(std::move(invocation)) {}

  Session& open(const std::string& path, const std::optional<std::string>& alias, const InputOptions& input);
  // By alias, number or path.
  std::shared_ptr<Session> find(const std::string& name) const;
  void use(const std::string& name) { current_ = find(name); }
  void close(const Session& session);

  const std::vector<std::shared_ptr<Session>>& sessions() const { return sessions_; }
  bool has_current() const { return current_ != nullptr; }
  const std::shared_ptr<Session>& current() const;

  // Without an open recording, every variable is global.
  Variables& scope(bool global) { return global || !current_ ? globals_ : current_->variables; }
  // The current recording's, or else the global one.
  Variable* find_variable(std::string_view name);
  Variable& variable(std::string_view name);
  std::vector<std::string> variable_names();

 private:
  Invocation invocation_;
  std::vector<std::shared_ptr<Session>> sessions_;
  std::shared_ptr<Session> current_;
  std::size_t last_id_ = 0;
  Variables globals_;
};

}  // namespace jfr::app
