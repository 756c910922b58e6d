#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <vector>

#include "libjfr/api/binder.hpp"
#include "libjfr/pipeline/pipeline.hpp"
#include "libjfr/reading/metadata_memo.hpp"

namespace jfr::detail {

// Runs of whole records.
using Runs = std::vector<Bytes>;

// The inside of a Context. Thread-safe.
class ContextState {
 public:
  explicit ContextState(std::size_t threads) : options_{threads} {}

  // Keeps the metadata alive. Throws BindingError.
  std::shared_ptr<const Binding> bind(const CppType& shape, const Type& type, const Metadata& metadata);
  // Keeps the metadata's plans for later recordings.
  void remember(const Metadata& metadata) { bindings_of(metadata); }

  Runs take_runs();
  void give_back(Runs runs);

  void run(Job job);

  std::chrono::nanoseconds total_time() const { return std::chrono::nanoseconds(total_nanos_); }
  std::uint64_t compiled_bindings() const { return compiled_bindings_; }

 private:
  struct Bindings {
    mutable std::map<std::pair<const void*, const Type*>, BoundStruct> by_struct_and_type;  // Under mutex_.
  };

  std::shared_ptr<const Bindings> bindings_of(const Metadata& metadata);

  PipelineOptions options_;
  MetadataMemo<Bindings> bindings_;
  std::mutex mutex_;
  std::vector<Runs> spare_runs_;
  std::atomic<std::int64_t> total_nanos_ = 0;
  std::atomic<std::uint64_t> compiled_bindings_ = 0;
};

}  // namespace jfr::detail
