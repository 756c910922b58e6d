#include "tests/fuzz/layouts.hpp"

#include <algorithm>
#include <array>
#include <random>

#include "libjfr/encoding/element_tree.hpp"
#include "libjfr/encoding/encode.hpp"
#include "libjfr/io/input.hpp"
#include "libjfr/writing/chunk_copy.hpp"
#include "libjfr/writing/chunk_layout.hpp"
#include "tests/support/process.hpp"

namespace jfr::fuzz {
namespace {

constexpr std::array telling_events{"jdk.ExecutionSample",      "jdk.ActiveSetting",    "jdk.ObjectAllocationSample",
                                    "jdk.JavaMonitorEnter",     "jdk.ThreadPark",       "jdk.GarbageCollection",
                                    "jdk.JVMInformation",       "jdk.OldObjectSample",  "jdk.InitialSystemProperty",
                                    "profiler.WallClockSample", "datadog.MethodSample", "jdk.CPUTimeSample"};
constexpr std::array texts{"",
                           "main",
                           "a/B",
                           "[[I",
                           "(I[La/B;)V",
                           "(L",
                           "period",
                           "20 ms",
                           "wall",
                           "STATE_SLEEPING",
                           "DB_PASSWORD",
                           "-Dtoken=made-up-0815 https://u:pw@example.com/",
                           "\x1b<\"\xff"};

const Chunk& sample() {
  static const Chunk chunk(*open_input(test::source_dir() / "testdata/sample.jfr")->read()->next());
  return chunk;
}

std::string_view text_of(const Element& element, std::string_view key) {
  return element.attribute(key) == nullptr ? "" : *element.attribute(key);
}

void set(Element& element, std::string_view key, std::string_view value) {
  std::erase_if(element.attributes, [&](const auto& attribute) { return attribute.first == key; });
  if (!value.empty()) element.attributes.emplace_back(key, value);
}

// Labels and descriptions are most of the metadata, and no command does more than show them.
void drop_prose(Element& element) {
  std::erase_if(element.children, [](const Element& child) {
    const Type* type = child.name == "annotation"
                           ? sample().metadata().type(std::stoull(std::string(text_of(child, "class"))))
                           : nullptr;
    return type != nullptr && (type->name == "jdk.jfr.Label" || type->name == "jdk.jfr.Description");
  });
  std::ranges::for_each(element.children, drop_prose);
}

class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed) {}

  Buffer chunk() {
    const Buffer body = encode_elements(types());
    const auto bare = std::make_shared<Buffer>();
    bare->append(Bytes(ChunkHeader().encode()));
    put_metadata_record(*bare, 0, 0, body.bytes());
    ChunkHeader header = laid_out(sample().header(), 0, 0, bare->size() - ChunkHeader::encoded_size);
    header.checkpoint_offset = 0;
    const Chunk empty({header, bare->bytes(), bare, {}, true});

    Buffer events;
    CheckpointBuilder constants(empty);
    for (const Type& type : empty.metadata().types()) {
      for (std::uint64_t key = 1; key <= 2 && (!type.fields.empty() || type.kind == TypeKind::string); ++key) {
        Buffer value;
        put_value(value, type, 0);
        type.is_event ? put_record(events, type.id, value.bytes()) : constants.add(type, key, value.bytes());
      }
    }
    Buffer out;
    out.append(chunk_of_parts(empty, std::array{events.bytes()}, constants.encode().bytes(), body.bytes()).bytes);
    return out;
  }

 private:
  std::size_t below(std::size_t count) { return random_() % count; }
  template <class Range>
  auto& one_of(Range& range) {
    return range[below(range.size())];
  }

  Element types() {
    Element root = sample().metadata().tree().root;
    std::vector<Element>& classes = std::ranges::find(root.children, "metadata", &Element::name)->children;
    std::erase_if(classes, [&](const Element& type) {
      const bool telling = std::ranges::count(telling_events, text_of(type, "name")) > 0;
      return text_of(type, "superType") == "jdk.jfr.Event" && below(telling ? 4 : 50) != 0;
    });
    drop_prose(root);
    std::vector<Element*> well_known;
    for (Element& type : classes) {
      const std::string_view name = text_of(type, "name");
      const bool is_core = name.starts_with("java.lang.") || name.starts_with("jdk.types.Stack") ||
                           name == "jdk.types.Method" || name == "jdk.types.Symbol" || name.ends_with("ClassLoader");
      if (is_core || text_of(type, "superType") == "jdk.jfr.Event") well_known.push_back(&type);
    }
    for (std::size_t changes = below(6); changes > 0; --changes)
      change(below(5) == 0 ? one_of(classes) : *one_of(well_known), one_of(classes));
    return root;
  }

  void change(Element& type, const Element& other) {
    if (type.children.empty()) return;
    Element& member = one_of(type.children);
    const auto toggle = [](Element& element, std::string_view key, std::string_view value) {
      set(element, key, text_of(element, key).empty() ? value : "");
    };
    switch (below(10)) {
      case 0: return toggle(member, "constantPool", "true");
      case 1: return toggle(member, "dimension", "1");
      case 2: return toggle(type, "simpleType", "true");
      case 3: return set(member, "class", text_of(other, "id"));
      case 4: return set(member, "name", text_of(one_of(type.children), "name"));
      case 5: return set(type, "name", below(2) == 0 ? text_of(other, "name") : one_of(telling_events));
      case 6: return member.children.clear();
      case 7: return std::swap(member, type.children.front());
      case 8: return type.children.resize(below(2));
      default: type.children.erase(type.children.begin() + (&member - type.children.data()));
    }
  }

  void put_value(Buffer& out, const Type& type, int depth) {
    const std::array<std::uint64_t, 7> numbers{0,
                                               1,
                                               2,
                                               70'000,
                                               UINT64_MAX,
                                               std::uint64_t{1} << 63,
                                               static_cast<std::uint64_t>(sample().header().start_ticks) + 9};
    switch (type.kind) {
      case TypeKind::structure: break;
      case TypeKind::string: return below(9) == 0 ? out.push_back(0) : put_string(out, one_of(texts));
      case TypeKind::boolean:
      case TypeKind::int8: return out.push_back(static_cast<char>(below(2)));
      case TypeKind::float32: return out.append(std::string(4, static_cast<char>(random_())));
      case TypeKind::float64: return out.append(std::string(8, static_cast<char>(random_())));
      default: return put_varint(out, one_of(numbers));
    }
    for (const Field& field : type.fields) {
      const std::size_t count = !field.array ? 1 : depth < 3 ? below(3) : 0;
      if (field.array) put_varint(out, count);
      for (std::size_t index = 0; index < count; ++index)
        field.pooled ? put_varint(out, below(3)) : put_value(out, *field.type, depth + 1);
    }
  }

  std::minstd_rand random_;
};

}  // namespace

Buffer chunk_of_unusual_types(unsigned seed) try {
  return Generator(seed).chunk();
} catch (const Error&) {  // A type that contains itself, or the like.
  return {};
}

}  // namespace jfr::fuzz
