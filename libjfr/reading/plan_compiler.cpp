#include "libjfr/reading/plan_compiler.hpp"

#include "jfr/error.hpp"
#include "jfr/limits.hpp"

namespace jfr {
namespace {

using Then = Plan::Step::Then;

// Of a primitive that is stored raw; 0 for any other kind.
std::uint32_t raw_size(TypeKind kind) {
  switch (kind) {
    case TypeKind::boolean:
    case TypeKind::int8: return 1;
    case TypeKind::float32: return 4;
    case TypeKind::float64: return 8;
    default: return 0;
  }
}

bool is_varint(TypeKind kind) { return raw_size(kind) == 0 && kind != TypeKind::string && kind != TypeKind::structure; }

class PlanCompiler {
 public:
  explicit PlanCompiler(const std::uint8_t* place) : place_(place) {}

  Plan compile(const Type& type) {
    plan_ = {};
    add_value(type, nullptr, 0);
    return std::move(plan_);
  }

 private:
  void add_value(const Type& type, const Field* owner, std::size_t depth) {
    if (depth > limits::nesting) fail("a type contains itself, or is nested beyond the limit of 64 levels");
    if (type.kind == TypeKind::structure) {
      for (const Field& field : type.fields) add_field(field, depth);
    } else if (type.kind == TypeKind::string) {
      close_step(Then::string, owner);
    } else if (is_varint(type.kind)) {
      ++open_step().varints;
      ++plan_.varint_count;
    } else {
      if (plan_.steps.empty() || plan_.steps.back().then != Then::bytes) close_step(Then::bytes, nullptr);
      plan_.steps.back().bytes += raw_size(type.kind);
    }
  }

  void add_field(const Field& field, std::size_t depth) {
    if (++fields_ > limits::inline_fields) fail("the types are beyond the limit of a million fields");
    if (field.array) {
      close_step(Then::array, &field);
    } else if (field.pooled) {
      close_step(Then::key, &field);
      ++plan_.varint_count;
    } else {
      add_value(*field.type, &field, depth + 1);
    }
  }

  Plan::Step& open_step() {
    if (plan_.steps.empty() || plan_.steps.back().then != Then::nothing) plan_.steps.emplace_back();
    return plan_.steps.back();
  }

  void close_step(Then then, const Field* field) {
    Plan::Step& step = open_step();
    step.then = then;
    step.field = field;
    plan_.only_varints &= then == Then::key;
  }

  [[noreturn]] void fail(const char* cause) const { throw_decode_error(place_, cause); }

  const std::uint8_t* place_;
  Plan plan_;
  std::size_t fields_ = 0;
};

bool may_hold_strings(const Plan::Step& step) {
  if (step.then != Then::array) return step.then == Then::string;
  const Type& element = *step.field->type;
  return !step.field->pooled && !element.plan.only_varints && raw_size(element.kind) == 0;
}

// Simple types that wrap each other in a ring have no value to stand for.
bool unwraps_endlessly(const Type* type) {
  for (std::size_t depth = 0; type->simple; type = type->fields.front().type) {
    if (++depth > limits::nesting) return true;
  }
  return false;
}

}  // namespace

void compile_plans(std::span<Type> types, const std::uint8_t* place) {
  PlanCompiler compiler(place);
  for (Type& type : types) type.plan = compiler.compile(type);
  for (Type& type : types) {
    for (const Plan::Step& step : type.plan.steps) type.plan.may_hold_strings |= may_hold_strings(step);
    for (Field& field : type.fields) field.is_varint = !field.array && (field.pooled || is_varint(field.type->kind));
    if (unwraps_endlessly(&type)) type.simple = false;
  }
}

}  // namespace jfr
