#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <gmock/gmock.h>

#include "tests/apps/manual/pages.hpp"

namespace jfr::test {
namespace {

// The anchors that Markdown renderers give to the headings.
std::vector<std::string> anchors_of(const Page& page) {
  std::vector<std::string> anchors;
  for (const auto line : absl::StrSplit(page.prose, '\n')) {
    if (!absl::StartsWith(line, "#")) continue;
    std::string& anchor = anchors.emplace_back();
    for (const char letter : absl::AsciiStrToLower(line.substr(line.find(' ') + 1))) {
      if (letter == ' ')
        anchor += '-';
      else if (absl::ascii_isalnum(static_cast<unsigned char>(letter)) || letter == '-' || letter == '_')
        anchor += letter;
    }
  }
  return anchors;
}

std::vector<std::string> relative_links_of(const Page& page) {
  std::vector<std::string> links = absl::StrSplit(page.prose, "](");
  links.erase(links.begin());
  for (std::string& link : links) link = link.substr(0, link.find(')'));
  std::erase_if(links, [](const std::string& link) { return absl::StrContains(link, "://"); });
  return links;
}

TEST(Links, LeadToFilesAndHeadings) {
  for (const std::string& name : page_names()) {
    const std::filesystem::path path = source_dir() / name;
    for (const std::string& link : relative_links_of(Page(path))) {
      const auto [file, anchor] = std::pair<std::string, std::string>(absl::StrSplit(link, '#'));
      const std::filesystem::path target = file.empty() ? path : path.parent_path() / file;
      if (!exists(target)) {
        ADD_FAILURE() << name << " links to the missing " << link;
      } else if (!anchor.empty()) {
        EXPECT_THAT(anchors_of(Page(target)), testing::Contains(anchor)) << name << " links to " << link;
      }
    }
  }
}

TEST(Links, LeadFromTheReadmeToEveryPage) {
  std::vector<std::string> reached = relative_links_of(Page(source_dir() / "README.md"));
  reached.emplace_back("README.md");
  EXPECT_THAT(reached, testing::IsSupersetOf(page_names()));
}

}  // namespace
}  // namespace jfr::test
