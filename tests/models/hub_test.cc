#include "fsl/weights/hub.h"

#include "fsl/base/files.h"
#include "fsl/base/hash.h"
#include "tests/support/server.h"
#include "tests/tracking/example.h"

namespace fsl {
namespace {

using testing::HasSubstr;

class HubTest : public testing::Test {
 protected:
  static std::string Serving(const std::string& body,
                             const std::string& headers = "") {
    return "HTTP/1.0 200 OK\r\nX-Repo-Commit: c0ffee\r\n" + headers + "\r\n" +
           body;
  }
  // The folder, or the error.
  std::string Get(const std::vector<std::string>& files,
                  const std::string& id = "own/net") {
    // One that is there is asked for twice: its headers, then whole.
    std::vector<std::string> answers;
    for (const std::string& file : files)
      answers.resize(
          answers.size() + (file.starts_with("HTTP/1.0 200") ? 2 : 1), file);
    answers.emplace_back("HTTP/1.0 500 One too many\r\n\r\n");
    Server server(std::move(answers));
    setenv("HF_ENDPOINT", server.url.c_str(), 1);
    setenv("HF_HUB_CACHE", cache.c_str(), 1);
    const auto folder = FetchModel(id);
    requests = server.Requests();
    return folder.ok() ? folder->string() : folder.status().ToString();
  }

  const std::string config =
      Serving(R"({"model_type": "dinov2", "architectures": []})");
  const std::string absent = "HTTP/1.0 404 No\r\n\r\n";
  std::filesystem::path cache = FreshFolder(),
                        snapshot = cache / "models--own--net/snapshots/c0ffee";
  std::string requests;
};

TEST_F(HubTest, FillsTheUsualCacheAndThenNeedsNoNetwork) {
  setenv("HF_TOKEN", "secret", 1);
  EXPECT_EQ(Get({config, absent, absent,
                 Serving("abc", "ETag: \"" + Sha256("abc") + "\"\r\n")}),
            snapshot);
  unsetenv("HF_TOKEN");
  EXPECT_THAT(requests,
              testing::ContainsRegex(
                  "GET /own/net/resolve/main/config.json .*Bearer secret.*"
                  "GET /own/net/resolve/c0ffee/pytorch_model.bin "));
  EXPECT_EQ(Content(snapshot / "pytorch_model.bin"), "abc");
  EXPECT_EQ(Content(cache / "models--own--net/refs/main"), "c0ffee");
  EXPECT_EQ(Get({}), snapshot);
  EXPECT_EQ(Get({}, "own/net@c0ffee"), snapshot);
  EXPECT_EQ(requests, "");
}

TEST_F(HubTest, AFailureSaysWhyAndLeavesNoPartOfAFile) {
  EXPECT_THAT(Get({"HTTP/1.0 401 No\r\n\r\n"}), HasSubstr("needs HF_TOKEN"));
  EXPECT_THAT(Get({Serving("<html>")}), HasSubstr("web page"));
  EXPECT_TRUE(std::filesystem::is_empty(cache));
  EXPECT_THAT(Get({config, absent, Serving("ab", "Content-Length: 3\r\n")}),
              HasSubstr("try again"));
  EXPECT_THAT(
      Get({Serving("abd", "X-Linked-ETag: \"" + Sha256("abc") + "\"\r\n")}),
      HasSubstr("damaged"));
  EXPECT_EQ(
      std::ranges::distance(std::filesystem::directory_iterator(snapshot)), 1);
  setenv("HF_HUB_OFFLINE", "true", 1);
  EXPECT_THAT(Get({}), HasSubstr("HF_HUB_OFFLINE is set"));
  unsetenv("HF_HUB_OFFLINE");
  EXPECT_EQ(requests, "");
}

TEST_F(HubTest, AnUnknownKindIsRefusedBeforeItsWeights) {
  EXPECT_THAT(Get({Serving(R"({"model_type": "bert", "architectures": []})")}),
              HasSubstr("bert is not supported"));
  EXPECT_THAT(
      Get({Serving(
              R"({"architecture": "resnetblur50", "pretrained_cfg": {}})")},
          "own/blurred"),
      HasSubstr("resnetblur50 is not supported"));
}

TEST(IsHubId, TellsAnIdFromAPath) {
  for (const char* id : {"timm/resnet18.a1_in1k", "a/b@v1.0"})
    EXPECT_TRUE(IsHubId(id)) << id;
  for (const char* path : {"3fa9", "out/best.pth", "../up", "/a/b", "a/b/c",
                           "a/b@../c", "a/b?c", "tests/formats"})
    EXPECT_FALSE(IsHubId(path)) << path;
}

}  // namespace
}  // namespace fsl
