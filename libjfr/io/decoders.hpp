#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "jfr/bytes.hpp"

namespace jfr {

// Unpacks one frame after another of one compression format.
class Decoder {
 public:
  struct Step {
    std::size_t consumed = 0;
    std::size_t produced = 0;
    bool frame_ended = false;
    const char* fault = nullptr;
  };

  virtual ~Decoder() = default;

  virtual void start_frame() = 0;
  virtual Step step(Bytes in, std::span<char> out) = 0;
};

struct Codec {
  static constexpr std::size_t magic_size = 4;

  std::string_view name;
  std::unique_ptr<Decoder> (*make_decoder)();
};

// The codec whose frames start like `head`, if there is one.
const Codec* find_codec(Bytes head);

// What the frame that starts with `head` can hold besides its data and a file's name and time.
std::vector<const char*> side_content(Bytes head);

// For deflate with no frame around it, as in a zip archive.
std::unique_ptr<Decoder> deflate_decoder();

}  // namespace jfr
