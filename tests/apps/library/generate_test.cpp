#include <gtest/gtest.h>

#include "tests/support/process.hpp"

namespace jfr::test {
namespace {

std::string bash_offers(const std::string& words) {
  return Scratch()
      .shell("source <(jfr-tool generate bash); COMP_WORDS=(jfr-tool " + words +
             "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _jfr_tool; echo -n \"${COMPREPLY[*]}\"")
      .out;
}

TEST(Generate, BashCompletesCommandsFlagsAndChoices) {
  EXPECT_EQ(bash_offers("codeg"), "codegen");
  EXPECT_EQ(bash_offers("help scru"), "scrub");
  EXPECT_EQ(bash_offers("generate ''"), "man bash zsh");
  EXPECT_EQ(bash_offers("scrub in.jfr --exclude-t"), "--exclude-threads");
  EXPECT_EQ(bash_offers("scrub --compress ''"), "zst gz");
  EXPECT_EQ(bash_offers("scrub --compress ="), "zst gz");
  EXPECT_EQ(bash_offers("scrub --compress = g"), "gz");
  EXPECT_EQ(bash_offers("scrub --output ''"), "");
}

TEST(Generate, ZshCompletesInARealShell) {
  const Scratch scratch;
  scratch.write("typist.zsh", R"(zmodload zsh/zpty
    zpty shell zsh -f
    zpty -w shell 'fpath=($PWD $fpath); autoload compinit; compinit -u -D; jfr-tool() { echo $* >>typed }'
    for line in $'codeg\t' $'scrub --exclude-t\tx --compress g\t' $'help scru\t'; do zpty -w shell "jfr-tool $line"; done
    zpty -w shell exit
    while zpty -r shell; do :; done)");
  const Outcome outcome = scratch.shell("jfr-tool generate zsh >_jfr-tool && TERM=xterm timeout 60 zsh -f typist.zsh");
  EXPECT_EQ(scratch.read("typed"), "codegen\nscrub --exclude-threads=x --compress gz\nhelp scrub\n") << outcome.out;
}

TEST(Generate, TheManualIsSoundAndHasEveryFlagThatHelpHas) {
  const Outcome outcome = Scratch().shell(R"sh(
    jfr-tool generate man | groff -Kutf8 -man -ww -Tutf8 -P-cbou -rLL=400n >manual
    for command in $(jfr-tool help | sed -n 's/^  \([a-z]\+\) .*/\1/p'); do jfr-tool "$command" -h; done |
      grep -oE -- '--[a-z-]+' | sort -u >flags
    grep -c -- --exclude-events flags
    while read -r flag; do grep -q -- "$flag" manual || echo "$flag"; done <flags)sh");
  EXPECT_EQ(outcome.out + outcome.err, "1\n");
}

}  // namespace
}  // namespace jfr::test
