#ifndef TESTS_SUPPORT_SERVER_H_
#define TESTS_SUPPORT_SERVER_H_

#include <gtest/gtest.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <mutex>
#include <thread>

#include "absl/strings/str_cat.h"

namespace fsl {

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
        char request[4096] = {};
        if (client < 0 || recv(client, request, sizeof request - 1, 0) < 0)
          return;
        const std::scoped_lock lock(mutex_);
        requests_ += request;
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

  std::string Requests() {
    const std::scoped_lock lock(mutex_);
    return requests_;
  }

  std::string url;

 private:
  int socket_ = socket(AF_INET, SOCK_STREAM, 0);
  std::mutex mutex_;
  std::string requests_;
  std::jthread thread_;
};

}  // namespace fsl

#endif  // TESTS_SUPPORT_SERVER_H_
