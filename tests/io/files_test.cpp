#include "io/files.h"

#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>

#include "io/limits.h"
#include "support/fails_with.h"
#include "support/scratch_folder.h"

namespace shadecast {
namespace {

TEST(Files, AFailedWriteKeepsTheOldFileAndLeavesNothingElse) {
  const ScratchFolder folder;
  const Path path = folder.write("a.png", "old");
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small{16, before.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const auto failed = fails_with([&] { write_file(path, std::string(100, 'x')); }, {"a.png"});
  setrlimit(RLIMIT_FSIZE, &before);
  EXPECT_TRUE(failed);
  EXPECT_EQ(read_file(path).bytes, "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(Files, WritingFollowsALink) {
  const ScratchFolder folder;
  const Path target = folder.write("target", "old");
  std::filesystem::create_symlink(target, folder.path() / "link");
  write_file(folder.path() / "link", "new");
  EXPECT_EQ(read_file(target).bytes, "new");
}

TEST(Files, APipeIsRefusedWithoutBlocking) {
  const ScratchFolder folder;
  const Path pipe = folder.path() / "pipe.obj";
  mkfifo(pipe.c_str(), 0600);
  EXPECT_TRUE(fails_with([&] { read_file(pipe); }, {"pipe.obj", "not a regular file"}));
  EXPECT_TRUE(fails_with([&] { write_file(pipe, "x"); }, {"pipe.obj", "not a regular file"}));
}

TEST(Limits, SayHowToRaiseThem) {
  Limits limits;
  limits.set("triangles=1e3");
  limits.triangles.require(1000, "a.obj");
  EXPECT_TRUE(fails_with([&] { limits.triangles.require(1001, "a.obj"); },
                         {"a.obj", "at least 1001", "--limit triangles=N"}));
  EXPECT_TRUE(fails_with([&] { limits.set("tris=5"); }, {"triangles, spheres"}));
  EXPECT_TRUE(fails_with([&] { limits.set("triangles=-1"); }, {"whole number"}));
}

TEST(Files, WhatWasReadSurvivesTheFileBeingCutShort) {
  const ScratchFolder folder;
  const Path path = folder.write("a", std::string(100'000, 'x'));
  const Blob file = read_file(path);
  EXPECT_TRUE(fails_with(
      [&] {
        read_file(path, {"file-bytes", 99'999, 1'000'000});
      },
      {"--limit file-bytes"}));
  std::filesystem::resize_file(path, 0);
  EXPECT_EQ(file.bytes.back(), 'x');
}

}  // namespace
}  // namespace shadecast
