#pragma once

#include <vector>

#include "libjfr/encoding/buffer.hpp"

namespace jfr {

// Output made of runs of the input, which are not copied, and of new bytes between them.
class Rope {
 public:
  // The run must outlive the rope.
  void refer_to(Bytes run) {
    if (run.size() < shortest_reference) return own_.append(run);
    references_.push_back({own_.size(), run});
    referred_bytes_ += run.size();
  }
  // Append here to append to the rope.
  Buffer& own() { return own_; }

  std::size_t size() const { return own_.size() + referred_bytes_; }
  std::size_t memory() const { return own_.capacity() + references_.size() * sizeof(Reference); }

  // From the first run that it refers to, to the last.
  Bytes referred_span() const {
    if (references_.empty()) return {};
    return {references_.front().run.data(), std::to_address(references_.back().run.end())};
  }

  std::vector<Bytes> pieces() const {
    std::vector<Bytes> all;
    std::size_t taken = 0;
    const auto take_own = [&](std::size_t end) {
      if (end > taken) all.push_back(own_.bytes().subspan(taken, end - taken));
      taken = end;
    };
    for (const Reference& reference : references_) {
      take_own(reference.after_own);
      all.push_back(reference.run);
    }
    take_own(own_.size());
    return all;
  }

 private:
  // Below this, a copy is cheaper than a piece of its own in the system call.
  static constexpr std::size_t shortest_reference = 1024;

  struct Reference {
    std::size_t after_own;
    Bytes run;
  };

  Buffer own_;
  std::vector<Reference> references_;
  std::size_t referred_bytes_ = 0;
};

}  // namespace jfr
