#include "filters/logs/file_names.hpp"

#include "filters/logs/encodings.hpp"

namespace jfr::filters {
namespace {

namespace fs = std::filesystem;

// Below 255, with room for a number and an extension.
constexpr std::size_t longest_name = 230;

// A stem is read by itself, so that `db1.example.com.log` has a host in it and `password=abc.log` stays a log.
std::size_t stem_size(std::string_view name) {
  constexpr std::size_t longest_extension = 5;
  const std::size_t size = name.rfind('.');
  if (size == npos || size == 0) return name.size();
  const std::string_view extension = name.substr(size + 1);
  if (is_among(extension, {"gz", "zst"})) return stem_size(name.substr(0, size));
  return extension.size() <= longest_extension && all_are(extension, is_alnum) ? size : name.size();
}

std::string portable(std::string_view name) {
  std::string result = is_utf8(name) ? std::string(name) : from_latin1(name);
  std::ranges::replace_if(
      result, [](char c) { return static_cast<unsigned char>(c) < ' ' || is_one_of(c, "/\\"); }, '_');
  return result;
}

}  // namespace

void learn_from_name(const fs::path& place, const CompiledPolicy& policy, Notes& notes) {
  const std::shared_ptr<TextRedactor> texts = policy.borrow_reader();
  texts->begin_round();
  const PlaceIndex names = policy.places.of("names of files");
  for (const fs::path& part : place) {
    const std::string name = portable(part.native());
    texts->learn(std::string_view(name).substr(0, stem_size(name)), {}, names, notes.candidates);
  }
}

std::string FileNames::redacted(std::string_view name) {
  const auto replace = policy_.seal.seals() ? TextRedactor::Replace::masks_only : TextRedactor::Replace::all;
  const auto apply = [&](std::string_view text) {
    const TextRedactor::Result& result = texts_.redact(text, {}, replace);
    return result.changes() ? portable(result.text) : std::string(text);
  };
  const std::size_t size = stem_size(name);
  const std::string_view extension = name.substr(size);
  const std::string stem = apply(name.substr(0, size));
  // Any other may be the end of a value.
  const std::string_view first = extension.substr(0, extension.find('.', 1));
  const bool is_known = !first.empty() && policy_.text.words.has<WordList::extensions>(first.substr(1));
  return is_known && policy_.without_listed(stem + std::string(extension)).ends_with(extension)
             ? stem + std::string(extension)
             : apply(stem + std::string(extension));
}

std::string FileNames::claim(const std::string& folder, const std::string& name, bool is_file) {
  const std::string plain = redacted(portable(name));
  const std::size_t size = is_file ? stem_size(plain) : plain.size();
  for (std::size_t number = 1;; ++number) {
    // In front, where it is no part of a value.
    std::string stem = (number > 1 ? std::to_string(number) + '~' : "") + plain.substr(0, size);
    if (policy_.seal.seals() || stem.size() > longest_name) {
      const std::string original = std::exchange(stem, {});
      policy_.text.key.append_text(stem, original);
    }
    const std::string path = folder + stem + plain.substr(size);
    if (taken_.insert(lowered(path)).second) return path;
  }
}

std::string FileNames::name_for(const fs::path& place) {
  std::string folder;
  fs::path original;
  for (const fs::path& part : place.parent_path().relative_path()) {
    if (part == "." || part == "..") continue;
    const auto [entry, added] = folders_.try_emplace(original /= part);
    if (added) entry->second = claim(folder, part, false) + '/';
    folder = entry->second;
  }
  const std::string name = place.filename();
  return claim(folder, any_is(name, [](char c) { return c != '.'; }) ? name : "_", true);
}

bool FileNames::is_redacted(const fs::path& place) {
  return std::all_of(place.begin(), place.end(), [&](const fs::path& part) {
    const std::string_view name = part.native();
    if (!policy_.seal.seals()) return redacted(name) == name;
    const std::size_t size = std::min(name.find('.'), name.size());
    return is_text_pseudonym(name.substr(0, size)) && is_among(name.substr(size), {"", ".jfr", ".jfr.gz", ".jfr.zst"});
  });
}

}  // namespace jfr::filters
