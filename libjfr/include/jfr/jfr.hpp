#pragma once

// All of the API for reading and writing recordings. Redaction is in jfr/filters/redact.hpp.

#include "jfr/recording.hpp"
#include "jfr/typed.hpp"
