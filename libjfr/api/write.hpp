#pragma once

#include "jfr/recording.hpp"
#include "libjfr/writing/treatment.hpp"

namespace jfr::detail {

// `calls_user` says that the treatment's editor, like a predicate, must run on this thread in file order.
WriteReport write(RecordingState& source, const Destination& destination, const Predicate& keep, Treatment treatment,
                  bool calls_user);

}  // namespace jfr::detail
