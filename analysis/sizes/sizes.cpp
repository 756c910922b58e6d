#include "analysis/sizes/sizes.hpp"

#include <algorithm>

#include "analysis/sizes/event_meter.hpp"
#include "libjfr/encoding/encode.hpp"

namespace jfr {
namespace {

struct SliceSizes {
  std::vector<std::unique_ptr<EventMeter>> meters;  // By type index.
  Summary::Row undeclared;
  std::uint64_t metadata = 0;
  std::uint64_t checkpoints = 0;
  std::uint64_t unselected = 0;
};

template <class Rows>
auto& row_of(Rows& rows, std::string_view name) {
  const auto found = rows.find(name);
  return found != rows.end() ? found->second : rows[std::string(name)];
}

// Fields go by name, and nearly always come in the same order.
FieldSizes& field_of(EventSizes& event, std::string_view name, std::size_t likely_index) {
  if (likely_index < event.fields.size() && event.fields[likely_index].name == name) return event.fields[likely_index];
  const auto found = std::find_if(event.fields.begin(), event.fields.end(),
                                  [&](const FieldSizes& field) { return field.name == name; });
  return found != event.fields.end() ? *found : event.fields.emplace_back(FieldSizes{.name = std::string(name)});
}

}  // namespace

std::uint64_t EventSizes::bytes() const {
  std::uint64_t total = size_bytes + type_id_bytes + spare_bytes;
  for (const FieldSizes& field : fields) total += field.bytes;
  return total;
}

void EventSizes::add(const EventSizes& other) {
  count += other.count;
  size_bytes += other.size_bytes;
  type_id_bytes += other.type_id_bytes;
  spare_bytes += other.spare_bytes;
  if (fields.empty()) {
    for (const FieldSizes& more : other.fields) fields.push_back({.name = more.name});
  }
  for (const FieldSizes& more : other.fields) {
    FieldSizes& field = field_of(*this, more.name, &more - other.fields.data());
    field.bytes += more.bytes;
    field.savings.zero_default += more.savings.zero_default;
    field.savings.zigzag += more.savings.zigzag;
    field.savings.difference += more.savings.difference;
    field.masks.add(more.masks);
  }
  boolean_bytes += other.boolean_bytes;
  mask_bytes += other.mask_bytes;
  if (mask_width == 0) mask_width = other.mask_width;
  if (mask_width == other.mask_width) wide_masks.add(other.wide_masks);
}

class SizesPass::Task : public ChunkTask {
 public:
  Task(Sizes& sizes, const Chunk& chunk, const Treatment& treatment)
      : sizes_(sizes),
        chunk_(chunk),
        selects_(!treatment.selections.empty()),
        selector_(treatment.selector(chunk)),
        constants_(chunk) {}

  Delivery process(Bytes records) override {
    const Metadata& metadata = chunk_.metadata();
    SliceSizes slice{.meters = std::vector<std::unique_ptr<EventMeter>>(metadata.types().size())};
    ReachableConstants::Marker marker(constants_);
    for (const Record& record : Records(records)) {
      const Type* type = metadata.event_type(record.type_id);
      if (selects_ && record.is_event() && (type == nullptr || !selector_.keeps(*type, record))) {
        slice.unselected += record.size();
      } else if (type != nullptr) {
        std::unique_ptr<EventMeter>& meter = slice.meters[type->index];
        if (!meter) meter = std::make_unique<EventMeter>(chunk_, *type);
        meter->measure(record, marker);
      } else if (record.is_event()) {
        slice.undeclared += {1, record.size()};
      } else {
        (record.type_id == Record::metadata_id ? slice.metadata : slice.checkpoints) += record.size();
      }
    }
    return {[this, slice = std::move(slice)] { add(slice); }, records.size()};
  }

  Delivery finish() override {
    constants_.follow();
    std::vector<std::pair<const Type*, Sizes::Pool>> pools;
    for (const Type& type : chunk_.metadata().types()) {
      if (chunk_.constants(type).empty()) continue;
      Sizes::Pool& pool = pools.emplace_back(&type, Sizes::Pool{}).second;
      for (const Constant& constant : chunk_.constants(type)) {
        (constants_.marked(constant) ? pool.reachable : pool.unreachable) +=
            {1, varint_size(constant.key) + constant.size};
      }
    }
    return {[this, pools = std::move(pools)] { close(pools); }};
  }

 private:
  void add(const SliceSizes& slice) {
    for (const Type& type : chunk_.metadata().types()) {
      EventMeter* meter = slice.meters[type.index].get();
      if (meter == nullptr) continue;
      has_events_ = true;
      row_of(sizes_.events, type.name).add(meter->take_sizes());
      for (const Field& field : type.fields) {
        if (field.type->kind == TypeKind::string) strings_[{&type, &field}].add(meter->strings(field));
      }
    }
    sizes_.undeclared += slice.undeclared;
    unselected_bytes_ += slice.unselected;
    metadata_bytes_ += slice.metadata;
    checkpoint_bytes_ += slice.checkpoints;
  }

  void close(const std::vector<std::pair<const Type*, Sizes::Pool>>& pools) {
    if (selects_ && !has_events_) return;
    sizes_.bytes += chunk_.bytes().size() - unselected_bytes_;
    sizes_.translated = sizes_.translated || chunk_.translated();
    sizes_.headers += ChunkHeader::encoded_size;
    sizes_.metadata += chunk_.metadata_record().size();
    sizes_.superseded_metadata += less(metadata_bytes_, chunk_.metadata_record().size());
    for (const auto& [type, pool] : pools) {
      Sizes::Pool& row = row_of(sizes_.pools, type->name);
      row.reachable += pool.reachable;
      row.unreachable += pool.unreachable;
      checkpoint_bytes_ = less(checkpoint_bytes_, pool.reachable.bytes + pool.unreachable.bytes);
    }
    sizes_.checkpoint_overhead += checkpoint_bytes_;
    for (const auto& [place, uses] : strings_) {
      const auto [type, field] = place;
      field_of(row_of(sizes_.events, type->name), field->name, field->index).savings.pooling += uses.savings();
    }
  }

  std::uint64_t less(std::uint64_t records, std::uint64_t part) const {
    if (part > records) throw_decode_error(chunk_.bytes().data(), "the header leads into the middle of a record");
    return records - part;
  }

  Sizes& sizes_;
  const Chunk& chunk_;
  bool selects_;
  EventSelector selector_;
  ReachableConstants constants_;
  bool has_events_ = false;
  std::uint64_t unselected_bytes_ = 0;
  std::uint64_t metadata_bytes_ = 0;
  std::uint64_t checkpoint_bytes_ = 0;
  std::map<std::pair<const Type*, const Field*>, StringUses> strings_;  // A pool serves one chunk.
};

std::unique_ptr<ChunkTask> SizesPass::start(const Chunk& chunk) {
  return std::make_unique<Task>(sizes_, chunk, treatment_);
}

}  // namespace jfr
