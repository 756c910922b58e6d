#pragma once

#include "libjfr/io/output.hpp"

namespace jfr {

// Appends to a string, which must outlive it.
class MemoryOutput final : public Output {
 public:
  explicit MemoryOutput(std::string& target) : target_(target), start_(target.size()) {}

  void write(std::span<const Bytes> pieces) override {
    for (const Bytes piece : pieces) target_.append(as_text(piece));
  }
  bool can_patch() const override { return true; }
  void patch(std::uint64_t offset, Bytes bytes) override {
    target_.replace(start_ + offset, bytes.size(), as_text(bytes));
  }
  void commit() override {}

 private:
  std::string& target_;
  std::size_t start_;
};

inline std::unique_ptr<Output> memory_output(std::string& target) { return std::make_unique<MemoryOutput>(target); }

}  // namespace jfr
