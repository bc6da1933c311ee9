#include "fsl/importers/download.h"

#include "fsl/base/files.h"
#include "tests/packs/scratch.h"
#include "tests/support/server.h"

namespace fsl {
namespace {

class DownloadTest : public ScratchTest {
 protected:
  absl::StatusOr<std::filesystem::path> Get(std::vector<std::string> answers) {
    const Server server(std::move(answers));
    // The MD5 of "abc", from RFC 1321.
    const Offer offer = {
        {{server.url + "/own/set.tar.gz", "900150983cd24fb0d6963f7d28e17f72"}}};
    return Fetch(offer, server.url, Path("downloads"),
                 [](const std::string&) {});
  }
};

TEST_F(DownloadTest, FollowsARedirectAndKeepsWhatIsWhole) {
  EXPECT_EQ(Get({"HTTP/1.0 302 Found\r\nLocation: /moved\r\n\r\n",
                 "HTTP/1.0 200 OK\r\n\r\nabc"})
                .value(),
            Path("downloads/set"));
  EXPECT_EQ(ReadFile(Path("downloads/set/set.tar.gz"), 9).value(), "abc");
  EXPECT_TRUE(Get({"HTTP/1.0 500 No\r\n\r\n"}).ok());
}

TEST_F(DownloadTest, KeepsNothingElse) {
  for (const auto& [answer, cause] :
       {std::pair("404 No\r\n\r\n", "404"),
        {"200 OK\r\n\r\nabd", "its MD5 is"},
        {"200 OK\r\n\r\n<html>", "is a web page"},
        {"200 OK\r\nContent-Length: 3\r\n\r\nab", "Try again"}}) {
    EXPECT_THAT(Get({std::string("HTTP/1.0 ") + answer}), FailsWith(cause));
    EXPECT_TRUE(std::filesystem::is_empty(Path("downloads/set")));
  }
}

}  // namespace
}  // namespace fsl
