#include "fsl/importers/download.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <thread>

#include "absl/strings/str_cat.h"
#include "fsl/base/files.h"
#include "tests/packs/scratch.h"

namespace fsl {
namespace {

// Gives each request on a loopback port the next answer.
class Server {
 public:
  explicit Server(std::vector<std::string> answers) {
    sockaddr_in address = {.sin_family = AF_INET,
                           .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    EXPECT_EQ(bind(socket_, generic, size) + listen(socket_, 1) +
                  getsockname(socket_, generic, &size),
              0);
    url = absl::StrCat("http://127.0.0.1:", ntohs(address.sin_port));
    thread_ = std::jthread([this, answers = std::move(answers)] {
      for (const std::string& answer : answers) {
        const int client = accept(socket_, nullptr, nullptr);
        char request[4096];
        if (client < 0 || recv(client, request, sizeof request, 0) < 0) return;
        send(client, answer.data(), answer.size(), MSG_NOSIGNAL);
        close(client);
      }
    });
  }
  ~Server() {
    shutdown(socket_, SHUT_RDWR);
    thread_.join();
    close(socket_);
  }

  std::string url;

 private:
  int socket_ = socket(AF_INET, SOCK_STREAM, 0);
  std::jthread thread_;
};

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
