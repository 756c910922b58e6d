#include "filters/redaction/sealer.hpp"

namespace jfr::filters {
namespace {

bool is_primitive(std::string_view name) {
  return is_among(name, {"boolean", "byte", "char", "short", "int", "long", "float", "double", "void"}) &&
         is_lower(name[0]);
}

// Calls `part` for each run that passes `test`, and `rest` for what is between them.
template <class Test, class Part, class Rest>
void split(std::string_view text, Test test, Part part, Rest rest) {
  std::size_t copied = 0;
  for_each_run(text, test, [&](Span run) {
    rest(Span{copied, run.begin}.of(text));
    part(run.of(text));
    copied = run.end;
  });
  rest(text.substr(copied));
}

}  // namespace

std::string_view Sealer::seal(std::string_view text, Content content, std::string_view owner) {
  out_.clear();
  if (content == Content::text || !owner.empty()) {
    append(text, content, owner);
    return out_;
  }
  return sealed_.get(text, static_cast<std::uint64_t>(content), [&](std::string& sealed) {
    append(text, content, owner);
    sealed = out_;
  });
}

// The whole of a seal: each text takes one of these ways out.
void Sealer::append(std::string_view text, Content content, std::string_view owner) {
  const auto copy = [&](std::string_view part) { out_ += part; };
  switch (content) {
    case Content::symbol: return copy(text);
    case Content::constant: return append_words(text);
    case Content::report:
      return split(text, [](char c) { return c != '\n'; }, [&](auto line) { append_report_line(line); }, copy);
    case Content::jvm_options:
      return split(text, [](char c) { return c != ' '; }, [&](auto word) { append_option(word); }, copy);
    case Content::property_name: return list_.keeps_property(text) ? copy(text) : append_text(text);
    case Content::property_value:
      if (list_.describes_jvm(owner)) return append_words(text);
      return list_.keeps_property(owner) && !text.empty() && is_number_or_switch(text) ? copy(text) : append_text(text);
    case Content::thread_name: return append_thread(text);
    case Content::library_path: return append_library(text);
    case Content::module_location:
      return text.starts_with("jrt:/") && !hides(text.substr(5)) ? copy(text) : append_text(text);
    case Content::class_name: return append_class(text);
    case Content::package_name: return hides(text) ? append_renamed(text) : copy(text);
    case Content::descriptor: return append_descriptor(text);
    case Content::method_name:
    case Content::field_name: return hides(owner) && !list_.is_kept_library(owner) ? append_renamed(text) : copy(text);
    case Content::module_version:
      return hides(owner) ? append_renamed(text) : list_.seals() ? append_words(text) : copy(text);
    case Content::loader_name:
      return is_among(text, {"app", "platform", "bootstrap"}) || (!list_.seals() && !hides(owner))
                 ? copy(text)
                 : append_renamed(text);
    default: return append_text(text);
  }
}

bool Sealer::hides(std::string_view name) {
  return hidden_.get(name, 0, [&](bool& hidden) { hidden = list_.hides_code(name); });
}

void Sealer::append_text(std::string_view text) {
  if (text.empty() || text == mask_text || (!list_.seals() && is_text_pseudonym(text)))
    out_ += text;
  else
    key_.append_text(out_, text);
}

void Sealer::append_renamed(std::string_view name) {
  filters::append_renamed(out_, name, key_, words_, !list_.seals());
}

// A word that a newer JVM has brought is renamed, and the others around it stay.
void Sealer::append_words(std::string_view text) {
  split(
      text, in_code_part,
      [&](std::string_view part) {
        if (list_.is_made_of_words(part) || part == "REDACTED")
          out_ += part;
        else
          key_.append_name(out_, part);
      },
      [&](std::string_view signs) { out_ += signs; });
}

void Sealer::append_class(std::string_view name) {
  if (name.starts_with('[') && !list_.keeps_library(name)) return append_descriptor(name);
  if (list_.is_kept_library(name)) return append_library(name);
  if (!name.empty() && !is_primitive(name) && hides(name)) return append_renamed(name);
  out_ += name;
}

// `(Lcom/acme/Order;[I)V`. What does not read as one is renamed.
void Sealer::append_descriptor(std::string_view descriptor) {
  constexpr std::size_t most_parameters = 24;
  for (std::size_t at = 0; at < descriptor.size();) {
    const std::size_t plain_end = skip(descriptor, at, [](char c) { return is_one_of(c, "()[BCDFIJSZV"); });
    const std::size_t end = char_at(descriptor, plain_end) == 'L' ? descriptor.find(';', plain_end) : npos;
    // async-profiler writes `()L;` for a native frame, and some writers leave out the last semicolon.
    const bool reads_well = (plain_end == descriptor.size() || end != npos) && is_one_of(descriptor[0], "([") &&
                            (plain_end - at <= most_parameters || !list_.seals());
    if (!reads_well) return list_.seals() ? append_renamed(descriptor.substr(at)) : void(out_ += descriptor.substr(at));
    out_ += Span{at, std::min(plain_end + 1, descriptor.size())}.of(descriptor);
    if (end == npos) return;
    const std::string_view name = Span{plain_end + 1, end}.of(descriptor);
    hides(name) ? append_renamed(name) : void(out_ += name);
    out_ += ';';
    at = end + 1;
  }
}

void Sealer::append_library(std::string_view path) {
  const std::size_t name = path.find_last_of("/\\") + 1;
  if (!list_.keeps_library(path.substr(name))) return append_renamed(path);
  append_renamed(path.substr(0, name));
  out_ += path.substr(name);
}

void Sealer::append_thread(std::string_view name) { list_.keeps_thread(name) ? void(out_ += name) : append_text(name); }

// `-XX:+UseG1GC`, `-Xmx4g`, `-XX:MaxGCPauseMillis=200`, `-Dsun.net.inetaddr.ttl=30`
void Sealer::append_option(std::string_view option) {
  const std::size_t sign = std::min(option.find('='), option.size());
  const std::string_view name = option.substr(0, sign);
  const std::size_t size = name.starts_with("-X") ? skip(name, 2, is_lower) : name.size();
  const bool is_sized =
      size < name.size() && is_number_or_switch(name.substr(size)) && list_.has_only_words(name.substr(0, size));
  const std::string_view flag = name.substr(name.starts_with("-XX:") ? 4 : 0);
  const bool is_flag =
      name.starts_with('-') && all_are(flag, [](char c) { return in_code_part(c) || is_one_of(c, "+-"); }) &&
      list_.has_only_words(flag) &&
      (name.starts_with("-X") || is_among(name, {"-server", "-client", "-ea", "-da", "-esa", "--enable-preview",
                                                 "--add-opens", "--add-exports", "--add-modules"}));
  if (name.starts_with("-D") ? !list_.keeps_property(name.substr(2)) : !is_sized && !is_flag)
    return append_text(option);
  out_ += option.substr(0, sign + 1);
  if (sign + 1 >= option.size()) return;
  const std::string_view value = option.substr(sign + 1);
  is_number_or_switch(value) ? void(out_ += value) : append_text(value);
}

// A line of a thread dump, or a compiler's message.
void Sealer::append_report_line(std::string_view line) {
  const std::size_t indent = skip(line, 0, is_blank);
  if (has_at(line, indent, "at ") && line.ends_with(')') && contains(line, '(')) {
    out_ += line.substr(0, indent + 3);
    return append_frame(line.substr(indent + 3));
  }
  const std::size_t open = line.find('"');
  if (open == npos) return append_mixed(line);
  const std::size_t close = line.rfind('"') > open ? line.rfind('"') : line.size();
  append_mixed(line.substr(0, open + 1));
  append_thread(Span{open + 1, close}.of(line));
  append_mixed(line.substr(close));
}

// `com.acme.Order.pay(app//Order.java:12)`, `java.lang.Thread.run(java.base@21.0.2/Thread.java:1583)`
void Sealer::append_frame(std::string_view frame) {
  const std::size_t open = frame.rfind('(');
  const std::size_t dot = frame.rfind('.', open);
  const std::string_view owner = frame.substr(0, dot == npos ? 0 : dot);
  const bool hidden = hides(owner);
  hidden ? append_renamed(frame.substr(0, open + 1)) : void(out_ += frame.substr(0, open + 1));
  const std::size_t slash = frame.rfind('/');
  const std::size_t file = slash != npos && slash > open ? slash + 1 : open + 1;
  const std::string_view module = Span{open + 1, file}.of(frame);
  const std::size_t version = std::min(module.find_first_of("@/"), module.size());
  append(module.substr(0, version), module == "app//" ? Content::loader_name : Content::package_name, {});
  append(module.substr(version), Content::module_version, module.substr(0, version));
  const std::size_t file_end = std::min(frame.find('.', file), frame.size());
  const std::string_view stem = Span{file, file_end}.of(frame);
  if (file_end == frame.size())
    is_among(stem, {"native method)", "unknown source)"}) ? void(out_ += stem) : append_renamed(stem);
  else
    hidden || !all_are(stem, in_code_part) ? append_renamed(stem) : void(out_ += stem);
  append_words(frame.substr(file_end));
}

// The JVM's words, with names of classes and methods among them.
void Sealer::append_mixed(std::string_view text) {
  const auto in_name = [](char c) { return in_code_part(c) || is_one_of(c, "./$:[;"); };
  split(
      text, in_name,
      [&](std::string_view word) {
        const Span core = core_of(word, {0, word.size()});
        const std::string_view name = core.of(word);
        const bool is_qualified = any_is(name, [](char c) { return is_one_of(c, "./$"); }) || contains(name, "::");
        // A class in no package is known only by its place: `(a Order)`.
        const bool is_locked =
            has_before(text, word.data() - text.data(), "(a ") || has_before(text, word.data() - text.data(), " for ");
        if ((!is_qualified || is_digit(char_at(name, 0))) && (!is_locked || !is_upper(char_at(name, 0))))
          return append_words(word);
        const std::size_t member = std::min(name.find("::"), name.size());
        out_ += word.substr(0, core.begin);
        if (word.starts_with("[L")) {
          out_ += 'L';
          append_class(name.substr(1, member - 1));
        } else {
          append_class(name.substr(0, member));
        }
        append(name.substr(member), Content::method_name, name.substr(0, member));
        out_ += word.substr(core.end);
      },
      [&](std::string_view signs) { out_ += signs; });
}

}  // namespace jfr::filters
