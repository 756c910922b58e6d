#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "libjfr/legacy/schema.hpp"

// Where today's types differ from those of format 0.9 by more than their names.
namespace jfr::legacy {

// How a field of today gets its value.
enum class Conversion : std::uint8_t {
  copy,
  nanoseconds,   // A copy, with the unit that the value really has.
  frames,        // A copy, less the frames of the recorder's own event handlers.
  modifiers,     // 16 bits widened to an int.
  class_loader,  // Format 0.9 knows a loader only by its class.
  package,       // From a class's name.
  end_of_input,  // Whether a read gave a negative count.
  setting_id,    // The id of a declared event type, since JMC refuses any other.
  setting_name,  // These two are of the setting that is being written: one old record gives an event for each.
  setting_value,
  no_flag,  // This and the next two stand in for a field that the recording lacks.
  no_position,
  no_time,
};

struct FieldRule {
  std::string_view name;
  std::string_view old_name = name;
  Conversion conversion = Conversion::copy;
  Conversion if_absent = Conversion::copy;  // With `copy`, an absent field stays absent.
};

// The leading fields of a type, in today's order. Fields that no rule names follow them.
std::span<const FieldRule> field_rules(std::string_view type_name);

// The name of a field that no rule names.
std::string field_name(const Field& field);

std::string pool_type_name(std::string_view old_name);

// Format 0.9 does not name the structs that it stores inline.
std::string struct_type_name(const Field& field);

}  // namespace jfr::legacy
