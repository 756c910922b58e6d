#include "libjfr/io/mapping.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <mutex>
#include <utility>
#include <vector>

namespace jfr {

// The signal handler walks these without a lock, so they are reused but never freed.
struct GuardedRange {
  std::atomic<unsigned> version = 0;  // Odd while the rest changes.
  std::atomic<std::uintptr_t> begin = 0;
  std::atomic<std::size_t> size = 0;
  std::atomic<std::atomic<bool>*> torn = nullptr;
  GuardedRange* next = nullptr;
  GuardedRange* next_unused = nullptr;

  void assign(Bytes pages, std::atomic<bool>* flag) {
    ++version;
    begin = reinterpret_cast<std::uintptr_t>(pages.data());
    size = pages.size();
    torn = flag;
    ++version;
  }
};

namespace {

std::mutex ranges_mutex;
std::atomic<GuardedRange*> all_ranges = nullptr;
GuardedRange* unused_ranges = nullptr;
struct sigaction earlier_action;

std::size_t page_size() {
  static const std::size_t size = ::sysconf(_SC_PAGESIZE);
  return size;
}

void* map_zeros(void* at, std::size_t size, int flags) {
  return ::mmap(at, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
}

bool replace_with_zeros(char* fault) {
  const auto address = reinterpret_cast<std::uintptr_t>(fault);
  for (const GuardedRange* range = all_ranges; range != nullptr; range = range->next) {
    const unsigned version = range->version;
    const std::size_t offset = address - range->begin;
    const std::size_t size = range->size;
    if (offset >= size || version % 2 != 0 || version != range->version) continue;
    *range->torn = true;
    const std::size_t into_page = offset % page_size();
    return map_zeros(fault - into_page, size - offset + into_page, MAP_FIXED) != MAP_FAILED;
  }
  return false;
}

void on_bus_error(int signal, siginfo_t* info, void* context) {
  if (info->si_code > 0 && replace_with_zeros(static_cast<char*>(info->si_addr))) return;
  if ((earlier_action.sa_flags & SA_SIGINFO) != 0) {
    earlier_action.sa_sigaction(signal, info, context);
    return;
  }
  ::sigaction(signal, &earlier_action, nullptr);
  std::raise(signal);
}

GuardedRange* guard(Bytes pages, std::atomic<bool>* torn) {
  const std::lock_guard lock(ranges_mutex);
  if (all_ranges == nullptr) {
    struct sigaction action{};
    action.sa_sigaction = on_bus_error;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    ::sigaction(SIGBUS, &action, &earlier_action);
  }
  if (unused_ranges == nullptr) all_ranges = unused_ranges = new GuardedRange{.next = all_ranges};
  GuardedRange* range = std::exchange(unused_ranges, unused_ranges->next_unused);
  range->assign(pages, torn);
  return range;
}

void release(GuardedRange* range) {
  const std::lock_guard lock(ranges_mutex);
  range->assign({}, nullptr);
  range->next_unused = std::exchange(unused_ranges, range);
}

}  // namespace

Mapping::Mapping(const File& file, std::uint64_t offset, std::size_t size, std::shared_ptr<std::atomic<bool>> torn)
    : torn_(std::move(torn)) {
  // The file goes over a slightly longer run of zeros, whose end is the padding.
  const std::size_t lead = offset % page_size();
  const std::size_t length = lead + size + read_padding;
  void* start = map_zeros(nullptr, length, 0);
  if (start == MAP_FAILED) throw_system_error(file.name(), "map into memory");
  if (::mmap(start, lead + size, PROT_READ, MAP_PRIVATE | MAP_FIXED, file.descriptor(),
             static_cast<off_t>(offset - lead)) == MAP_FAILED) {
    ::munmap(start, length);
    throw_system_error(file.name(), "map into memory");
  }
  pages_ = {static_cast<const std::uint8_t*>(start), length};
  bytes_ = pages_.subspan(lead, size);
  guard_ = guard(pages_, torn_.get());
}

void release_pages(Bytes bytes) {
  // A fault maps the pages around it too, so reading these may have brought back some that were released before.
  constexpr std::size_t fault_reach = 2 << 20;
  const auto address = reinterpret_cast<std::uintptr_t>(bytes.data());
  std::size_t before = SIZE_MAX;
  {
    const std::lock_guard lock(ranges_mutex);
    for (const GuardedRange* range = all_ranges; range != nullptr; range = range->next) {
      if (address - range->begin < range->size)
        before = std::min(address - range->begin, fault_reach + address % page_size());
    }
  }
  if (before != SIZE_MAX)
    ::madvise(const_cast<std::uint8_t*>(bytes.data()) - before, before + bytes.size(), MADV_DONTNEED);
}

Mapping::~Mapping() {
  release(guard_);
  ::munmap(const_cast<std::uint8_t*>(pages_.data()), pages_.size());
}

}  // namespace jfr
