#pragma once

#include "libjfr/codegen/catalog.hpp"
#include "libjfr/writing/event_pass.hpp"

namespace jfr::codegen {

// Adds each chunk's types to a catalog, in file order. It looks at no event.
class CatalogPass : public EventPass {
 public:
  CatalogPass(Treatment treatment, Catalog& catalog) : EventPass(std::move(treatment)), catalog_(catalog) {}

 private:
  class Task : public ChunkTask {
   public:
    explicit Task(Delivery delivery) : delivery_(std::move(delivery)) {}

    SliceSize slice_size() const override { return SliceSize::whole_chunk(); }
    Delivery finish() override { return std::move(delivery_); }

   private:
    Delivery delivery_;
  };

  std::unique_ptr<ChunkTask> read(const Chunk& chunk, EventSelector selector) override {
    return std::make_unique<Task>(
        Delivery{[this, &chunk, selector = std::move(selector)] { catalog_.add(chunk.metadata(), selector); }});
  }

  Catalog& catalog_;
};

}  // namespace jfr::codegen
