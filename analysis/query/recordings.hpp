#pragma once

#include <functional>
#include <memory>

#include "libjfr/writing/treatment.hpp"

namespace jfr::query {

// Thrown in the place of a result that the user no longer wants.
class Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}
};

// What a query runs on: one or more recordings, taken as one.
class Recordings {
 public:
  struct Reading {
    std::function<std::shared_ptr<Pass>(const Treatment& treatment, std::size_t index)> make_pass;
    std::function<bool()> enough;  // Asked between recordings, if there is one.
    bool last = true;              // Otherwise the recordings will be read again.
  };

  virtual ~Recordings() = default;

  virtual std::size_t size() const = 0;
  // As the user knows it. Without one, events go by the name of their file.
  virtual std::string name(std::size_t /*index*/) const { return {}; }
  // Runs a pass over each, in order.
  virtual void read(const Reading& reading) = 0;
  // Called often, from any thread.
  virtual void throw_if_cancelled() const {}
};

}  // namespace jfr::query
